"""The `likewise` command: the app on this computer only, with any flags passed on to Streamlit; or `likewise score`."""

import os
import signal
import sys

from engine.files import Limits
from likewise.hosting import PERSONAL_SERVER
from likewise.locations import ROOT
from likewise.score_command import score

_BAD_ARGUMENTS = 2
_HELP = """\
likewise [FLAGS]     starts the app, and takes Streamlit's flags, which follow
likewise score ...   answers a file of new cases from a saved analysis; see likewise score --help
"""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["score"]:
        # As for Ctrl-C, so that the unfinished file is removed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        sys.exit(score(arguments[1:]))
    if arguments and not arguments[0].startswith("-"):
        # Streamlit would pass it over, and start the app as if nothing had been asked.
        print(f"likewise: {arguments[0]} is not a command. To open a file, upload it in the app.\n", file=sys.stderr)
        print(_HELP, end="", file=sys.stderr)
        sys.exit(_BAD_ARGUMENTS)
    if "--help" in arguments:
        print(_HELP)
    _serve(arguments)


def _serve(flags: list[str]) -> None:
    from streamlit.web import cli  # Only here, so that scoring never loads it.

    os.environ[PERSONAL_SERVER] = "1"
    # The user's flags come last, so they win.
    defaults = ["--server.address=127.0.0.1", f"--server.maxUploadSize={Limits.file_mb}"]
    cli.main(["run", str(ROOT / "app.py"), *defaults, *flags], prog_name="streamlit")
