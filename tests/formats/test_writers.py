import csv
import datetime
import decimal
import io
import json
import tracemalloc

import pyarrow.parquet
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab

from spacy_factseg.errors import FactsegError
from spacy_factseg.formats import Decision
from spacy_factseg.formats.records import to_record
from spacy_factseg.formats.writers import docbin, shards, spreadsheet, writer_for

BLANK = spacy.blank("xx")


def annotated(text="Entête. Le bail. Donc.", facts=(8, 16), pages=(), score=0.95, **fields):
    doc = BLANK(text)
    spans = [doc.char_span(*facts, "FACTS", alignment_mode="expand")] if facts else []
    doc.spans["facts"] = SpanGroup(doc, attrs={"scores": [score] * len(spans)}, spans=spans)
    doc.spans["sections"] = spans
    return Decision("a", "a.txt", text, fields, list(pages)), doc


def written(suffix, *pairs, **options):
    """Each pair is a batch of its own, as the types and columns of batches may differ."""
    writer, stream = writer_for(suffix), io.BytesIO()
    writer.write((writer.encode([pair]) for pair in pairs), stream, **options)
    return stream.getvalue()


def csv_rows(*pairs, separator=","):
    data = written(".csv", *pairs, separator=separator)
    assert data.startswith(b"\xef\xbb\xbf")
    lines = io.StringIO(data.decode("utf-8-sig"), newline="")
    return list(csv.DictReader(lines, delimiter=separator))


def parquet_rows(*pairs):
    return pyarrow.parquet.read_table(io.BytesIO(written(".parquet", *pairs))).to_pylist()


def test_the_record():
    assert to_record(*annotated(court="TAL")) == {
        "id": "a",
        "source": "a.txt",
        "text": "Entête. Le bail. Donc.",
        "facts": [{"start": 8, "end": 16, "text": "Le bail.", "score": 0.95}],
        "sections": [{"start": 8, "end": 16, "label": "FACTS"}],
        "confidence": 0.95,
        "court": "TAL",
    }


@pytest.mark.parametrize(
    "attrs, count, expected",
    [
        ({"scores": [], "confidence": 0.61234}, 0, 0.6123),
        ({"scores": [0.9, 0.7]}, 2, 0.7),
        ({"scores": []}, 0, None),
        ({}, 1, None),
    ],
)
def test_confidence_is_the_pipelines_or_else_its_least_score(attrs, count, expected):
    decision, doc = annotated()
    doc.spans["facts"] = SpanGroup(doc, attrs=attrs, spans=[doc[n : n + 1] for n in range(count)])
    assert to_record(decision, doc)["confidence"] == expected


def with_roles(**fields):
    """Each word stands for a sentence."""
    roles = {
        "Entête": "FACTS",
        "Bail": "FACTS",
        "Loyer": "FACTS",
        "=Demande": "ARGUMENT",
        "Avis": "FACTS",
        "Donc": "RATIO",
        "Témoin": "FACTS",
        "Réplique": "ARGUMENT",
        "Rejette": "RULING_PRESENT",
        "Condamne": "RULING_PRESENT",
        "Annexe": "FACTS",
    }
    decision, _ = annotated(" ".join(roles), None, **fields)
    doc = Doc(BLANK.vocab, decision.text.split())
    doc.spans["roles"] = [Span(doc, n, n + 1, role) for n, role in enumerate(roles.values())]
    doc.spans["facts"], doc.spans["facts_resumed"] = [doc[1:5]], [doc[6:7]]
    return decision, doc


@pytest.mark.parametrize("rows_of, mark", [(csv_rows, "'"), (parquet_rows, "")])
def test_tables_end_with_the_events_claims_and_ruling(rows_of, mark):
    mine = {"ruling": "rejet", "confidence": "haute", "pipeline": "b"}
    row, _ = rows_of(with_roles(court="TAL", **mine), with_roles(late="x"))
    assert row["events"] == "Bail Loyer\n\nAvis\n\nTémoin"
    assert (row["claims"], row["ruling"]) == (f"{mark}=Demande\n\nRéplique", "Rejette Condamne")
    assert {name: row[f"input_{name}"] for name in mine} == mine
    assert list(row)[-6:] == ["late", "events", "claims", "ruling", "confidence", "pipeline"]


