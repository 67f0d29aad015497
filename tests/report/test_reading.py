"""The list, the languages, small screens and paper."""

import pytest

from .gestures import (
    expect,
    factseg,
    keys,
    listed,
    press,
    search,
    shown,
)
from .samples import LINES, SENTENCES, letter, long, record


def test_markup_stays_text(report):
    markup = "<img src=x onerror=alert(1)>"
    roles = [{"label": markup, "start": 0, "end": 20}]
    page = report(record(markup, roles=roles, **{markup: markup}))
    for place in ("#name", "#source", "#list", "#fields dt", "#fields dd"):
        expect(page.locator(place)).to_contain_text(markup)
    assert shown(page, "FACTS")[1] == LINES[3]
    assert page.locator("img").count() == 0
    policy = page.locator("[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy


def test_the_list_is_sorted_filtered_and_searched(report):
    page = report(letter(), record("sure", 0.9), record("unsure", 0.2), record("nan", float("nan")))
    assert listed(page) == ["unsure", "sure", "letter", "nan"]
    page.select_option("#order", label="Most sure first")
    assert listed(page)[:2] == ["sure", "unsure"]
    page.fill("#search", "RESILIATION est")
    assert listed(page) == ["sure", "unsure", "nan"]
    page.fill("#search", "")
    page.select_option("#filter", label="No facts")
    assert listed(page) == ["letter"]


def test_a_doubtful_decision_without_facts_sorts_among_the_unsure(report):
    doubtful, sure = (letter() | {"id": str(c), "confidence": c} for c in (0.4, 0.99))
    page = report(sure, record("high", 0.95), doubtful, record("low", 0.2))
    assert listed(page) == ["low", "0.4", "high", "0.99"]
    expect(page.locator("#list .unsure")).to_have_text(["20%", "No facts · 40%"])


def test_the_pipelines_confidence_in_no_facts_reaches_the_page(visit, nlp, tmp_path):
    text = "Il pleut."
    (tmp_path / "note.txt").write_text(text)
    factseg("extract", tmp_path / "note.txt", "-o", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    expect(page.locator("#verdict")).to_contain_text("No facts · Confidence: ")
    confidence = nlp(text).spans["facts"].attrs["confidence"]
    assert page.evaluate("decisions[0].score") == pytest.approx(confidence, abs=1e-3)


def test_titles_are_listed_and_namesakes_told_apart(report):
    titled = record("JURITEXT1", title="Cour d'appel de Rennes, 8 novembre 2001")
    files = [record("jugement", source=f"/dossiers/{n}/jugement.pdf") for n in ("Roy", "Côté")]
    rows = [record(name, title="Arrêt", source="a.csv") for name in ("r1", "r2")]
    page = report(titled, *files, *rows)
    assert listed(page) == [titled["title"], "jugement", "jugement", "Arrêt", "Arrêt"]
    details = page.locator("#list .detail").all_text_contents()
    assert details == ["", "Roy/jugement.pdf", "Côté/jugement.pdf", "r1", "r2"]
    expect(page.locator("#source")).to_contain_text("JURITEXT1")


def test_our_field_names_are_translated_and_the_users_are_not(report):
    page = report(record(title="T", court="C", number="1", constructor="x"), locale="fr-FR")
    expect(page.locator("#fields dt")).to_have_text(
        ["Titre", "Juridiction", "Numéro", "constructor"]
    )
    press(page, "English")
    expect(page.locator("#fields dt")).to_have_text(["Title", "Court", "Number", "constructor"])


def test_the_language_follows_the_browser_then_the_reader(report):
    page = report(record(), locale="fr-CA")
    expect(page.locator(".FACTS h3 span")).to_have_text("Faits")
    press(page, "English")
    page.reload()
    expect(page.locator(".FACTS h3 span")).to_have_text("Facts")
    assert page.get_attribute("html", "lang") == "en"
    for group in ("", ".imported", ".roleNames", ".fieldNames"):
        french, english = (f"Object.keys({name}{group})" for name in ("FRENCH", "ENGLISH"))
        assert page.evaluate(french) == page.evaluate(english)
    assert (
        page.evaluate(
            "[...SECTIONS.filter(s => !words[s]), ...ROLES.filter(r => roleName(r) == r)]"
        )
        == []
    )


@pytest.mark.parametrize("size", [(390, 720), (1024, 470)])
def test_on_a_small_screen_the_facts_and_the_buttons_are_in_view(report, size):
    page = report(long(), long("second", 0.9), size=size, locale="fr-CA")
    for name in ("long", "second"):
        expect(page.locator("#name")).to_have_text(name)
        expect(page.locator(".FACTS .sentence").first).to_be_in_viewport(ratio=1)
        page.locator(".sentence").last.click()
        for button in ("#confirm", "#undo", "#next", "#download", "#boundaries [value=FACTS]"):
            expect(page.locator(button)).to_be_in_viewport(ratio=1)
        keys(page, "ArrowRight")
    assert page.locator("#scroller").bounding_box()["height"] > size[1] / 2
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_on_a_phone_the_list_is_one_button_away(report):
    page = report(long(), long("second", 0.9), size=(390, 720))
    expect(page.locator("#search")).to_be_hidden()
    press(page, "Decisions")
    search(page, "aiguille")
    page.locator("#list button").last.click()
    expect(page.locator("#search")).to_be_hidden()
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_print_shows_the_whole_decision_and_no_controls(report):
    page = report(record(sentences=[*SENTENCES, *[("ANNEX", "Pièce P-1.")] * 100]))
    page.emulate_media(media="print")
    assert page.locator("button:visible").count() == 0
    assert page.locator("#scroller").evaluate("node => node.scrollHeight <= node.clientHeight")


def test_an_empty_report_says_so(report):
    expect(report().get_by_text("This report holds no decision.")).to_be_visible()
