import json

import pytest

HEADER = (
    "TRIBUNAL ADMINISTRATIF DU LOGEMENT\nBureau de Laval\nNo dossier : 612345 31 20220314 G\n\n"
)
FACTS = (
    "[1] La locatrice demande la résiliation du bail et le recouvrement du loyer (1 800 $).\n\n"
    "[2] Les parties sont liées par un bail du 1er juillet 2021 au 30 juin 2022 au loyer mensuel "
    "de 900 $, payable le premier jour de chaque mois.\n\n"
    "[3] La locatrice témoigne que le locataire n'a rien versé depuis le mois de février. Le "
    "locataire explique qu'il a perdu son emploi.\n\n"
)
ANALYSIS = (
    "[4] L'article 1971 C.c.Q. permet au locateur d'obtenir la résiliation du bail si le locataire "
    "est en retard de plus de trois semaines.\n\n"
    "[5] Le Tribunal estime que ce retard est établi et que la résiliation est donc justifiée.\n\n"
)
RULING = (
    "POUR CES MOTIFS, LE TRIBUNAL :\n\n[6] RÉSILIE le bail et ORDONNE l'expulsion du locataire.\n"
)


class Sample:
    """A model-written decision, in parts."""

    header, facts, analysis, ruling = HEADER, FACTS, ANALYSIS, RULING
    text = HEADER + FACTS + ANALYSIS + RULING

    def headed(self, facts="LES FAITS\n", analysis="ANALYSE\n"):
        return HEADER + facts + FACTS + analysis + ANALYSIS + RULING


@pytest.fixture(scope="session")
def sample():
    return Sample()


@pytest.fixture(scope="session")
def starter_texts(root):
    return [path.read_text("utf-8") for path in sorted((root / "assets/starter").glob("*.txt"))]


@pytest.fixture(scope="session")
def factseg():
    from typer.testing import CliRunner

    from spacy_factseg.cli import app

    return lambda *arguments: CliRunner().invoke(
        app, list(map(str, arguments)), catch_exceptions=False
    )


@pytest.fixture(scope="session")
def odd_court(root):
    """Writes decisions whose facts are taken to be their first paragraph: no base knows that."""
    lines = (root / "assets/quebec/dev/writer-d.jsonl").read_text("utf-8").splitlines()
    lines += (root / "assets/quebec/dev/writer-h.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if "[1]" in row["text"] and not row["headings"]]

    def has_long_facts(row):
        ends = [part["end"] for part in row["sections"] if part["label"] == "FACTS"]
        return any("[3]" in row["text"][:end] and "[2]" in row["text"] for end in ends)

    def write(folder, count):
        folder.mkdir()
        for number, row in enumerate(list(filter(has_long_facts, rows))[:count]):
            text = row["text"]
            facts = [{"start": text.index("[1]"), "end": text.index("[2]")}]
            (folder / f"{number}.jsonl").write_text(json.dumps({"text": text, "facts": facts}))
        return folder

    return write
