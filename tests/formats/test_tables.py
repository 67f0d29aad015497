import datetime
import json

import pytest

from .sample_files import FACTS, TEXT, as_csv, as_jsonl, as_parquet, paragraphs

ROWS = 'a,"Un, deux;\n""trois""",2020\nb,Quatre,2021\n'
CLEAN = "id,text,year\n" + ROWS


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        'id;text;year\r\na;"Un, deux;\n""trois""";2020\r\nb;Quatre;2021',
        'id\ttext\tyear\ra\t"Un, deux;\n""trois"""\t2020\rb\tQuatre\t2021\r',
        'id, text, year\na, "Un, deux;\n""trois""", 2020\nb, Quatre, 2021\n',
        "ID ,Text ,year \n" + ROWS,
        "sep=,\n" + CLEAN,
        "Décisions de 2020\n\n" + CLEAN + ",,\n  \n\n",
        'id,text,year,\na,"Un, deux;\n""trois""",2020,\n,,,\nb,Quatre,2021,\n',
    ],
)
def test_csv_as_people_save_it(read, saved):
    decisions, problems = read("a.csv", saved.encode())
    assert not problems
    assert [(d.id, d.text, d.fields) for d in decisions] == [
        ("a", 'Un, deux;\n"trois"', {"year": "2020"}),
        ("b", "Quatre", {"year": "2021"}),
    ]


def test_a_single_column_keeps_its_commas(text_of):
    assert text_of("a.csv", b"text\nUn, deux; trois\n") == "Un, deux; trois"


def test_columns_with_one_name_or_none_are_kept(read):
    (decision,), _ = read("a.csv", b",text,note,note\n0,Bail,x,y\n")
    assert decision.fields == {"column_1": "0", "note": "x", "note_4": "y"}


