"""Find the facts in court decisions with spaCy."""
