import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import made
from leafbit.card import NOT_A_LEAF
from leafbit_eval.metrics import BINS, among_classes, score


@pytest.mark.parametrize("seed", range(4))
def test_metrics_equal_scikit_learns(seed):
    chance, card = np.random.default_rng(seed), made.card(list("abcdefg"))
    truth = chance.integers(0, 5, 300)  # Two classes have no photos, and one is never the answer.
    logits = chance.normal(0, 2, (300, 7)) + 3 * np.eye(7)[truth] - [0, 0, 0, 0, 0, 0, 99]
    probabilities = (np.exp(logits) / np.exp(logits).sum(1, keepdims=True)).astype(np.float32)
    predicted, confidence = probabilities.argmax(1), probabilities.max(1)
    right, answered = predicted == truth, confidence > 0.6
    ours = score(probabilities, truth, answered, card)

    assert ours.top1 == metrics.accuracy_score(truth, predicted)
    assert ours.top3 == metrics.top_k_accuracy_score(truth, probabilities, k=3, labels=range(7))
    assert ours.macro_f1 == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert ours.top1_answered == metrics.accuracy_score(truth, predicted, sample_weight=answered)
    assert ours.declined == pytest.approx((~answered).mean())
    theirs = metrics.precision_recall_fscore_support(
        truth, predicted, average=None, zero_division=0
    )
    np.testing.assert_allclose(
        [(c.precision, c.recall, c.f1, c.photos) for c in ours.classes], np.transpose(theirs)
    )
    interval = binomtest(int(right.sum()), 300).proportion_ci(method="wilson")
    assert (ours.top1_low, ours.top1_high) == pytest.approx(tuple(interval))
    accuracy, sure = calibration_curve(right, confidence, n_bins=BINS, strategy="uniform")
    counts = np.histogram(confidence, BINS, (0, 1))[0]
    gap = np.average(np.abs(accuracy - sure), weights=counts[counts > 0])
    assert ours.calibration_error == pytest.approx(gap, abs=1e-6)


def test_top1_ignores_the_output_for_not_a_leaf():
    card, probabilities = made.card(["a", "b", NOT_A_LEAF]), np.float32([[0.1, 0.3, 0.6]] * 2)
    assert among_classes(probabilities, np.array([1, 2]), card).argmax(1).tolist() == [1, 2]
