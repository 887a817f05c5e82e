import subprocess
from urllib.parse import urlsplit

import pytest

from browser import chromium
from support import background, free_port, is_listening, wait_for


@pytest.mark.slow
def test_the_printed_address_shows_a_sweeps_runs_in_a_browser(cli, mnist_path):
    cli("-m", "dataset=mnist", f"path={mnist_path}", "k=4,20")
    port = free_port()
    with (
        chromium() as browser,
        background("mlcore", "ui", f"port={port}", stdout=subprocess.PIPE) as ui,
    ):
        address = ui.stdout.readline().split()[-1]
        wait_for(lambda: is_listening(port))
        assert "cannot be used" in cli("ui", f"port={port}", status=2).stderr
        page = browser.new_page(viewport={"width": 1600, "height": 800})
        page.set_default_timeout(120_000)
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        page.goto(address)
        page.locator(".ag-row", has_text="sweep k=4,20").locator("button").first.click()
        page.get_by_role("link", name="k=20", exact=True).wait_for()
        page.get_by_role("link", name="k=4", exact=True).click()
        page.get_by_text("0.9682").first.wait_for()
        assert "balanced_accuracy" in page.inner_text("body")
