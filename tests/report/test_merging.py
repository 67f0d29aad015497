"""Corrections that come back: through `factseg extract`, or from a colleague."""

import json

from .gestures import (
    corrections,
    expect,
    factseg,
    import_file,
    keys,
    listed,
    place,
    press,
    saved,
    shown,
)
from .samples import LINES, letter, record, with_roles


def test_a_report_made_from_corrections_shows_them(report, visit, tmp_path):
    page = report(with_roles(), letter())
    place(page, "[5]", "Facts end here")
    press(page, "Roles")
    keys(page, "6 ArrowRight Control+Enter")
    path = saved(page, tmp_path / "corrections.jsonl")
    factseg("extract", path, "-o", tmp_path / "again.html")

    again = visit(tmp_path / "again.html", user="colleague")
    expect(again.locator("#progress")).to_have_text("Decisions reviewed: 2 of 2")
    again.locator("#list button[title='a.txt']").click()
    assert " ".join(shown(again, "FACTS")).split() == " ".join(LINES[2:7]).split()
    expect(again.locator("#fields dt")).to_have_count(0)
    for back, sent in zip(corrections(again), corrections(page), strict=True):
        assert back | {"review": ""} == sent | {"review": ""}


def test_the_models_own_output_is_not_a_correction(visit, root, tmp_path):
    (tmp_path / "note.txt").write_text("Il pleut.")
    output = tmp_path / "output.jsonl"
    factseg("extract", root / "assets/sample.txt", tmp_path / "note.txt", "-o", output)
    factseg("extract", output, "-o", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    expect(import_file(page, output)).to_contain_text("not readable corrections: 2")
    expect(page.locator("#progress")).to_have_text("Decisions reviewed: 0 of 2")


def test_two_colleagues_merge_their_work_and_settle_conflicts(report, tmp_path):
    records = [record(name) for name in "abc"]
    theirs = report(*records, letter(), user="colleague")
    place(theirs, "[5]", "Facts end here")
    keys(theirs, "ArrowRight Control+Enter " * 3)
    path = saved(theirs, tmp_path / "theirs.jsonl")

    page = report(*records)
    place(page, "[4]", "Facts end here")
    keys(page, "ArrowRight Control+Enter ArrowLeft")
    expect(import_file(page, path)).to_have_text(
        "Corrections imported: 1 · Already here: 1 · In conflict with yours, which are kept: 1"
        " · Of decisions that are not in this report (keep the file): 1"
    )
    page.reload()
    page.select_option("#filter", label="In conflict")
    assert listed(page) == ["a"] and shown(page, "FACTS") == LINES[2:6]
    expect(page.locator(".disputed")).to_have_text([LINES[6]])
    expect(page.locator(".disputed")).to_have_attribute("data-tag", "Other correction: Facts")
    assert len(corrections(page)) == 3
    expect(page.locator("#announced")).to_contain_text("only the version shown")

    press(page, "Take the other")
    assert shown(page, "FACTS") == LINES[2:7]
    press(page, "Undo")
    press(page, "Keep this one")
    assert shown(page, "FACTS") == LINES[2:6]
    expect(page.locator("#verdict")).to_have_text("Corrected")


def test_roles_merge_with_sections_and_an_import_can_be_undone(report, tmp_path):
    theirs = report(with_roles(), user="colleague")
    press(theirs, "Roles")
    place(theirs, "[6]", "Outcome")
    path = saved(theirs, tmp_path / "theirs.jsonl")

    page = report(with_roles())
    press(page, "Confirm")
    expect(import_file(page, path)).to_have_text("Corrections imported: 1")
    assert corrections(page) == corrections(theirs)
    press(page, "Undo")
    expect(page.locator("#verdict")).to_have_text("Confirmed")

    place(page, "[4]", "Facts end here")
    expect(import_file(page, path)).to_contain_text("In conflict")
    press(page, "Keep this one")
    assert shown(page, "FACTS") == LINES[2:6]
    assert corrections(page)[0]["roles"] == corrections(theirs)[0]["roles"]


def test_a_report_of_corrections_contests_anothers_work_but_not_ones_own_later_work(report):
    page = report(record())
    place(page, "[4]", "Facts end here")
    [row] = corrections(page)
    place(page, "[5]", "Facts end here")
    from_download = record(input_facts=row["facts"], input_sections=row["sections"])
    page = report(from_download)
    expect(page.locator("#verdict")).to_have_text("Corrected")
    assert shown(page, "FACTS") == LINES[2:7]

    press(report(record(), user="colleague"), "Confirm")
    expect(report(from_download, user="colleague").locator("#verdict")).to_have_text("In conflict")


def test_bad_lines_are_counted_and_the_rest_imported(report, tmp_path):
    row = {"text": record()["text"], "facts": []}
    bad = [
        None,
        row | {"facts": [{"start": 5, "end": 10**6}]},
        row | {"facts": [None]},
        row | {"sections": [{"label": "FAITS", "start": 0, "end": 5}]},
        row | {"roles": "FACTS"},
    ]
    lines = [*map(json.dumps, [row, *bad]), '{"text": "cut sh']
    (tmp_path / "bad.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    page = report(record())
    expect(import_file(page, tmp_path / "bad.jsonl")).to_have_text(
        "Corrections imported: 1 · Lines that are not readable corrections: 6"
    )
    expect(page.locator("#verdict")).to_have_text("Corrected · No facts")
    page = report(record(input_facts=bad[1]["facts"]), user="colleague")
    expect(page.locator("#announced")).to_contain_text("not readable corrections: 1")
