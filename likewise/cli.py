"""The `likewise` command: the app on this computer only, with any flags passed on to Streamlit."""

import os
import sys

from streamlit.web import cli

from engine.files import Limits
from likewise.hosting import PERSONAL_SERVER
from likewise.locations import ROOT


def main() -> None:
    os.environ[PERSONAL_SERVER] = "1"
    # The user's flags come last, so they win.
    defaults = ["--server.address=127.0.0.1", f"--server.maxUploadSize={Limits.file_mb}"]
    cli.main(["run", str(ROOT / "app.py"), *defaults, *sys.argv[1:]], prog_name="streamlit")
