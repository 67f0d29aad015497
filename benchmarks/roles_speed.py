"""Times en_factseg against variant 1 on the raw AILA test documents, and scores it.

    python benchmarks/roles_speed.py [--encoder NAME]

Both run on one CPU thread, on text that they have not met. Variant 1 is not trained first, since
its weights do not change its speed. The figures join the others in results/roles.json.
"""

import argparse
import time
from pathlib import Path

import spacy
import torch
from roles import RESULTS, ROOT, figures, record
from spacy.util import load_config, load_model_from_config

from spacy_factseg.corpus.collection import collect_roles
from spacy_factseg.corpus.reader import to_example
from spacy_factseg.evaluation.roles import count_confusion
from spacy_factseg.labels import ENGLISH_ROLES
from spacy_factseg.training.fitting import fit_on
from spacy_factseg.training.variants import overridden


def variant_1(encoder: str):
    settings = {"workflow.encoder": encoder, "components.factseg_embedder.model.epochs": 0}
    config = overridden(load_config(ROOT / "configs/roles_v1.cfg"), settings)
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.get_pipe("factseg_embedder").initialize(list)
    nlp.get_pipe("factseg_tagger").initialize(list, nlp=nlp, labels=list(ENGLISH_ROLES))
    fit_on(nlp, [])
    return nlp


def words_per_second(nlp, warm_up: str, texts: list[str]) -> float:
    nlp(warm_up)
    started = time.process_time()
    list(nlp.pipe(texts))
    return sum(len(text.split()) for text in texts) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/roles")
    parser.add_argument("--encoder", default="nlpaueb/legal-bert-base-uncased")
    options = parser.parse_args()
    torch.set_num_threads(1)
    test = collect_roles(options.data / "aila2021-test.tar.xz")
    timed = collect_roles(ROOT / "assets/roles")[0].text, [text.text for text in test]

    nlp = spacy.load(ROOT / "pipelines/en_factseg/en_factseg")
    small = words_per_second(nlp, *timed)
    large = words_per_second(variant_1(options.encoder), *timed)
    examples = [to_example(nlp, text) for text in test]
    for example in examples:
        nlp(example.predicted)
    result = {
        "sentences": "found in raw text",
        "aila_test": figures([count_confusion(examples)]),
        "speed": {
            "words_per_second": round(small),
            "variant_1_words_per_second": round(large),
            "variant_1_encoder": options.encoder,
            "ratio": round(small / large),
        },
    }
    record(RESULTS, "en_factseg", result)
    print(result)


if __name__ == "__main__":
    main()
