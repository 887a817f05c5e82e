"""Open a page from its file in headless Chromium."""

import base64
import shutil
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from conftest import present

WIDE, NARROW = 1280, 375
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = present(Path(shutil.which("chromium") or "/chromium-on-PATH"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


class Visit:
    """A loaded page, with everything that it asked for or complained of."""

    def __init__(self, browser, file, width=WIDE):
        self.page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        self.requests, self.complaints = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("console", lambda message: self.complaints.append(message.text))
        self.page.goto(Path(file).absolute().as_uri())

    @property
    def text(self):
        return self.page.inner_text("body")

    @property
    def plot_texts(self):
        sources = self.page.eval_on_selector_all(".plot img", "all => all.map(img => img.src)")
        drawings = (ElementTree.fromstring(base64.b64decode(s.partition(",")[2])) for s in sources)
        return {text.text for svg in drawings for text in svg.findall(".//{*}text")}

    @property
    def broken_images(self):
        return self.page.evaluate("[...document.images].filter(img => !img.naturalWidth).length")

    @property
    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
