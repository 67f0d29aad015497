"""The report as a file, and displaCy. The other modules try the page at work."""

import io
import json
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_factseg.formats.report import write_report

MARKUP = ["</script>", "<!--", "<script>", "$script", "$decisions\n", "\r\n", "\ud83d", "😀", "\0"]
texts = st.lists(st.sampled_from(MARKUP) | st.text(max_size=5)).map("".join)


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.decisions, self.in_decision = [], [], False
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.in_decision = ("class", "decision") in attributes

    def handle_data(self, data):
        if self.in_decision:
            self.decisions.append(json.loads(data))
        self.in_decision = False


def record(text):
    spans = {"facts": [], "sections": [], "sentences": []}
    return dict.fromkeys(("id", "source", "text", "note"), text) | spans


def written(*records):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    write_report(records, stream)
    stream.seek(0)
    return Page(stream.read())


@given(texts)
def test_any_text_is_kept_whole_and_adds_no_element(tail):
    page = written(record("A" + tail))
    assert page.tags == written(record("A")).tags
    assert page.decisions[0]["text"] == "A" + tail


def test_each_record_is_written_before_the_next_is_read():
    stream = io.StringIO()

    def records():
        yield record("the first decision")
        assert "the first decision" in stream.getvalue()
        yield record("the second decision")

    write_report(records(), stream)
    assert len(Page(stream.getvalue()).decisions) == 2


@pytest.mark.parametrize("key", ["sections", "facts"])
def test_displacy_shows_our_spans_and_escapes_the_text(nlp, root, key):
    from spacy import displacy

    text = (root / "assets/starter/01-qctal.txt").read_text(encoding="utf-8")
    doc = nlp(text.replace("[2]", "[2] <script>x</script><iframe>"))
    assert "<script>" in doc.spans["facts"][0].text
    markup = displacy.render(doc, style="span", options={"spans_key": key}, jupyter=False)
    assert "FACTS" in markup and "&lt;" in markup
    assert set(Page(markup).tags) == {"div", "span"}
