"""Correcting sections, by mouse and by keyboard."""

import random

from spacy_factseg.corpus.collection import collect

from .gestures import (
    corrections,
    download,
    expect,
    factseg,
    keys,
    place,
    press,
    search,
    shown,
    warns_on_leaving,
)
from .samples import LINES, letter, record


def test_a_clicked_correction_reaches_the_training_corpus(report, tmp_path):
    page = report(record(), record("untouched", 0.9))
    place(page, "[2]", "Facts start here")
    place(page, "[4]", "Facts end here")
    download(page).save_as(path := tmp_path / "corrections.jsonl")

    [labelled] = collect([path]).texts
    [facts] = [labelled.text[a:b] for label, a, b in labelled.parts if label == "FACTS"]
    assert labelled.text == record()["text"]
    assert facts == "\r\n\r\n".join(LINES[3:6]) == corrections(page)[0]["facts"][0]["text"]


def test_extract_then_correct_then_adapt(visit, root, tmp_path):
    decisions = sorted((root / "assets/starter").glob("*.txt"))[:10]
    factseg("extract", *decisions, "-o", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    keys(page, "ArrowDown ArrowUp 2" + " ArrowRight Control+Enter" * 9)
    expect(page.locator("#progress")).to_contain_text("10 of 10")
    download(page).save_as(tmp_path / "corrections.jsonl")

    output = factseg("adapt", tmp_path / "corrections.jsonl", "-o", tmp_path / "model")
    assert "10 came with labels" in output
    assert (tmp_path / "model/config.cfg").is_file()


def test_confirming_gives_back_the_models_offsets(report):
    records = [record(), letter(), record("empty", sentences=[])]
    page = report(*records)
    keys(page, "Control+Enter" + " ArrowRight Control+Enter" * 2)
    for given, row in zip(records, corrections(page), strict=True):
        assert list(row) == ["id", "source", "text", "facts", "sections", "review"]
        assert row["review"] == "confirmed"
        assert all(row[name] == given[name] for name in ("id", "source", "text", "sections"))
        assert len(row["facts"]) == len(given["facts"])


def test_the_keyboard_alone_corrects_and_undoes(report):
    page = report(record(), record("b", 0.9))
    keys(page, "ArrowDown ArrowDown ArrowDown 2")
    assert shown(page, "ANALYSIS") == LINES[7:8]
    keys(page, "ArrowRight ArrowDown ArrowUp 2")
    assert shown(page, "FACTS") == LINES[2:4]
    keys(page, "Control+z Control+z")
    expect(page.locator("#name")).to_have_text("a")
    assert shown(page, "ANALYSIS") == LINES[5:8]
    expect(page.locator("#download")).to_be_disabled()


def test_one_click_on_an_arrow_moves_a_boundary(report):
    page = report(record())
    press(page, "Analysis: start one sentence later")
    assert shown(page, "ANALYSIS") == LINES[6:8]
    press(page, "Reset")
    assert shown(page, "ANALYSIS") == LINES[5:8]


def test_reading_and_searching_correct_nothing(report):
    page = report(record())
    page.click("#strip")
    page.locator(".sentence", has_text="[6]").click()
    expect(page.locator("#selection")).to_have_text("Sentence 8 · facts: 10%")
    page.locator("#search").press_sequentially("c12")
    assert not warns_on_leaving(page)
    expect(page.locator("#download")).to_be_disabled()


def test_stray_typing_reviews_nothing_and_goes_to_the_search(report):
    page = report(record(), record("b", 0.9), record("c", 0.95))
    search(page, "bail")
    page.locator("#list button").first.click()
    page.keyboard.type("concurrence")
    expect(page.locator("#search")).to_have_value("concurrence")

    page.locator(".sentence", has_text="[5]").click()
    page.locator(":focus").dispatch_event("keydown", {"key": "é", "code": "Digit2"})  # AZERTY
    page.locator(".sentence", has_text="[5]").click()
    page.keyboard.type("Article 1234, abcdefghijklmnopqrstuvwxyz\n")
    expect(page.locator("#progress")).to_have_text("Decisions reviewed: 0 of 3")


def test_a_confirmation_says_so_and_a_space_does_not_repeat_it(report):
    page = report(record(), record("b", 0.9))
    press(page, "Confirm")
    expect(page.locator("#notice")).to_have_text("You confirmed this decision.")
    keys(page, "ArrowRight Space Enter")
    expect(page.locator("#name")).to_have_text("b")
    assert [row["id"] for row in corrections(page)] == ["a"]


def test_shortcuts_work_after_help_and_download_but_not_under_help(report):
    page = report(record(), record("b", 0.9))
    press(page, "Help")
    keys(page, "Control+Enter")
    expect(page.locator("#download")).to_be_disabled()
    page.locator("#help button").click()
    keys(page, "Control+Enter")
    assert len(corrections(page)) == 1
    keys(page, "ArrowRight ArrowDown ArrowDown 2")
    assert [row["review"] for row in corrections(page)] == ["confirmed", "corrected"]


def test_an_overview_and_a_dissent_appear_only_when_asked_for(report):
    def sections():
        return " ".join(span["label"] for span in corrections(page)[0]["sections"])

    page = report(record())
    place(page, "[2]", "Facts start here")
    place(page, "POUR CES", "Annex starts here")
    place(page, "[7]", "Annex starts here")
    assert sections() == "HEADER FACTS ANALYSIS RULING ANNEX"
    place(page, "[1]", "Overview")
    place(page, "[7]", "Dissent")
    assert sections() == "HEADER OVERVIEW FACTS ANALYSIS RULING DISSENT"
    press(page, "Overview: join to the section before")
    press(page, "Dissent: join to the section before")
    assert sections() == "HEADER FACTS ANALYSIS RULING"


def test_facts_can_be_removed_or_given_where_there_were_none(report):
    page = report(record(), letter())
    press(page, "No facts")
    press(page, "Next")
    place(page, "Merci", "Facts start here")
    press(page, "Facts end here")
    removed, given = corrections(page)
    assert removed["facts"] == []
    assert [span["label"] for span in removed["sections"]] == ["HEADER", "ANALYSIS", "RULING"]
    assert [span["text"] for span in given["facts"]] == ["Merci."]


def test_a_roles_pipelines_runs_of_facts_are_shown_and_kept(report):
    given = record(sections=[])
    spans = [{"start": start, "end": end} for start, end, _ in given["sentences"]]
    given["facts"] = [spans[2] | {"score": 0.95}, spans[6] | {"score": 0.6}]
    given["roles"] = [
        s | {"label": "FACTS" if n in (2, 6) else "RATIO"} for n, s in enumerate(spans)
    ]
    page = report(given)
    expect(page.locator("#verdict")).to_have_text("Unsure · Confidence: 60%")
    expect(page.locator(".fact[data-role=FACTS]")).to_have_text([LINES[2], LINES[6]])
    press(page, "Confirm")
    assert [span["text"] for span in corrections(page)[0]["facts"]] == [LINES[2], LINES[6]]
    place(page, "[2]", "Facts end here")
    assert [span["text"] for span in corrections(page)[0]["facts"]] == ["\r\n\r\n".join(LINES[2:4])]


def test_after_any_edits_the_download_is_what_the_page_shows(report):
    page, chance = report(record()), random.Random(0)
    lines = page.locator(".sentence").all_text_contents()
    for _ in range(6):
        for _ in range(5):
            page.locator(".sentence").nth(chance.randrange(len(LINES))).focus()
            keys(page, chance.choice(["1", "2", "3", "4", "5", "6", "2 Control+z Control+Enter"]))
            assert page.locator(".sentence").all_text_contents() == lines
        [row] = corrections(page)
        for span in row["sections"]:
            text = row["text"][span["start"] : span["end"]]
            assert text.split() == " ".join(shown(page, span["label"])).split()


def test_a_pdfs_pages_are_shown_until_the_facts_are_corrected(report):
    pdf = record()
    pdf["facts"][0]["pages"] = [2, 3, 4]
    page = report(pdf)
    expect(page.locator("#source")).to_have_text("a.txt · facts: p. 2–4")
    place(page, "[4]", "Facts end here")
    expect(page.locator("#source")).to_have_text("a.txt")


def test_the_last_of_a_thousand_decisions_can_be_corrected(report):
    page = report(*(record(f"n{n}", n / 1000) for n in range(1000)))
    page.locator("#list button").last.click()
    place(page, "[4]", "Facts end here")
    assert [row["id"] for row in corrections(page)] == ["n999"]
