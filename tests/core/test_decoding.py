from itertools import combinations_with_replacement

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy import registry

from spacy_factseg.decoding.account import drop_unsupported_ending, shape_facts
from spacy_factseg.decoding.sections import FACTS_INDEX, purity_cut
from spacy_factseg.labels import ACCOUNT_ROLES, ROLE_COLUMNS

seeds = st.integers(0, 10_000)
lengths = st.lists(st.integers(0, 6), min_size=1, max_size=4)


def documents(seed, lengths):
    rng = np.random.default_rng(seed)
    return [rng.dirichlet([0.4] * 7, size=length) for length in lengths]


@given(seeds, lengths)
def test_the_best_path_beats_every_ordered_path(seed, lengths):
    batch = documents(seed, lengths)
    paths = registry.misc.get("spacy_factseg.BestPathDecoder.v1")()(batch)
    for rows, path in zip(batch, paths, strict=True):
        ordered = combinations_with_replacement(range(7), len(rows))
        best = max(ordered, key=lambda labels: rows[range(len(rows)), list(labels)].prod())
        assert tuple(path) == best


@given(seeds, lengths, st.sampled_from([0.6, 1.0, 1.4]))
def test_purity_keeps_sections_in_order(seed, lengths, gamma):
    paths = registry.misc.get("spacy_factseg.PurityDecoder.v1")(gamma)(documents(seed, lengths))
    assert [len(path) for path in paths] == lengths
    assert all((np.diff(path) >= 0).all() for path in paths)


@pytest.mark.parametrize(
    ("labels", "gamma", "cut"),
    [
        ("1111011100000", 1.0, 8),
        ("1111011100000", 0.6, 5),
        ("1111011100000", 1.4, 11),
        ("111000", 1.0, 4),  # the rule excludes pure prefixes, so it takes one sentence more
        ("1111", 1.4, 4),
        ("000", 1.0, 0),
    ],
)
def test_the_thesis_rule(labels, gamma, cut):
    assert purity_cut(np.array([label == "1" for label in labels]), gamma) == cut


def test_purity_counts_from_the_end_of_the_header():
    rows = np.eye(7)[[0, 0, 1, 2, 2, 2, 2, 3, 3, 3, 4]]
    (path,) = registry.misc.get("spacy_factseg.PurityDecoder.v1")(0.6)([rows])
    assert path.tolist() == [0, 0, 1, 2, 2, 2, 3, 3, 3, 3, 4]


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([1.0, 1.4]))
def test_pulled_back_purity_cuts_a_perfect_tagger_exactly(facts, others, gamma):
    truth = [0] + [2] * facts + [3] * others
    decoder = registry.misc.get("spacy_factseg.PurityDecoder.v1")(gamma, pull_back=True)
    assert decoder([np.eye(7)[truth]])[0].tolist() == truth


@given(seeds, st.integers(1, 12))
def test_roles_keep_the_sections_in_order_and_the_outcome_out_of_the_facts(seed, length):
    rng = np.random.default_rng(seed)
    path, roles = np.sort(rng.integers(0, 7, length)), rng.dirichlet([0.1] * 9, size=length)
    shape_facts(path, roles)
    drop_unsupported_ending(path, roles)
    assert (np.diff(path) >= 0).all()
    held = {ROLE_COLUMNS[i] for i in roles[path == FACTS_INDEX].argmax(axis=1)}
    assert "RULING_PRESENT" not in held
    assert not held or held & set(ACCOUNT_ROLES)


@given(seeds, st.integers(1, 5))
def test_the_ordered_head_matches_brute_force(seed, length):
    torch.manual_seed(seed)
    head = registry.layers.get("spacy_factseg.OrderedHead.v1")([["A"], ["B"], ["C"]], 0.0)
    head.build(4, ["A", "B", "C"])
    scores = torch.randn(2, 5, 6)
    paths = list(combinations_with_replacement(range(3), length))
    weights = torch.stack(
        [
            sum(
                scores[0, t, s] + scores[0, t, 3 + s] * (s not in path[:t])
                for t, s in enumerate(path)
            )
            for path in paths
        ]
    ).softmax(0)
    expected = sum(w * torch.eye(3)[list(path)] for w, path in zip(weights, paths, strict=True))
    marginals = head.probabilities(scores, torch.tensor([length, 5]))
    assert torch.allclose(marginals[0, :length], expected, atol=1e-5)

    allowed = torch.ones(1, length, 3, dtype=torch.bool)
    allowed[0, 0, 1:] = False
    loss = head.loss(scores[:1, :length], torch.tensor([length]), allowed)
    assert loss.item() == pytest.approx((-expected[0, 0].log()).log1p().item(), abs=1e-4)


def ordered_head(**settings):
    head = registry.layers.get("spacy_factseg.OrderedHead.v1")([["A"], ["B"]], 0.0, **settings)
    head.build(4, ["A", "B"])
    return head


def test_a_margin_keeps_the_loss_up_until_the_right_path_leads_by_it():
    allowed = torch.tensor([[[True, False], [False, True]]])
    scores = torch.cat([allowed * 6.0, torch.zeros(1, 2, 2)], dim=2)
    plain, wide = (ordered_head(margin=m).loss(scores, torch.tensor([2]), allowed) for m in (0, 6))
    assert plain < 0.01
    assert wide.item() == pytest.approx(torch.tensor(3.0).log().log1p().item(), abs=1e-4)


def test_temperature_lets_a_clear_opening_prevail_in_long_documents_only():
    scores = torch.zeros(2, 200, 4)
    scores[:, :5, 0] = scores[:, 5:, 1] = 3
    scores[:, 10, 3] = 10  # B opens clearly here, five sentences after its wording began
    lengths = torch.tensor([200, 20])
    paths = [ordered_head(temperature=t).probabilities(scores, lengths).argmax(2) for t in (1, 5)]
    assert [path.argmax(1).tolist() for path in paths] == [[5, 5], [10, 5]]
