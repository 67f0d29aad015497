import pytest

from spacy_factseg.formats import read_decisions


@pytest.fixture
def read(tmp_path):
    """Saves bytes under a name and reads them: gives the decisions and the problems."""

    def save_and_read(name, data, **options):
        path = tmp_path / name
        path.write_bytes(data)
        problems = []
        return list(read_decisions(path, on_problem=problems.append, **options)), problems

    return save_and_read


@pytest.fixture
def text_of(read):
    def only_text(name, data):
        decisions, problems = read(name, data)
        assert not problems
        (decision,) = decisions
        return decision.text

    return only_text


@pytest.fixture
def cause_of(read):
    def only_cause(name, data):
        decisions, (problem,) = read(name, data)
        assert not decisions and not problem.skipped
        assert name in problem.source
        return problem.cause

    return only_cause
