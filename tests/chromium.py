"""The `browser` fixture, for any test that opens a page. pyproject.toml loads this file as a plugin."""

import os
import shutil

import pytest

NAMES = ("chromium", "google-chrome", "chromium-browser")


def chromium():
    """Its path. Without one the test is skipped, except in CI, where that would pass with nothing tested."""
    if path := next(filter(None, map(shutil.which, NAMES)), None):
        return path
    reason = f"the browser tests need Chromium: none of {', '.join(NAMES)} is on the PATH"
    return (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(reason)


# By module, since Playwright keeps an event loop running in this thread, which the notebook and Dask tests would meet.
@pytest.fixture(scope="module")
def browser():
    path = chromium()
    from playwright.sync_api import sync_playwright

    as_root = os.name == "posix" and os.geteuid() == 0  # where Chromium's sandbox refuses to start
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=["--no-sandbox"] * as_root)
        yield launched
        launched.close()
