"""Finding a passage."""

from .gestures import expect, keys, listed, place, search
from .samples import letter, long, record, with_roles


def marks(page):
    return page.locator("#text mark").all_text_contents()


def saying(name, *lines):
    return record(name, sentences=[("FACTS", line) for line in lines])


def test_matches_are_marked_quoted_and_stepped_through(report):
    page = report(record(), long(needle="Une aiguille, deux Aiguilles."), long("last", 0.9))
    assert search(page, "aiguille") == ["long", "last"]
    expect(page.locator("#list .excerpt").first).to_contain_text("Une aiguille, deux Aiguilles.")
    expect(page.locator("#list mark")).to_have_count(3)

    page.locator("#list button").first.click()
    current = page.locator("mark.current")
    assert marks(page) == ["aiguille", "Aiguille"]
    assert page.get_attribute("#match-ticks", "d") == "M123.5,0v45"
    expect(current).to_be_in_viewport()
    keys(page, "Enter")
    expect(current).to_have_text("Aiguille")
    keys(page, "Enter")
    expect(page.locator("#name")).to_have_text("last")
    expect(current).to_be_in_viewport()
    keys(page, "Shift+Enter")
    expect(page.locator("#match-count")).to_have_text("Match 2 of 2")

    search(page, "")
    assert marks(page) == [] and page.get_attribute("#match-ticks", "d") == ""


def test_a_hasty_enter_skips_no_match(report):
    page = report(long(needle="Une aiguille, deux aiguilles."))
    page.evaluate(
        """box => {
            box.value = "aiguille";
            box.dispatchEvent(new Event("input", {bubbles: true}));
            box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
        }""",
        page.query_selector("#search"),
    )
    expect(page.locator("#match-count")).to_have_text("Match 1 of 2")
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_case_accents_ligatures_and_apostrophes_make_no_difference(report):
    spellings = ["manœuvre", "MANOEUVRE", "MANŒUVRE"]
    line = "😀 L’e\u0301tat des bénéﬁces (art. 5) : " + ", ".join(spellings)
    page = report(saying("a", line))
    for query, found in [
        ("manœuvre", spellings),
        ("manoeuvre", spellings),
        ("l'ÉTAT", ["L’e\u0301tat"]),
        ("benefices", ["bénéﬁces"]),
        ("(art.", ["(art."]),
        ("[a-z]* \\ ^", []),
    ]:
        assert search(page, query) == ["a"] * bool(found)
        assert marks(page) == found


def test_words_match_in_any_order_and_quotation_marks_make_a_phrase(report):
    page = report(saying("a", "Le loyer", "impayé."), saying("b", "Impayé, le loyer."), letter())
    assert search(page, "impaye loyer") == ["a", "b"]
    for phrase in ('"loyer impayé"', "« loyer  impayé »", '"loyer impayé'):
        assert search(page, phrase) == ["a"]
        assert "".join(marks(page)) == "loyer\nimpayé"
    expect(page.locator("#match-count")).to_have_text("Match 1 of 1")


def test_the_search_can_be_limited_to_the_facts_as_corrected(report):
    page = report(with_roles(), record("b", 0.9))
    page.check("#facts-only")
    assert search(page, "bail") == ["a", "b"] and marks(page) == ["bail"]
    assert search(page, "locataire") == ["a"]  # resumed
    assert search(page, "retard") == []
    place(page, "[5]", "Facts end here")
    assert search(page, "retard dep") == ["a"]


def test_the_first_keystroke_does_not_freeze_a_large_report(report):
    line = "Le défendeur a été assigné à l'audience où il n'a pas présenté d'écritures. " * 20
    page = report(*(saying(f"n{n}", f"Pièce {n}.", *[line] * 8) for n in range(1500)))
    listed(page)
    # Thread time does not grow when other programs share the processor.
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.locator("#search").press("p")
    assert len(listed(page)) == 1500
    metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    assert metrics["ScriptDuration"] < 0.3
    assert search(page, '"piece 1499."') == ["n1499"]
