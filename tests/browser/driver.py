"""Running the real server and driving it in Chromium, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'


@dataclass
class Server:
    url: str
    process: subprocess.Popen


@contextmanager
def serving(*flags, log=subprocess.DEVNULL, env=None):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-u", "-m", "likewise.cli", f"--server.port={port}", "--server.headless=true", *flags]
    process = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=subprocess.STDOUT, env=env)
    try:
        for _ in range(1200):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                break
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


class Visitor:
    def __init__(self, browser, url, **options):
        self.url, self.requests = url, []
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 1600}, **options})
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        """Wait until the app has been idle for a moment, and check that it did not crash."""
        for _ in range(2):
            self.page.wait_for_timeout(300)
            self.page.wait_for_selector(_IDLE)
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        assert not crashes, crashes
        return self

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.wait_for_selector("h2")
        return self.settle()

    def go(self, title):
        self.page.get_by_test_id("stPageLink-NavLink").filter(has_text=title).click()
        self.page.get_by_role("heading", name=title, exact=True, level=1).wait_for()
        return self.settle()

    def tab(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()
        return self.settle()

    def upload(self, name, raw):
        """`raw` is the file's bytes, or its path."""
        file = raw if isinstance(raw, Path) else {"name": name, "mimeType": "application/octet-stream", "buffer": raw}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator("input[type=file]").first.set_input_files(file)
        return self.settle()

    def slider(self, label):
        return self.page.get_by_role("group", name=label, exact=True).get_by_role("slider")

    def slide(self, label, *keys):
        for key in keys:
            self.slider(label).press(key)
        return self.settle()

    def download(self, button):
        with self.page.expect_download() as waiting:
            button.click()
        return Path(waiting.value.path()).read_bytes()

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    @property
    def headline(self):
        return self.page.locator("h2").first.inner_text()

    @property
    def text(self):
        """All that the page says, with the cells in view of each grid."""
        return "\n".join(
            [
                self.page.get_by_test_id("stApp").inner_text(),
                *self.page.locator("canvas th, canvas td").all_text_contents(),
            ]
        )

    def chart(self):
        """The first chart's traces."""
        self.page.wait_for_selector(".js-plotly-plot .main-svg")
        return self.page.evaluate("JSON.stringify(document.querySelector('.js-plotly-plot').data)")

    def drawing(self):
        texts = self.page.get_by_test_id("stGraphVizChart").first.locator("text")
        texts.first.wait_for()
        return [text.replace("\xa0", " ").strip() for text in texts.all_text_contents()]