@pytest.mark.parametrize("rows_of, unknown", [(csv_rows, ""), (parquet_rows, None)])
def test_without_roles_the_ruling_is_its_section(rows_of, unknown):
    decision, doc = annotated()
    doc.spans["sections"].append(doc.char_span(17, 22, "RULING"))
    (row,) = rows_of((decision, doc))
    assert (row["events"], row["claims"], row["ruling"]) == (unknown, unknown, "Donc.")


def test_csv_columns_keep_their_places():
    (row,) = csv_rows(annotated(court="TAL"))
    assert ",".join(row).startswith("id,source,facts,score,start,end,pages,facts_resumed,court,")


@pytest.mark.parametrize(
    "starts, pages", [([0], [1]), ([0, 8, 16], [2]), ([0, 10, 17], [1, 2]), ([0, 8, 8], [3])]
)
def test_facts_carry_their_pages(starts, pages):
    assert to_record(*annotated(pages=starts))["facts"][0]["pages"] == pages


def test_clashing_fields_are_renamed():
    record = to_record(*annotated(source="jurica", input_source="x", roles=[1]))
    assert (record["source"], record["input_source"]) == ("a.txt", "x")
    assert (record["input_input_source"], record["input_roles"]) == ("jurica", [1])


def test_json_lines_are_strict_and_one_to_a_line():
    fields = {"n": float("nan"), "day": datetime.date(2020, 1, 2), "big": 10**30}
    (line,) = written(".jsonl", annotated("a\u2028b\x85c", None, **fields)).decode().splitlines()
    record = json.loads(line, parse_constant=pytest.fail)
    assert [record[name] for name in ("text", *fields)] == [
        "a\u2028b\x85c",
        None,
        "2020-01-02",
        10**30,
    ]


@given(st.text("=+-@\t\r\n a1,;\"'", min_size=1), st.sampled_from(",;"))
def test_no_cell_is_a_formula(text, separator):
    (row,) = csv_rows(
        annotated(text + "(x)", (0, len(text) + 3), **{"=n": text + "x"}), separator=separator
    )
    assert row["facts"] in (text + "(x)", f"'{text}(x)")
    assert not any(cell.lstrip()[:1] in tuple("=+-@") for cell in [*row, *row.values()])


def test_long_facts_go_on_in_further_columns():
    text = "bail " * 14_000 + "fin"
    short, long = csv_rows(annotated(), annotated(text, (0, len(text))))
    assert long["facts"] + long["facts (2)"] + long["facts (3)"] == text
    assert max(map(len, long.values())) <= 32_767 and short["facts (2)"] == ""


def test_csv_has_the_columns_of_every_row():
    first, second = csv_rows(annotated(pages=[0, 10]), annotated(facts=None, end="x", n=-2))
    assert (first["score"], first["pages"], first["n"]) == ("0.95", "p. 1, p. 2", "")
    assert (second["facts"], second["end"], second["input_end"], second["n"]) == ("", "", "x", "-2")


@pytest.mark.parametrize("point, expected", [(".", b'"0.95","8"'), (",", b'"0,95";"8"')])
def test_csv_follows_the_regional_settings(monkeypatch, point, expected):
    monkeypatch.setattr(spreadsheet.locale, "localeconv", lambda: {"decimal_point": point})
    assert expected in written(".csv", annotated())


