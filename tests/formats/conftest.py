import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from spacy_factseg.formats import read_decisions

reuses_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(scope="session")
def program():
    """The path of a program. Without it the test is skipped, except in CI."""

    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")
        return path

    return find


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
    def only_text(name, data, **options):
        decisions, problems = read(name, data, **options)
        assert not problems
        (decision,) = decisions
        return decision.text

    return only_text


@pytest.fixture
def cause_of(read):
    def only_cause(name, data, **options):
        decisions, (problem,) = read(name, data, **options)
        assert not decisions and not problem.skipped
        assert name in problem.source
        return problem.cause

    return only_cause
