"""Records to make reports from."""

import json
import zlib
from pathlib import Path

SENTENCES = [
    ("HEADER", "TRIBUNAL 𝔄𝔇𝔐𝔦𝔫𝔦𝔰𝔱𝔯𝔞𝔱𝔦𝔣 DU LOGEMENT"),
    ("HEADER", "DÉCISION"),
    ("FACTS", "[1] Le locateur écrit « payez 😀😀 »."),
    ("FACTS", "[2] Le bail dit </script><!-- <script>alert(1)</script> <img src=x>."),
    ("FACTS", "[3] Le loyer e\u0301tait de\u2028900 $."),
    ("ANALYSIS", "[4] La locataire doit 1 800 $ 👩‍⚖️."),
    ("ANALYSIS", "[5] Le retard dépasse trois semaines."),
    ("ANALYSIS", "[6] La résiliation est donc justifiée."),
    ("RULING", "POUR CES MOTIFS, LE TRIBUNAL :"),
    ("RULING", "[7] RÉSILIE le bail."),
]
LINES = [line for _, line in SENTENCES]
LETTER = ["Madame,", "Merci.", "Adieu."]
ROLES = [
    None,
    None,
    "FACTS",
    "ARGUMENT",
    "FACTS",
    "FACTS",
    "RATIO",
    "RATIO",
    None,
    "RULING_PRESENT",
]
# What the page of version 0.2 stored and downloaded. In `record()`, the facts were set to [2]-[4]
# and an annex to [7]; `letter()` was confirmed.
FORMER = json.loads(Path(__file__).with_name("version-0.2.json").read_text(encoding="utf-8"))


def record(name="a", score=0.5, sentences=SENTENCES, **fields):
    """Each name has its own text: a correction follows the text."""
    text, offsets, sections = "\r\n ", [], {}
    for label, line in sentences:
        start, text = len(text), text + line
        offsets.append([start, len(text), 0.9 if label == "FACTS" else 0.1])
        if label:
            sections.setdefault(label, {"label": label, "start": start})["end"] = len(text)
        text += "\r\n\r\n"
    text += "".join(" \t"[int(bit)] for bit in f"{zlib.crc32(name.encode()):b}")
    section = sections.get("FACTS")
    facts = [{"start": section["start"], "end": section["end"], "score": score}] if section else []
    spans = {"facts": facts, "sections": [*sections.values()], "sentences": offsets}
    return {"id": name, "source": f"{name}.txt", "text": text, **spans, **fields}


def letter():
    return record("letter", sentences=[(None, line) for line in LETTER])


def with_roles(name="a"):
    made = record(name)
    spans = [{"start": start, "end": end} for start, end, _ in made["sentences"]]
    roles = [span | {"label": role} for span, role in zip(spans, ROLES, strict=True) if role]
    return made | {"roles": roles, "facts_resumed": [spans[5]]}


def long(name="long", score=0.5, needle="Une aiguille."):
    """Its facts, and the needle in its analysis, are screens away from each other and the top."""
    filler = "Cette phrase tient la place de bien d'autres, sur toute la largeur de la page."
    header, analysis = ([(label, filler)] * 60 for label in ("HEADER", "ANALYSIS"))
    analysis += [("ANALYSIS", needle), *analysis]
    return record(name, score, [*header, *SENTENCES[2:5], *analysis, *SENTENCES[8:]])
