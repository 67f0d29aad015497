"""Showing, filtering, correcting and copying roles."""

from spacy_factseg.corpus.collection import collect

from .gestures import (
    corrections,
    expect,
    keys,
    listed,
    place,
    press,
    saved,
    search,
)
from .samples import LINES, letter, record, with_roles


def tags(page):
    return page.locator(".sentence").evaluate_all("all => all.map((node) => node.dataset.tag)")


def test_a_role_is_corrected_by_one_key_or_click_and_reaches_the_corpus(report, tmp_path):
    page = report(with_roles())
    assert tags(page)[1:8] == ["", "Event", "Argument", "Event", "", "Reasoning", ""]
    press(page, "Roles")
    place(page, "[4]", "Statute")
    keys(page, "ArrowDown 1 ArrowDown 0")
    assert tags(page)[4:8] == ["Event", "Statute", "Event", ""]
    expect(page.locator(".sentence.resumed")).to_have_text([LINES[6]])

    [labelled] = collect([saved(page, tmp_path / "corrections.jsonl")]).texts
    roles = {labelled.text[a:b].strip(): label for label, a, b in labelled.roles}
    assert [roles[line] for line in LINES[2:7]] == [
        "FACTS",
        "ARGUMENT",
        "FACTS",
        "STATUTE",
        "FACTS",
    ]
    assert [label for text, label in roles.items() if LINES[7] in text] == ["NONE"]
    resumed = [labelled.text[a:b] for label, a, b in labelled.parts if label == "FACTS_RESUMED"]
    assert resumed == [LINES[6]]


def test_the_models_roles_are_saved_only_once_one_is_corrected(report):
    page = report(with_roles())
    place(page, "[2]", "Facts end here")
    assert "roles" not in corrections(page)[0]
    press(page, "Roles")
    keys(page, "2")
    assert [span["text"] for span in corrections(page)[0]["facts_resumed"]] == [
        "\r\n\r\n".join(LINES[4:6])
    ]
    press(page, "Sections")
    place(page, "[4]", "Facts end here")
    page.reload()
    [row] = corrections(page)
    assert row["roles"][1]["label"] == "PROCEDURE" and row["facts_resumed"] == []


def test_a_role_filters_the_list_the_text_and_the_search(report):
    page = report(with_roles(), letter())
    page.select_option("#role", label="Event")
    assert listed(page) == ["a"]
    expect(page.locator(".sentence:visible")).to_have_text([LINES[2], LINES[4], LINES[5]])
    page.locator(".sentence", has_text="[1]").click()
    keys(page, "ArrowDown")
    expect(page.locator(".selected")).to_have_text(LINES[4])
    assert (search(page, "loyer"), search(page, "bail")) == (["a"], [])
    page.select_option("#role", label="Statute")
    expect(page.get_by_text("No sentence of this decision has that role.")).to_be_visible()


def test_without_roles_none_can_be_given(report):
    page = report(record())
    assert page.locator("#role:visible, #modes:visible, #roles:visible").count() == 0


def test_copy_gives_what_it_says(report):
    page = report(with_roles())
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    account = "\r\n\r\n".join(LINES[2:5])
    for choice, copied in {
        "The account of the facts": account,
        "The account and the facts resumed in the analysis": f"{account}\n\n{LINES[5]}",
        "The events alone, from the whole decision": "{2}\n\n{4}\r\n\r\n{5}".format(*LINES),
    }.items():
        press(page, "Copy…")
        press(page, choice)
        expect(page.locator("#notice")).to_have_text(f"Copied: {choice}")
        assert page.evaluate("navigator.clipboard.readText()") == copied
