from itertools import pairwise, product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_factseg.errors import FactsegError
from spacy_factseg.models.tagger.crf import build_crf_head

LABELS = "abc"
batches = given(st.lists(st.integers(1, 5), min_size=1, max_size=3), st.integers(0, 999))


def random_batch(lengths, seed, **settings):
    torch.manual_seed(seed)
    head = build_crf_head(**settings)
    head.build(2, LABELS)
    head.transitions.data = 2 * torch.randn(3, 3)
    scores = 3 * torch.randn(len(lengths), max(lengths), 4)
    allowed = torch.rand(len(lengths), max(lengths), 3) < 0.4
    allowed[~allowed.any(dim=2)] = True
    allowed &= (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None])[..., None]
    return head, scores.requires_grad_(), allowed


def every_path(head, scores, length):
    paths = torch.tensor(list(product(range(3), repeat=length)))
    totals = scores[torch.arange(length), paths].sum(dim=1)
    for before, after in pairwise(paths.T):
        totals = totals + head.transitions[before, after]
    return paths, totals.double().log_softmax(dim=0)


@batches
def test_likelihood_and_its_gradient_match_brute_force(lengths, seed):
    head, scores, allowed = random_batch(lengths, seed)
    expected = []
    for i, length in enumerate(lengths):
        paths, log_p = every_path(head, scores[i], length)
        expected.append(log_p[allowed[i, torch.arange(length), paths].all(dim=1)].logsumexp(0))
    expected = torch.stack(expected).float()
    found = head.log_likelihoods(scores, torch.tensor(lengths), allowed).sum(dim=1)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    gradients = [
        torch.autograd.grad(total.sum(), [scores, head.transitions], materialize_grads=True)
        for total in (found, expected)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@batches
def test_best_path_and_marginals_match_brute_force(lengths, seed):
    head, scores, _ = random_batch(lengths, seed)
    joined = torch.cat(
        [rows[:length] for rows, length in zip(scores.detach(), lengths, strict=True)]
    )
    for i, (length, marginals, path) in enumerate(
        zip(lengths, *head.decode(joined, lengths), strict=True)
    ):
        paths, log_p = every_path(head, scores[i], length)
        assert path.tolist() == paths[log_p.argmax()].tolist()
        expected = (torch.eye(3)[paths] * log_p.exp()[:, None, None]).sum(dim=0)
        assert marginals == pytest.approx(expected.detach().numpy(), abs=1e-4)


def test_a_long_confident_document_does_not_overflow():
    head, scores, allowed = random_batch([3000], 0)
    loss = head.loss(20 * scores, torch.tensor([3000]), allowed)
    loss.backward()
    assert loss > 0 and scores.grad.isfinite().all()


@pytest.mark.parametrize("power, ratio", [(0, 1), (0.5, 3), (1, 9)])
def test_a_rare_class_weighs_more(power, ratio):
    head = build_crf_head(class_weights=power)
    head.build(2, LABELS)
    # With the count of 1 that each class starts from, "a" is 9 times as frequent as "b".
    allowed = torch.eye(3, dtype=torch.bool)[[0] * 17 + [1]][None]
    scores = torch.zeros(1, 18, 4, requires_grad=True)
    head.loss(scores, torch.tensor([18]), allowed).backward()
    assert scores.grad[0, 17, 1] / scores.grad[0, 0, 0] == pytest.approx(ratio, rel=1e-4)


def test_shifts_are_learnt_where_both_labels_are_known():
    head = build_crf_head(shift_loss=1.0)
    head.build(2, LABELS)
    allowed = torch.eye(3, dtype=torch.bool)[[0, 0, 1, 1, 2]][None]
    allowed[0, 3] = True
    scores = torch.zeros(1, 5, 4, requires_grad=True)
    head.loss(scores, torch.tensor([5]), allowed).backward()
    assert scores.grad[0, :, -1].sign().tolist() == [0, 1, -1, 0, 0]


def test_negative_weights_are_refused():
    with pytest.raises(FactsegError, match="negative"):
        build_crf_head(class_weights=-1)
