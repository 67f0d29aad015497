"""The parts of a decision, and the roles of its sentences."""

from typing import NamedTuple

SECTIONS_KEY = "sections"
HEADER = "HEADER"
# What announces the outcome before the account of the case.
OVERVIEW = "OVERVIEW"
FACTS = "FACTS"
ANALYSIS = "ANALYSIS"
RULING = "RULING"
DISSENT = "DISSENT"
ANNEX = "ANNEX"
SECTIONS = (HEADER, OVERVIEW, FACTS, ANALYSIS, RULING, DISSENT, ANNEX)

# Testimony or events recounted after the analysis has begun.
RESUMED = "FACTS_RESUMED"
# Text that is no decision at all.
OTHER = "OTHER"

# Sentence labels by section. Sections never go backwards; the labels of one may alternate.
STAGES = (
    (HEADER, OTHER),
    (OVERVIEW,),
    (FACTS,),
    (ANALYSIS, RESUMED),
    (RULING,),
    (DISSENT,),
    (ANNEX,),
)

ROLES_KEY = "roles"
PROCEDURE, ARGUMENT, RULING_LOWER = "PROCEDURE", "ARGUMENT", "RULING_LOWER"
RATIO, RULING_PRESENT = "RATIO", "RULING_PRESENT"
# The role of a header line, a heading or a signature. It gets no span.
NO_ROLE = "NONE"
# What an account of the case is made of, and what the court says in its own voice.
ACCOUNT_ROLES = (FACTS, PROCEDURE, ARGUMENT, RULING_LOWER)
COURT_ROLES = ("STATUTE", "PRECEDENT", RATIO, RULING_PRESENT)
ROLES = (*ACCOUNT_ROLES, *COURT_ROLES)
# The outputs of a role head, in order.
ROLE_COLUMNS = (*ROLES, NO_ROLE)
# Dutta's seven, to which the labels of public English sets are renamed.
ENGLISH_ROLES = tuple(role for role in ROLES if role != PROCEDURE)

# The `origin` of an invented decision, and the key that marks its Doc.
MODEL_WRITTEN = "model-written"
# The kind of a line that looks like a heading but is no phrase that we know.
UNKNOWN = "unknown"


class Part(NamedTuple):
    """A labelled range of characters."""

    label: str
    start: int
    end: int
