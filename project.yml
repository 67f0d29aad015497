title: "spacy-factseg"
description: >-
  Trains a pipeline that finds the facts in court decisions. `spacy project run all` mines the
  decisions that have headings, trains, evaluates and packages a wheel. docs/training.md has the
  details.

vars:
  # A file or folder of decisions. The default is 30 model-written ones.
  corpus: "assets/starter"
  # More corpora, for training only, separated by commas.
  extra: ""
  # Roles kept apart from their texts. They apply to any decision whose text they match.
  labels: "assets/labels"
  # Your own heading phrases.
  headings: "assets/headings.yml"
  text_field: "text"
  split: "75/10/15"
  # A file in configs/, without ".cfg".
  config: "default"
  # The weights to start from. "none" trains from scratch.
  base: "pipelines/fr_factseg/fr_factseg"
  # Config overrides, such as "workflow.epochs=5".
  overrides: ""
  gpu_id: -1

  # The thesis's systems (docs/thesis.md). A model's name or folder, in CamemBERT's place.
  encoder: ""
  # 2 or 3 enlarges the training text with PLSDA.
  plsda: 1
  # true trains on text with full stops for line breaks, dashes and semicolons.
  normalise: false
  # What `thesis` compares: "all", or names separated by commas.
  systems: "all"
  # The pipeline that `distil` learns from.
  teacher: "training/trf/model-best"

  # The roles workflow (docs/roles.md). The default corpus is 8 model-written judgments.
  roles_corpus: "assets/roles"
  roles_config: "roles_small"
  roles_base: "pipelines/en_factseg/en_factseg"
  # Options of `factseg prepare-roles`, such as "--test DIR --extra DIR".
  roles_options: ""

# Real decisions to try the workflow on: `spacy project assets --extra`, then
# `spacy project run all . --vars.corpus assets/public`. docs/training.md gives their terms.
assets:
  - dest: "assets/public/appeal-legifrance.tar.gz"
    url: "https://codeload.github.com/gmuret/projet_s5/tar.gz/4a25d10dad1f"
    description: "French appeal decisions, as Légifrance XML"
    extra: true
  - dest: "assets/public/appeal-predilex.tar.gz"
    url: "https://codeload.github.com/feiwu77777/Predilex_ENS_challenge/tar.gz/379cf57d216e"
    description: "French appeal decisions on bodily harm, as text"
    extra: true

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  all: [mine, train, evaluate, package]
  thesis: [mine, compare]
  roles: [roles-prepare, roles-train, roles-evaluate, roles-package]

# No step lists outputs, so none is ever skipped with a result from another corpus.
commands:
  - name: mine
    help: "Label the decisions by their headings, and split them"
    script:
      - >-
        python -m spacy_factseg mine "${vars.corpus}" -o corpus --extra "${vars.extra}"
        --headings "${vars.headings}" --text-field "${vars.text_field}" --split ${vars.split}
        --labels "${vars.labels}"

  - name: train
    help: "Train the pipeline"
    script:
      - >-
        python -m spacy_factseg train "configs/${vars.config}.cfg" corpus
        -o "training/${vars.config}" --base "${vars.base}" --gpu-id ${vars.gpu_id}
        --encoder "${vars.encoder}" --plsda ${vars.plsda} --normalise ${vars.normalise}
        ${vars.overrides}

  - name: evaluate
    help: "Score it and its base on the test split, whose headings are removed"
    script:
      - >-
        python -m spacy_factseg evaluate "training/${vars.config}/model-best" corpus/test.spacy
        -o "metrics/${vars.config}.json" --base "${vars.base}" --gpu-id ${vars.gpu_id}

  - name: package
    help: "Build its wheel under packages/"
    script:
      - python -m spacy_factseg package "training/${vars.config}/model-best" -o packages

  - name: compare
    help: "Train and test every system of the thesis"
    script:
      - >-
        python -m spacy_factseg compare configs corpus "${vars.corpus}" -o training/thesis
        --metrics metrics/thesis.json --systems "${vars.systems}" --encoder "${vars.encoder}"
        --normalise ${vars.normalise} --base "${vars.base}" --text-field "${vars.text_field}"
        --gpu-id ${vars.gpu_id} ${vars.overrides}

  - name: distil
    help: "Teach the small pipeline from a transformer, on the decisions that lack labels"
    script:
      - >-
        python -m spacy_factseg teach "${vars.teacher}" corpus "${vars.corpus}" -o corpus/student
        --text-field "${vars.text_field}" --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_factseg train configs/default.cfg corpus/student -o training/student
        --base "${vars.base}" --gpu-id ${vars.gpu_id} ${vars.overrides}
      - >-
        python -m spacy_factseg evaluate training/student/model-best corpus/test.spacy
        -o metrics/student.json --base "${vars.base}"

  - name: roles-prepare
    help: "Split sentences with labels into a roles corpus"
    script:
      - >-
        python -m spacy_factseg prepare-roles "${vars.roles_corpus}" -o corpus/roles
        --gpu-id ${vars.gpu_id} ${vars.roles_options}

  - name: roles-train
    help: "Train the roles pipeline"
    script:
      - >-
        python -m spacy_factseg train "configs/${vars.roles_config}.cfg" corpus/roles
        -o "training/${vars.roles_config}" --base "${vars.roles_base}" --gpu-id ${vars.gpu_id}
        --encoder "${vars.encoder}" ${vars.overrides}

  - name: roles-evaluate
    help: "Score it on the test split, from raw text"
    script:
      - >-
        python -m spacy_factseg evaluate "training/${vars.roles_config}/model-best"
        corpus/roles/test.spacy -o "metrics/${vars.roles_config}.json" --gpu-id ${vars.gpu_id}
        --base "${vars.roles_base}"

  - name: roles-package
    help: "Build its wheel under packages/roles/"
    script:
      - python -m spacy_factseg package "training/${vars.roles_config}/model-best" -o packages/roles
