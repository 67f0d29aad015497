import gzip

import pytest

from .sample_files import as_jsonl, as_parquet, as_tar, as_zip

PACKERS = {"zip": as_zip, "tar": as_tar, "tgz": lambda members: gzip.compress(as_tar(members))}


@pytest.mark.parametrize("suffix", PACKERS)
def test_members_are_read_like_files(read, tmp_path, suffix):
    members = {
        "x/broken.pdf": b"%PDF-1.4",
        "x/é.txt": b"Un",
        "README.txt": b"Lisez",
        "__MACOSX/x/._a.txt": b"\0",
        "inner.zip": as_zip({"t.parquet": as_parquet([{"text": "Deux"}])}),
        "rows.jsonl.gz": gzip.compress(as_jsonl([{"text": "Trois"}])),
    }
    decisions, problems = read(f"a.{suffix}", PACKERS[suffix](members))
    archive = tmp_path / f"a.{suffix}"
    assert [(d.source, d.text) for d in decisions] == [
        (f"{archive}/x/é.txt", "Un"),
        (f"{archive}/inner.zip/t.parquet", "Deux"),
        (f"{archive}/rows.jsonl.gz", "Trois"),
    ]
    assert [problem.skipped for problem in problems] == [False, True, True]


def test_paths_and_links_reach_nothing_outside(read, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    members = {"../out.txt": b"Un", str(secret): b"Deux", "link.txt": str(secret)}
    decisions, (problem,) = read("a.tar", as_tar(members))
    assert [d.text for d in decisions] == ["Un", "Deux"] and "link" in problem.cause
    assert secret.read_text() == "secret" and not (tmp_path.parent / "out.txt").exists()


def test_the_nesting_limit(text_of, cause_of):
    name, data = "a.txt", b"Un"
    for _ in range(5):
        name, data = "a.tar.gz", gzip.compress(as_tar({name: data}))
    assert text_of(name, data) == "Un"
    assert "nested more than 5" in cause_of("a.zip", as_zip({name: data}))


@pytest.mark.parametrize("name", ["a.zip", "a.tgz", "nested.zip", "a.jsonl.gz"])
def test_the_expansion_limit(monkeypatch, cause_of, name):
    monkeypatch.setattr("spacy_factseg.formats.limits.FREE_EXPANSION_BYTES", 100_000)
    blanks = b" " * 8_000_000
    data = {
        "a.zip": lambda: as_zip({"a.txt": blanks}),
        "a.tgz": lambda: PACKERS["tgz"]({"a.txt": blanks, "b.txt": blanks}),
        "nested.zip": lambda: as_zip({"a.txt.gz": gzip.compress(blanks)}),
        "a.jsonl.gz": lambda: gzip.compress(blanks),
    }[name]()
    assert "expands" in cause_of(name, data)


@pytest.mark.parametrize("length", [1024, 1100, 1535, 1536, 2048])
def test_a_tar_cut_between_members_is_not_taken_for_whole(read, length):
    decisions, problems = read("a.tar", as_tar({"a.txt": b"Un", "b.txt": b"Deux"})[:length])
    assert decisions and "broken" in problems[-1].cause


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_zip_names_without_the_utf8_flag(read, encoding):
    name = "ARRÊT décidé.txt".encode(encoding)
    placeholder = "x" * len(name)
    data = as_zip({placeholder: b"Un"}).replace(placeholder.encode(), name)
    (decision,), _ = read("a.zip", data)
    assert decision.id == "ARRÊT décidé"


def test_rows_before_the_damage_are_kept(read):
    data = gzip.compress(as_jsonl([{"text": f"Bail {number}"} for number in range(5000)]))
    decisions, problems = read("a.jsonl.gz", data[: len(data) // 2])
    assert len(decisions) > 2000 and "broken file" in problems[-1].cause


def test_an_encrypted_zip(cause_of):
    data = bytearray(as_zip({"a.txt": b"Un"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "encrypted" in cause_of("a.zip", bytes(data))
