"""Corrections in the browser's storage."""

import json

import pytest

from .gestures import (
    corrections,
    expect,
    import_file,
    keys,
    place,
    press,
    shown,
    warns_on_leaving,
)
from .samples import FORMER, LETTER, LINES, record, with_roles


def test_corrections_survive_the_tab_and_store_no_text(report):
    page = report(record())
    place(page, "[5]", "Facts end here")
    assert warns_on_leaving(page)
    page.close()

    page = report(record("other", 0.9), record())
    assert shown(page, "ANALYSIS") == LINES[7:8]
    assert "loyer" not in page.evaluate("JSON.stringify(localStorage)")
    assert [row["id"] for row in corrections(page)] == ["a"]
    assert not warns_on_leaving(page)


def test_a_correction_does_not_pass_to_another_text_of_the_same_name(report):
    keys(report(record()), "Control+Enter")
    page = report(record(text=record()["text"].replace("900", "950")))
    expect(page.locator("#verdict")).to_have_text("Unsure · Confidence: 50%")


def test_a_correction_follows_its_text_to_another_name_and_other_sentences(report):
    page = report(record())
    place(page, "[4]", "Facts end here")
    [before] = corrections(page)

    recut = record() | {"id": "renamed", "source": "renamed.txt"}
    fourth, fifth = recut["sentences"][5:7]
    recut["sentences"][5:7] = [[fourth[0], fifth[1], 0.1]]
    page = report(recut)
    assert shown(page, "FACTS") == LINES[2:6] and shown(page, "ANALYSIS") == LINES[6:8]
    assert corrections(page) == [before | {"id": "renamed", "source": "renamed.txt"}]
    place(page, "[2]", "Facts start here")
    assert corrections(page)[0]["facts"][0]["end"] == before["facts"][0]["end"]


@pytest.mark.parametrize("route", ["storage", "download"])
def test_the_corrections_of_version_0_2_open_whole(report, tmp_path, route):
    # Today's model finds other sections, and facts in the letter.
    today = [with_roles(), record("letter", sentences=[("FACTS", s) for s in LETTER])]
    page = report(*today)
    if route == "storage":
        page.evaluate("stored => Object.assign(localStorage, stored)", FORMER["storage"])
        page.reload()
    else:
        (tmp_path / "old.jsonl").write_text(FORMER["download"], encoding="utf-8")
        expect(import_file(page, tmp_path / "old.jsonl")).to_have_text("Corrections imported: 2")
    expect(page.locator("#progress")).to_contain_text("2 to download")
    former = [
        json.loads(line) | {"review": "corrected"} for line in FORMER["download"].splitlines()
    ]
    assert corrections(page) == former
    press(page, "Reset")
    page.reload()
    assert corrections(page) == former[1:]


def test_two_tabs_lose_nothing(report):
    first, second = (report(record(), record("b", 0.9)) for _ in range(2))
    keys(first, "Control+Enter")
    keys(second, "ArrowRight Control+Enter")
    expect(first.locator("#progress")).to_contain_text("2 of 2")
    assert len(corrections(first)) == 2


def test_without_storage_the_reader_is_told_and_can_download(report):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
    page = report(record(), before=forbid)
    press(page, "Confirm")
    expect(page.get_by_role("alert")).to_contain_text("not keeping your corrections")
    assert len(corrections(page)) == 1
    assert warns_on_leaving(page)