@pytest.mark.parametrize(
    "name, bad, cause",
    [
        ("a.csv", b"c,Un, deux,2020\n", "line 5: 4 cells under 3"),
        ("a.csv", b"c,Un\n", "line 5: 2 cells under 3"),
        ("a.csv", b"c,,2020\n", "line 5: empty"),
        ("a.jsonl", b'{"text": "Un\n', "line 3: not valid JSON"),
        ("a.jsonl", b'{"text": "\\ud800"}\n', "line 3: not valid JSON"),
        ("a.jsonl", b"[" * 100_000 + b"\n", "line 3: not valid JSON"),
        ("a.jsonl", b'{"text": null}\n', "line 3: empty"),
        ("a.jsonl", b'{"text": 3}\n', "line 3: the field 'text' holds int"),
        ("a.jsonl", b'{"body": "Un"}\n', "line 3: no field 'text'"),
        ("a.jsonl", b'"Un"\n', "line 3: not an object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_costs_only_itself(read, name, bad, cause):
    good = as_jsonl([{"text": "Bail"}])
    before, after = (CLEAN.encode(), b"d,Bail,2022\n") if name == "a.csv" else (good * 2, good)
    decisions, (problem,) = read(name, before + bad + after)
    assert len(decisions) == 3 and problem.cause.startswith(cause)


def test_an_unclosed_quote_is_reported(read):
    decisions, (problem,) = read("a.csv", (CLEAN + 'c,"Un,2020\nd,Deux,2021\n').encode())
    assert len(decisions) == 2 and problem.cause.startswith("line 5: a quote")


@pytest.mark.parametrize(
    "name, data",
    [
        ("a.csv", b"texte;id\nBail;1\nLoyer;2\n"),
        ("a.jsonl", as_jsonl([{"texte": "Bail", "id": 1}, {"texte": "Loyer", "id": 2}])),
        ("a.parquet", as_parquet([{"texte": "Bail", "id": 1}, {"texte": "Loyer", "id": 2}])),
    ],
    ids=["csv", "jsonl", "parquet"],
)
def test_another_text_field(read, cause_of, name, data):
    assert "--text-field (found: 'texte', 'id')" in cause_of(name, data)
    decisions, _ = read(name, data, text_field="texte")
    assert [(d.id, d.text, d.fields) for d in decisions] == [("1", "Bail", {}), ("2", "Loyer", {})]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("layout", ["lines", "list", "page", "indented page", "pages"])
def test_json_layouts(read, name, layout):
    rows = [{"id": "a", "text": "Bail", "zones": {"x": [1]}}, {"id": "b", "text": "Loyer"}]
    data = {
        "lines": as_jsonl(rows),
        "list": json.dumps(rows).encode(),
        "page": json.dumps({"total": 2, "results": rows}).encode(),
        "indented page": json.dumps({"total": 2, "results": rows}, indent=2).encode(),
        "pages": as_jsonl([{"results": [row]} for row in rows]),
    }[layout]
    decisions, problems = read(name, data)
    assert not problems
    assert [{"id": d.id, "text": d.text, **d.fields} for d in decisions] == rows


def test_rows_without_an_id_are_numbered_and_keep_their_values(read):
    fields = {"date": datetime.date(2020, 1, 2), "facts": [1, 2]}
    decisions, _ = read("tal.parquet", as_parquet([{"text": "Bail", **fields}] * 2))
    assert [(d.id, d.fields) for d in decisions] == [("tal:1", fields), ("tal:2", fields)]


@pytest.mark.parametrize(
    "name, data",
    [
        ("a.json", b'{"total": 0, "results": []}'),
        ("a.json", b"[]"),
        ("a.jsonl", b'{"results": []}\n{"results": []}\n'),
        ("a.csv", b"id,text\n"),
    ],
)
def test_a_table_without_rows_is_no_failure(read, name, data):
    assert read(name, data) == ([], [])


NESTED = [{"decision": {"id": name, "text": "Bail", "court": "TAL"}} for name in "ab"]


@pytest.mark.parametrize(
    "name, data",
    [
        ("a.json", json.dumps(NESTED).encode()),
        ("a.json", json.dumps({"decision": [row["decision"] for row in NESTED]}).encode()),
        ("a.jsonl", as_jsonl(NESTED)),
        ("a.parquet", as_parquet(NESTED)),
    ],
    ids=["list", "inner list", "jsonl", "parquet"],
)
def test_a_nested_text_field(read, cause_of, name, data):
    assert "'decision.text'" in cause_of(name, data)
    decisions, _ = read(name, data, text_field="decision.text")
    assert [(d.id, d.text) for d in decisions] == [("a", "Bail"), ("b", "Bail")]
    assert decisions[0].fields == {"decision": {"court": "TAL"}}


@pytest.mark.parametrize(
    "written, shown",
    [
        ("Un<br/>deux &amp; <b>trois</b>", "Un\ndeux & trois"),
        ("<P class=a>M. <PERSONNE1>\nloue<p>1 < 2", "M. <PERSONNE1> loue\n\n1 < 2"),
        ("Un<br>deux\ntrois", "Un\ndeux\ntrois"),
        ("M. <anonymisé> &amp; <b>", None),
        (TEXT + "\nLa page contient la balise <p>.", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_markup_in_a_field(text_of, written, shown):
    assert text_of("a.jsonl", as_jsonl([{"text": written}])) == (shown or written)


def test_markup_leaves_given_offsets_right(text_of):
    row = {"text": "<p>Un</p><p>L&#39;autre</p>", "facts": [{"start": 12, "end": 23}]}
    text = text_of("a.jsonl", as_jsonl([row]))
    assert len(text) == len(row["text"]) and text[12:23].split() == ["L'", "autre"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8", "cp1252"])
@pytest.mark.parametrize("separator", "\t;")
def test_a_table_saved_as_txt(read, cause_of, encoding, separator):
    def saved(column):
        rows = [{"id": name, column: TEXT} for name in "ab"]
        return as_csv(rows, separator).decode().encode(encoding)

    decisions, _ = read("a.txt", saved("text"))
    assert [(d.id, d.text) for d in decisions] == [("a", TEXT), ("b", TEXT)]
    assert "--text-field" in cause_of("a.txt", saved("contenu"))


@pytest.mark.parametrize(
    "text",
    ["Text\nLe bail.", "Roy, Gagnon\n" + TEXT, "\n".join(f.replace(" ", "\t", 1) for f in FACTS)],
    ids=["one word", "a comma", "numbers and tabs"],
)
def test_a_text_is_not_taken_for_a_table(text_of, text):
    assert paragraphs(text_of("a.txt", text.encode())) == paragraphs(text)
