"""Compare the facts found in a scan with those found in its text."""

from difflib import SequenceMatcher


def ends_alike(doc, record):
    """Whether both have no facts, or end them within two words of each other once aligned."""
    spans = doc.spans["facts"]
    if not spans or not record["facts"]:
        return not spans and not record["facts"]
    end = len(doc.text[: spans[-1].end_char].split())
    scan_end = len(record["text"][: record["facts"][-1]["end"]].split())
    blocks = SequenceMatcher(None, doc.text.split(), record["text"].split()).get_matching_blocks()
    around = [b for b in blocks if b.a <= end][-1:] + [b for b in blocks if b.a > end][:1]
    return any(abs(block.b + end - block.a - scan_end) <= 2 for block in around)
