import shutil
from contextlib import ExitStack

import pytest

from companion.simulator.scene import scene_for
from companion.storage.paths import Home
from tests.conftest import lacking

try:
    from playwright.sync_api import expect, sync_playwright

    from tools.served_table import ServedTable, find_chromium, launch, new_phone
except ImportError as error:
    MISSING = f"needs Playwright ({error})"
else:
    MISSING = None if find_chromium() else "needs chromium on the PATH"

# Only how long a failing test waits: a passing one goes on as soon as the page is ready.
PATIENCE_MS = 60_000


class Unrunnable(pytest.Module):
    def collect(self):
        lacking(MISSING)


def pytest_pycollect_makemodule(module_path, parent):
    return Unrunnable.from_parent(parent, path=module_path) if MISSING else None


# Not for the whole session: while Playwright is open, its thread can run no other event loop.
@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def lay_table(tmp_path, simulated_profiles):
    with ExitStack() as stack:

        def lay_table(game, *, set_up=True):
            home = Home(tmp_path)
            if set_up:
                shutil.copytree(simulated_profiles(game), home.profile(game).parent)
            return stack.enter_context(ServedTable(scene_for(game), home))

        yield lay_table


@pytest.fixture
def take_phone(browser):
    """Any script error, breach of the content policy or request to another address fails the test."""
    phones, faults = [], []

    def take_phone(**options):
        phone = new_phone(browser, reduced_motion="reduce", **options)
        phone.set_default_timeout(PATIENCE_MS)
        phone.on("pageerror", faults.append)
        phone.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        phone.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        phones.append(phone)
        return phone

    yield take_phone
    for phone in phones:
        phone.context.close()
    assert faults == []
