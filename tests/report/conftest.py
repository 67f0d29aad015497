"""Opens reports in Chromium, as local files."""

import shutil

import pytest

from spacy_factseg.formats.report import write_report

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file. Any error, dialog or request for anything else fails the test."""
    contexts, faults = {}, []

    def note_dialog(dialog):
        if dialog.type != "beforeunload":
            faults.append(dialog.message)
        dialog.accept()

    def visit(path, locale="en-CA", before="", user="me", size=(1280, 720)):
        if user not in contexts:
            contexts[user] = browser.new_context(locale=locale)
        page = contexts[user].new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.add_init_script(before)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.on("dialog", note_dialog)
        page.goto(path.as_uri())
        page.wait_for_selector("#app")
        return page

    yield visit
    for context in contexts.values():
        context.close()
    assert faults == []


@pytest.fixture
def report(visit, tmp_path):
    def report(*records, **options):
        path = tmp_path / "rapport été.html"
        # As on Windows: the policy's hashes must survive translated line ends.
        with path.open("w", encoding="utf-8", newline="\r\n") as stream:
            write_report(records, stream)
        return visit(path, **options)

    return report
