"""Storage, download and import in Firefox, on a page opened from disk."""

import json
import shutil
from pathlib import Path

import pytest

from spacy_factseg.formats.report import write_report

from .samples import FORMER, LINES, letter, record, with_roles

marionette = pytest.importorskip("marionette_driver", reason="needs marionette-driver")

PREFERENCES = {
    # Stay offline.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    # As for users, each file has a storage of its own.
    "security.fileuri.strict_origin_policy": True,
    "intl.accept_languages": "en",
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, path, *records):
        with path.open("w", encoding="utf-8") as stream:
            write_report(records, stream)
        self.driver.navigate("about:blank")
        self.driver.navigate(path.as_uri())
        self.wait(lambda: self.find("#app").is_displayed())

    def wait(self, condition):
        return marionette.Wait(self.driver, timeout=20).until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, *selectors):
        for selector in selectors:
            self.find(selector).click()

    def facts(self):
        nodes = self.driver.find_elements("css selector", ".FACTS .sentence")
        return [node.get_property("textContent").strip()[:3] for node in nodes]

    def download(self):
        path = self.downloads / "corrections.jsonl"
        path.unlink(missing_ok=True)
        self.click("#download")
        self.wait(lambda: path.exists() and path.read_bytes().endswith(b"\n"))
        return path, [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if binary is None:
        pytest.skip("needs Firefox on PATH")
    workspace, downloads = map(tmp_path_factory.mktemp, ("firefox", "downloads"))
    driver = marionette.marionette.Marionette(
        bin=str(Path(binary).resolve()),
        headless=True,
        port=0,
        workspace=str(workspace),
        gecko_log=str(workspace / "gecko.log"),
        prefs=PREFERENCES | {"browser.download.dir": str(downloads)},
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        yield Firefox(driver, downloads)
    finally:
        driver.cleanup()


def test_corrections_are_stored_downloaded_and_imported(firefox, tmp_path):
    firefox.open(tmp_path / "rapport été.html", with_roles())
    firefox.find("[data-number='6']").send_keys("2")
    firefox.click("#modes [value=roles]", "#roles [data-role=STATUTE]")

    firefox.open(tmp_path / "rapport été.html", with_roles() | {"id": "renamed"})
    assert firefox.facts() == ["[1]", "[2]", "[3]", "[4]", "[5]"]
    path, [row] = firefox.download()
    assert row["text"] == record()["text"]
    assert row["facts"][0]["text"] == "\r\n\r\n".join(LINES[2:7])
    [statute] = [span for span in row["roles"] if span["label"] == "STATUTE"]
    assert row["text"][statute["start"] : statute["end"]] == LINES[6]

    firefox.open(tmp_path / "colleague.html", with_roles())
    assert firefox.facts() == ["[1]", "[2]", "[3]"]
    firefox.find("#files").send_keys(str(path))
    assert firefox.wait(lambda: firefox.find("#announced").text) == "Corrections imported: 1"
    assert firefox.download()[1] == [row | {"id": "a"}]


def test_the_corrections_of_version_0_2_open_whole(firefox, tmp_path):
    firefox.open(tmp_path / "report.html")
    store = "for (const [key, value] of arguments[0]) localStorage.setItem(key, value)"
    firefox.driver.execute_script(store, [list(FORMER["storage"].items())], sandbox=None)
    firefox.open(tmp_path / "report.html", record(), letter())
    for row, line in zip(firefox.download()[1], FORMER["download"].splitlines(), strict=True):
        assert json.loads(line).items() < row.items()


def test_typing_searches_and_reviews_nothing(firefox, tmp_path):
    firefox.open(tmp_path / "report.html", record())
    firefox.find("[data-number='6']").send_keys("resiliation")
    assert firefox.wait(lambda: firefox.find("#match-count").text) == "Match 1 of 1"
    assert firefox.find("mark.current").text == "résiliation"
    assert firefox.find("#progress").text == "Decisions reviewed: 0 of 1"
