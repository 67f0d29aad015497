"""The report in Chromium, opened as a local file."""

import json
import random
import shutil

import pytest
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.corpus.collection import collect
from spacy_factseg.formats.report import write_report

playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python")
expect = playwright.expect

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
SENTENCES = [
    ("HEADER", "TRIBUNAL 𝔄𝔇𝔐𝔦𝔫𝔦𝔰𝔱𝔯𝔞𝔱𝔦𝔣 DU LOGEMENT"),
    ("HEADER", "DÉCISION"),
    ("FACTS", "[1] Le locateur écrit « payez 😀😀 »."),
    ("FACTS", "[2] Le bail dit </script><!-- <script>alert(1)</script> <img src=x>."),
    ("FACTS", "[3] Le loyer e\u0301tait de\u2028900 $."),
    ("ANALYSIS", "[4] La locataire doit 1 800 $ 👩‍⚖️."),
    ("ANALYSIS", "[5] Le retard dépasse trois semaines."),
    ("ANALYSIS", "[6] La résiliation est donc justifiée."),
    ("RULING", "POUR CES MOTIFS, LE TRIBUNAL :"),
    ("RULING", "[7] RÉSILIE le bail."),
]
LINES = [line for _, line in SENTENCES]


def record(name="a", score=0.5, sentences=SENTENCES, **fields):
    text, offsets, sections = "\r\n ", [], {}
    for label, line in sentences:
        start, text = len(text), text + line
        offsets.append([start, len(text), 0.9 if label == "FACTS" else 0.1])
        if label:
            sections.setdefault(label, {"label": label, "start": start})["end"] = len(text)
        text += "\r\n\r\n"
    facts = [{**span, "score": score} for label, span in sections.items() if label == "FACTS"]
    spans = {"facts": facts, "sections": [*sections.values()], "sentences": offsets}
    return {"id": name, "source": f"{name}.txt", "text": text, **spans, **fields}


def letter():
    return record("letter", sentences=[(None, line) for line in ("Madame,", "Merci.", "Adieu.")])


@pytest.fixture(scope="module")
def browser():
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

    def visit(path, locale="en-CA", before=""):
        if locale not in contexts:
            contexts[locale] = browser.new_context(locale=locale)
        page = contexts[locale].new_page()
        page.add_init_script(before)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.on("dialog", note_dialog)
        page.goto(path.as_uri())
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
    return [text.strip() for text in page.locator(f".{label} .sentence").all_text_contents()]


def listed(page):
    return page.locator("#list .name").all_text_contents()


def warns_on_leaving(page):
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog.type))
    page.reload()
    return dialogs == ["beforeunload"]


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
    def factseg(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return result.output

    decisions = sorted((root / "assets/starter").glob("*.txt"))[:10]
    factseg("extract", *decisions, "-o", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    keys(page, "ArrowDown ArrowUp 2" + " n c" * 9)
    expect(page.locator("#list .corrected")).to_have_count(1)
    download(page).save_as(tmp_path / "corrections.jsonl")

    output = factseg("adapt", tmp_path / "corrections.jsonl", "-o", tmp_path / "model")
    assert "10 came with labels" in output
    assert (tmp_path / "model/config.cfg").is_file()


def test_confirming_gives_back_the_models_offsets(report):
    records = [record(), letter(), record("empty", sentences=[])]
    page = report(*records)
    keys(page, "c n c n c")
    for given, row in zip(records, corrections(page), strict=True):
        assert row.keys() == {"id", "source", "text", "facts", "sections"}
        assert all(row[name] == given[name] for name in ("id", "source", "text", "sections"))
        assert len(row["facts"]) == len(given["facts"])


def test_the_keyboard_alone_corrects_and_undoes(report):
    page = report(record(), record("b", 0.9))
    keys(page, "ArrowDown ArrowDown ArrowDown 2")
    assert shown(page, "ANALYSIS") == LINES[7:8]
    keys(page, "n ArrowDown ArrowUp 2")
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
            keys(page, chance.choice(["1", "2", "3", "4", "2 Control+z c"]))
            assert page.locator(".sentence").all_text_contents() == lines
        [row] = corrections(page)
        for span in row["sections"]:
            text = row["text"][span["start"] : span["end"]]
            assert text.split() == " ".join(shown(page, span["label"])).split()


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
    keys(report(record()), "c")
    page = report(record(text=record()["text"].replace("900", "950")))
    expect(page.locator("#verdict")).to_have_text("Unsure · Confidence: 50%")


def test_two_tabs_lose_nothing(report):
    first, second = (report(record(), record("b", 0.9)) for _ in range(2))
    keys(first, "c")
    keys(second, "n c")
    expect(first.locator("#progress")).to_contain_text("2 of 2")
    assert len(corrections(first)) == 2


def test_without_storage_the_reader_is_told_and_can_download(report):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
    page = report(record(), before=forbid)
    press(page, "Confirm")
    expect(page.get_by_role("alert")).to_contain_text("not keeping your corrections")
    assert len(corrections(page)) == 1
    assert warns_on_leaving(page)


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


def test_the_language_follows_the_browser_then_the_reader(report):
    page = report(record(), locale="fr-CA")
    expect(page.locator(".FACTS h3 span")).to_have_text("Faits")
    press(page, "English")
    page.reload()
    expect(page.locator(".FACTS h3 span")).to_have_text("Facts")
    assert page.get_attribute("html", "lang") == "en"
    assert page.evaluate("Object.keys(WORDING.fr)") == page.evaluate("Object.keys(WORDING.en)")


def test_the_facts_are_copied_unchanged(report):
    page = report(record())
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the facts")
    expect(page.locator("#notice")).to_have_text("The facts are copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "\r\n\r\n".join(LINES[2:5])


def test_print_shows_the_whole_decision_and_no_controls(report):
    page = report(record(sentences=[*SENTENCES, *[("ANNEX", "Pièce P-1.")] * 100]))
    page.emulate_media(media="print")
    assert page.locator("button:visible").count() == 0
    assert page.locator("#scroller").evaluate("node => node.scrollHeight <= node.clientHeight")


def test_a_pdfs_pages_are_shown_until_the_facts_are_corrected(report):
    pdf = record()
    pdf["facts"][0]["pages"] = [2, 3, 4]
    page = report(pdf)
    expect(page.locator("#source")).to_have_text("a.txt · facts: p. 2–4")
    place(page, "[4]", "Facts end here")
    expect(page.locator("#source")).to_have_text("a.txt")


def test_an_empty_report_says_so(report):
    expect(report().get_by_text("This report holds no decision.")).to_be_visible()


def test_the_last_of_a_thousand_decisions_can_be_corrected(report):
    page = report(*(record(f"n{n}", n / 1000) for n in range(1000)))
    page.locator("#list button").last.click()
    place(page, "[4]", "Facts end here")
    assert [row["id"] for row in corrections(page)] == ["n999"]
