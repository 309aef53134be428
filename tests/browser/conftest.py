"""One server and one browser serve all the tests of a process."""

import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, serving

_FRUGAL = (
    # One renderer, so that Streamlit's scripts are fetched and compiled once.
    "--process-per-site",
    # A script that is compiled as it arrives is parsed again by every tab.
    "--disable-features=ScriptStreaming",
    # That replaces Playwright's own list, which kept Chromium from calling its makers' services.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu-compositing",
    # No tab lives long enough to repay the optimising compilers, or frequent collections of garbage.
    "--js-flags=--no-opt --no-maglev --min-semi-space-size=64",
)
# Without a graphics card, each frame of a fade is drawn by the processor.
_NO_ANIMATION = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { transition-duration: 0s !important; animation-duration: 0s !important }");
  document.adoptedStyleSheets.push(sheet);
}"""


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on the PATH")
    with chromium(*_FRUGAL) as launched:
        context = launched.new_context()
        context.add_init_script(_NO_ANIMATION)
        yield context


@pytest.fixture(scope="session")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(browser, log):
    with open(log, "w") as file, serving(log=file) as running:
        Visitor(browser, running.url).open()  # It stays open, and keeps the renderer alive between tests.
        yield running


@pytest.fixture
def arrive(browser, server):
    """Makes a new visitor. No page may ask another host for anything."""
    visitors = []
    yield lambda **options: visitors.append(Visitor(browser, server.url, **options)) or visitors[-1]
    for visitor in visitors:
        visitor.page.close()
    own = (server.url, "data:", "blob:", "file:")
    assert not [url for visitor in visitors for url in visitor.requests if not url.startswith(own)]
