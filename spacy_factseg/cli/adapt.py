"""`factseg adapt`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..loading import DEFAULT_MODEL, load_pipeline
from .app import app, say
from .corpus_options import (
    AnalysisHeading,
    Corpus,
    FactsHeading,
    Headings,
    TextField,
    heading_finder,
)

if TYPE_CHECKING:
    from ..training.adaptation import Outcome, Trial

_FIGURES = {
    "end_within_1": "End within one sentence",
    "both_within_1": "Start and end within one",
    "end_exact": "End exact",
    "role_accuracy": "Roles right",
    "events_kept": "Events kept",
    "outcome_leak": "Outcome in the facts",
    "reasoning_share": "Reasoning in the facts",
}
_FAULTS = ("outcome_leak", "reasoning_share")
# Below this, a change of roles is worth a look.
_ROLES_KEPT = 0.85


@app.command()
def adapt(
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the new model.")],
    model: Annotated[str, typer.Option(help="The pipeline to start from.")] = DEFAULT_MODEL,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the model in the output folder.")
    ] = False,
    facts_heading: FactsHeading = None,
    analysis_heading: AnalysisHeading = None,
    headings: Headings = None,
    text_field: TextField = "text",
) -> None:
    """Teach a pipeline your court, from its headings or from your corrections."""
    from ..corpus.collection import collect
    from ..training import adaptation

    adaptation.check_destination(output, overwrite)
    base = load_pipeline(model)
    collection = collect(
        [corpus], heading_finder(facts_heading, analysis_heading, headings), text_field
    )
    say(collection.describe())
    outcome = adaptation.adapt(base, collection, output, say)
    if outcome.trial:
        _say_trial(outcome.trial, model)
    else:
        say(
            f"\n{len(collection.texts)} decisions are too few to judge whether the new model is "
            f"better on others. That takes {adaptation.FEWEST_TO_JUDGE}."
        )
    before, after = outcome.reproduced
    say(f"The new model reproduces {after} of your {len(collection.texts)}; {model} did {before}.")
    _say_losses(outcome)
    say(f"Saved {output}. Use it with `factseg extract --model` or `spacy.load`.")


def _say_trial(trial: "Trial", base: str) -> None:
    say(f"\nOn the {trial.held_back} decisions held back, with their headings removed:")
    say(f"{'':26}{'before':>8}{'after':>8}")
    for key in (key for key in _FIGURES if key in trial.after):
        say(f"{_FIGURES[key]:26}{trial.before[key]:8.2f}{trial.after[key]:8.2f}")
    if not trial.is_better:
        say(f"On these, the result is no better than {base}.")


def _say_losses(outcome: "Outcome") -> None:
    trial, drift = outcome.trial, outcome.drift
    losses = [
        f"{title.lower()}, from {trial.before[key]:.2f} to {trial.after[key]:.2f}"
        for key, title in _FIGURES.items()
        if trial
        and key in trial.after
        and (trial.after[key] - trial.before[key]) * (1 if key in _FAULTS else -1) >= 0.01
    ]
    before, after = drift.without_facts
    if after > before:
        losses.append(
            f"{after} of {drift.unlabelled} unlabelled decisions have no facts, from {before}"
        )
    if drift.roles_kept is not None:
        say(f"Where you gave no roles, {drift.roles_kept:.0%} of sentences keep theirs.")
        losses += ["many roles changed"] * (drift.roles_kept < _ROLES_KEPT)
    say(f"Worse than before: {'; '.join(losses)}." if losses else "No figure measured got worse.")
