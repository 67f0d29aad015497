from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real decisions in ../shared")
    return folder


@pytest.fixture(scope="session")
def nlp():
    """The shipped French pipeline. Do not modify it."""
    import spacy

    return spacy.load("fr_factseg")
