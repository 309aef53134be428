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
PERSONAL = ("-m", "likewise")
SHARED_SERVER = ("-m", "streamlit", "run", "app.py", "--server.address=127.0.0.1")
_CONTROLS = """() => {
  const read = {
    stSlider: box => box.querySelector('[data-testid="stSliderThumbValue"]').innerText,
    stSelectbox: box => box.querySelector('input').value,
    stNumberInput: box => box.querySelector('input').value,
    stTextInput: box => box.querySelector('input').value,
    stCheckbox: box => String(box.querySelector('input').checked),
    stButtonGroup: box => box.querySelector('[aria-checked="true"]')?.innerText,
    stMultiSelect: box => [...box.querySelectorAll('[data-tag]')].map(tag => tag.innerText.trim()).join(', '),
  };
  return Object.entries(read).flatMap(([kind, value]) =>
    [...document.querySelectorAll(`[data-testid="${kind}"]`)]
      .filter(box => box.checkVisibility() && !box.closest('details:not([open])'))
      .map(box => [kind, box.querySelector('[data-testid="stWidgetLabel"]').innerText.trim(), value(box)]));
}"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen


@contextmanager
def serving(*flags, log=subprocess.DEVNULL, env=None, command=PERSONAL):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-u", *command, f"--server.port={port}", "--server.headless=true", *flags]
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
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


class Visitor:
    """A tab. Given a browser it has a profile of its own; given a context it shares that one's cache."""

    def __init__(self, browser, url, viewport=None, color_scheme="light"):
        self.url = url
        self.requests = []
        self.page = browser.new_page()
        self.page.set_viewport_size(viewport or {"width": 1280, "height": 1600})
        self.page.emulate_media(color_scheme=color_scheme, reduced_motion="reduce")
        self.page.set_default_timeout(60_000)
        self.page.add_init_script(path=Path(__file__).with_name("quiet.js"))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        """Wait until the app has no work under way, and check that it did not crash."""
        self.page.bring_to_front()  # A tab that is behind another draws one frame a second.
        self.page.evaluate("untilQuiet()")
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        assert not crashes, crashes
        return self

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.wait_for_selector("h2")
        return self.settle()

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("h2")
        return self.settle()

    def go(self, title):
        self.page.bring_to_front()
        self.page.get_by_test_id("stPageLink-NavLink").filter(has_text=title).click()
        self.page.get_by_role("heading", name=title, exact=True, level=1).wait_for()
        return self.settle()

    def tab(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()
        return self.settle()

    def ask(self, question, column=None, *, lands_on):
        self.button(question).click()
        if column:
            self.page.get_by_test_id("stPopoverBody").get_by_role("button", name=column, exact=True).click()
        self.page.get_by_role("heading", name=lands_on, exact=True, level=1).wait_for()
        return self.settle()

    def keep_scenario(self, name):
        self.press("Keep scenario").page.get_by_label("Scenario's name").fill(name)
        self.page.get_by_role("button", name="Keep", exact=True).click()
        return self.settle()

    def unfold(self, title):
        self.page.locator("summary").filter(has_text=title).click()
        return self.settle()

    def upload(self, name, raw):
        """`raw` is the file's bytes, or its path, which is much the quicker for a large one."""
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

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def type_in(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")
        return self.settle()

    def press(self, name):
        self.button(name).first.click()
        return self.settle()

    def controls(self):
        """What each control in view shows, by its kind and label."""
        return {(kind, label): value for kind, label, value in self.page.evaluate(_CONTROLS)}

    def open_cell(self, grid, x, row, rows, editor):
        """Double-click a cell. A grid is a canvas, which gives no sign of when it is ready for the pointer."""
        canvas = self.page.get_by_test_id("data-grid-canvas").nth(grid)
        for _ in range(10):
            canvas.evaluate("grid => grid.closest('[data-testid=stDataFrame]').scrollIntoView({block: 'center'})")
            box = canvas.bounding_box()
            y = box["y"] + box["height"] * (row + 0.5) / (rows + 1)
            self.page.mouse.dblclick(box["x"] + x * box["width"], y, delay=100)
            if self.settle() and editor.is_visible():
                break
        return editor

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
