import pytest
import spacy


@pytest.fixture(scope="session")
def english_folder(root):
    return root / "pipelines/en_factseg/en_factseg"


@pytest.fixture(scope="session")
def english(english_folder):
    """The shipped English pipeline. Do not modify it."""
    return spacy.load(english_folder)
