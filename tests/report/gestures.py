"""What a reader does on the page, and what they see."""

import json

import pytest
from typer.testing import CliRunner

from spacy_factseg.cli import app

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python").expect


def factseg(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def place(page, sentence, boundary):
    page.locator(".sentence", has_text=sentence).click()
    press(page, boundary)


def keys(page, names):
    for name in names.split():
        page.keyboard.press(name)


def download(page):
    with page.expect_download() as started:
        page.click("#download")
    return started.value


def corrections(page):
    lines = download(page).path().read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def shown(page, label):
    """The page shows the line separator inside a sample sentence as a new line."""
    texts = page.locator(f".{label} .sentence").all_text_contents()
    return [text.strip().replace("\n", "\u2028") for text in texts]


def listed(page):
    page.wait_for_selector("#list[aria-busy=false]", state="attached")
    return page.locator("#list .name").all_text_contents()


def warns_on_leaving(page):
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog.type))
    page.reload()
    return dialogs == ["beforeunload"]


def search(page, query):
    page.fill("#search", query)
    return listed(page)


def saved(page, path):
    download(page).save_as(path)
    return path


def import_file(page, path):
    with page.expect_file_chooser() as chooser:
        press(page, "Import corrections")
    chooser.value.set_files(path)
    return page.locator("#announced")
