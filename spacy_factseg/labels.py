"""The parts of a decision."""

HEADER = "HEADER"
FACTS = "FACTS"
ANALYSIS = "ANALYSIS"
RULING = "RULING"
ANNEX = "ANNEX"
SECTIONS = (HEADER, FACTS, ANALYSIS, RULING, ANNEX)

# Testimony or events recounted after the analysis has begun.
RESUMED = "FACTS_RESUMED"
# Text that is no decision at all.
OTHER = "OTHER"

# A roles pipeline labels each sentence, in this span group. These labels are only its default.
ROLES_KEY = "roles"
ROLES = (FACTS, "ARGUMENT", "STATUTE", "PRECEDENT", "RULING_LOWER", "RATIO", "RULING_PRESENT")

# Sentence labels by section. Sections never go backwards; the labels of one may alternate.
STAGES = ((HEADER, OTHER), (FACTS,), (ANALYSIS, RESUMED), (RULING,), (ANNEX,))
