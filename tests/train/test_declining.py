import torch

from leafbit_train.declining import lowest_safe

NONE = torch.zeros(0)


def source(*groups):
    """Each group is a confidence, and how many answers at it are right and wrong."""
    pairs = [(sure, n < right) for sure, right, wrong in groups for n in range(right + wrong)]
    return tuple(map(torch.tensor, zip(*pairs, strict=True)))


LAB = source((0.905, 99, 1))


def test_an_accurate_model_answers_from_one_half():
    assert lowest_safe([LAB], NONE, 0.9) == 0.5


def test_the_hardest_source_sets_the_threshold():
    field = source((0.555, 5, 5), (0.705, 8, 2), (0.855, 20, 0))
    assert lowest_safe([LAB, field], NONE, 0.9) == 0.56


def test_a_source_that_never_gets_there_does_not_silence_the_model():
    field = source((0.3, 20, 50), (0.605, 10, 15), (0.955, 3, 2))
    assert lowest_safe([LAB, field], NONE, 0.9) == 0.9


def test_a_few_lucky_answers_of_such_a_source_do_not_lower_the_threshold():
    field = source((0.3, 50, 100), (0.615, 2, 5), (0.705, 5, 0), (0.988, 0, 1))
    lab = source((0.705, 2, 0), (0.955, 98, 0))
    assert lowest_safe([lab, field], NONE, 0.85) == 0.85
    assert lowest_safe([lab, field], NONE, 1) == 0.99


def test_answers_to_other_things_raise_the_threshold():
    assert lowest_safe([LAB], torch.tensor([0.1, 0.1, 0.755]), 0.9) == 0.76
