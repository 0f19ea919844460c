"""The real studio, in Chromium. Any error in the page, or request to another address, fails the test."""

import pytest
from playwright.sync_api import expect

from tests.runs.conftest import World
from tests.studio.rig import chromium, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def world(tmp_path):
    return World(tmp_path / "project")


@pytest.fixture
def visit(browser, world):
    """Give a function that opens the studio at one of its pages."""
    faults = []
    with (
        serving(world.root) as address,
        browser.new_context(viewport={"width": 1440, "height": 900}) as context,
    ):
        origin = address.partition("?")[0]
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))

        def open_page(name="editor"):
            page.goto(f"{address}#{name}")
            return page

        yield open_page
    assert faults == []