@pytest.mark.parametrize(
    "values, expected",
    [
        ([None, datetime.date(2020, 1, 2)], None),
        ([[], ["a"]], None),
        ([1, 2.5], None),
        ([decimal.Decimal("1.5"), decimal.Decimal("100.25")], None),
        ([{"a": 1}, {"b": 2}], [{"a": 1, "b": None}, {"a": None, "b": 2}]),
        ([1, "un"], ["1", '"un"']),
        ([{}, {}], ["{}", "{}"]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
    ],
)
def test_parquet_keeps_types_or_else_json(values, expected):
    rows = parquet_rows(*(annotated(field=value) for value in values), annotated(facts=None))
    assert [row["field"] for row in rows] == [*(expected or values), None]
    assert rows[0]["facts"][0]["text"] == "Le bail." and rows[2]["facts"] == []


@pytest.mark.parametrize("suffix", shards.SHARD_SUFFIXES)
def test_shards_hold_every_record_in_order(monkeypatch, tmp_path, suffix):
    monkeypatch.setattr(shards, "SHARD_BYTES", 1)
    monkeypatch.setattr("spacy_factseg.formats.writers.parquet._ROW_GROUP_BYTES", 1)
    chunks = (writer_for(suffix).encode([annotated(n=n)]) for n in (None, 1, 2))
    shards.write_shards(chunks, tmp_path, suffix)
    files = sorted(tmp_path.iterdir())
    assert len(files) == 3
    if suffix == ".parquet":
        assert pyarrow.parquet.read_table(tmp_path)["n"].to_pylist() == [None, 1, 2]
    else:
        assert [json.loads(file.read_bytes())["n"] for file in files] == [None, 1, 2]


def test_docbin_keeps_spans_scores_and_fields():
    data = written(".spacy", annotated(), annotated(facts=None, source="x", big=[10**30]))
    first, second = DocBin().from_bytes(data).get_docs(BLANK.vocab)
    assert first.spans["facts"][0].text == "Le bail."
    assert first.spans["facts"].attrs["scores"] == [0.95]
    assert (second.user_data["source"], second.user_data["input_source"]) == ("a.txt", "x")


def test_docbin_keeps_what_other_components_set():
    tagged = annotated()
    tagged[1][0].tag_ = "NOUN"
    docs = DocBin().from_bytes(written(".spacy", annotated(), tagged, annotated()))
    found = [(doc[0].tag_, len(doc.spans["facts"])) for doc in docs.get_docs(BLANK.vocab)]
    assert found == [("", 1), ("NOUN", 1), ("", 1)]


@pytest.mark.parametrize("is_parsed", [False, True])
def test_docbin_is_what_spacy_would_write(monkeypatch, is_parsed):
    monkeypatch.setattr(docbin, "_REMEMBERED_STRINGS", 2)
    pairs = [annotated(), with_roles(), annotated(facts=None), annotated("Sans rien", None)]
    docs = [doc for _, doc in pairs]
    docs[1].spans["twin"] = docs[1].spans["roles"]
    docs[1].spans["linked"] = [Span(docs[1], 0, 2, "LOI", kb_id="Q1", span_id="premier")]
    docs[2].cats["bail"], docs[2][2].is_sent_start = 0.5, True
    docs[3].spans.clear()
    if is_parsed:
        docs[1][1].head, docs[1][1].dep_, docs[1][1].lemma_ = docs[1][0], "obj", "louer"
    ours = DocBin().from_bytes(written(".spacy", *pairs))
    expected = DocBin(ours.attrs, docs=docs)
    assert ours.span_groups == expected.span_groups and ours.flags == expected.flags
    found, wanted = ([doc.to_json() for doc in d.get_docs(Vocab())] for d in (ours, expected))
    assert found == wanted


def test_docbin_is_written_in_constant_memory(tmp_path):
    chunk = docbin.encode([annotated("Le bail. " * 1000)])
    with (tmp_path / "out.spacy").open("wb") as stream:
        tracemalloc.start()
        docbin.write([chunk] * 300, stream)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 300 * chunk.tokens.nbytes / 4
    assert len(DocBin().from_disk(tmp_path / "out.spacy")) == 300


def test_a_docbin_too_large_to_open_is_refused(monkeypatch):
    monkeypatch.setattr(docbin, "MAX_COLUMN_BYTES", 150)
    with pytest.raises(FactsegError, match="no room for 2 "):
        written(".spacy", annotated(), annotated())


def test_readable_text_says_when_no_facts_is_unsure():
    decision, doc = annotated(facts=None)
    doc.spans["facts"].attrs["confidence"] = 0.62
    assert written(".txt", (decision, doc)).endswith(b"No facts found.\n[score 0.62, unsure]\n\n")


def test_readable_text():
    pairs = annotated(pages=[0, 10], score=0.899), annotated("\x1b[2J <script>", (0, 13))
    assert written(".txt", *pairs, annotated(facts=None)).decode() == (
        "== a.txt\n[Facts, pages 1-2, score 0.89, unsure]\nLe bail.\n\n"
        "== a.txt\n[Facts, score 0.95]\n\ufffd[2J <script>\n\n"
        "== a.txt\nNo facts found.\n\n"
    )
