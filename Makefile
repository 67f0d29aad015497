PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The decisions that the shipped model is trained on. See pipelines/fr_factseg/README.md.
CORPUS ?= ../shared/corpus/fr
SHIPPED = pipelines/fr_factseg/fr_factseg
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: demo test lint model

demo: $(VENV)/.installed
	$(BIN)/factseg extract assets/sample.txt

test: $(VENV)/.dev
	$(BIN)/python -m pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy spacy_factseg

model: $(VENV)/.installed
	$(BIN)/python -m spacy project run all . --vars.corpus "$(CORPUS)" --vars.base none \
		--vars.split 94/5/1 \
		--vars.extra assets/quebec/train,assets/canada,assets/starter,assets/europe.jsonl,assets/not-decisions
	cd training/default/model-last && cp -R config.cfg factseg_* tokenizer vocab $(abspath $(SHIPPED))
	$(BIN)/python -c "import srsly; cfg = '$(SHIPPED)/factseg_tagger/cfg'; \
		srsly.write_json(cfg, srsly.read_json(cfg) | {'license': 'CC BY-SA 4.0'})"

# For PyTorch's CPU build on Linux, set TORCH_INDEX as the README shows.
$(VENV)/.installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet torch==2.13.0 $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(BIN)/pip install --quiet -e . -e pipelines/fr_factseg
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install --quiet -e ".[all,dev]" -e pipelines/en_factseg
	touch $@
