import datetime
import json

import pytest

from .sample_files import as_jsonl, as_parquet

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
