# The public sets' labels, and the role that each stands for. "" leaves a sentence unlabelled.
aila:
  Facts: FACTS
  Argument: ARGUMENT
  Statute: STATUTE
  Precedent: PRECEDENT
  Ruling by Lower Court: RULING_LOWER
  Ratio of the decision: RATIO
  Ruling by Present Court: RULING_PRESENT

marro_uk:
  FAC: FACTS
  ARG: ARGUMENT
  STA: STATUTE
  PRE: PRECEDENT
  RLC: RULING_LOWER
  Ratio: RATIO
  RPC: RULING_PRESENT

build:
  PREAMBLE: ""
  FAC: FACTS
  RLC: RULING_LOWER
  ISSUE: ""
  ARG_PETITIONER: ARGUMENT
  ARG_RESPONDENT: ARGUMENT
  ANALYSIS: RATIO
  STA: STATUTE
  PRE_RELIED: PRECEDENT
  PRE_NOT_RELIED: PRECEDENT
  RATIO: RATIO
  RPC: RULING_PRESENT
  NONE: ""
