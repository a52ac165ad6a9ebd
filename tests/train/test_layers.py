import pytest
import torch
from torch import nn

from leafbit_train.layers import BinaryConvNorm, ConvNorm, fixed
from leafbit_train.networks import NETWORKS, build_network
from leafbit_train.quantizers import Int8, binarize


def test_the_sign_of_zero_is_one():
    assert binarize(torch.tensor([-2, -1e-9, 0, 3])).tolist() == [-1, -1, 1, 1]


def test_the_gradient_of_a_sign_passes_only_near_zero():
    x = torch.tensor([-2, -0.5, 0.5, 2], requires_grad=True)
    binarize(x).sum().backward()
    assert x.grad.tolist() == [0, 1, 1, 0]


def test_int8_rounds_and_saturates():
    x = torch.tensor([-9, 0.3, 0.75, 999], requires_grad=True)
    y = Int8(0.5, -120)(x)
    y.sum().backward()
    assert y.tolist() == [-4, 0.5, 1, 123.5]
    assert x.grad.tolist() == [0, 1, 1, 0]


def test_a_binary_convolution_pads_with_one():
    conv = nn.Conv2d(1, 1, 3, padding=1, bias=False)
    nn.init.constant_(conv.weight, 0.5)
    layer = BinaryConvNorm(conv, nn.Identity())
    assert layer(-torch.ones(1, 1, 1, 1)).item() == (8 - 1) * 0.5


@pytest.mark.parametrize("name", NETWORKS)
def test_the_shipped_network_computes_what_the_trained_one_does(name):
    torch.manual_seed(0)
    network, x = build_network(name, 5), torch.randn(16, 3, 64, 64)
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d | nn.BatchNorm1d):
            module.momentum = None
        if isinstance(module, ConvNorm):
            nn.init.normal_(module.norm.weight)  # Negative gains flip the codes.
        if isinstance(module, nn.Linear):
            nn.init.normal_(module.weight, std=0.1)
    network(x)
    trained, shipped = network.eval()(x), fixed(network)[0](x)
    # Only the biases are rounded anew, but a sign that flips for it disturbs all after it.
    assert (trained - shipped).std() < 0.4 * trained.std()


def test_three_quarters_of_the_multiply_adds_are_binary():
    network, counts = build_network("binary-small", 35).eval(), {True: 0, False: 35 * 256}

    def count(module, _, output):
        counts[isinstance(module, BinaryConvNorm)] += output.numel() * module.conv.weight[0].numel()

    for module in network.modules():
        if isinstance(module, ConvNorm):
            module.register_forward_hook(count)
    network(torch.zeros(1, 3, 96, 96))
    assert counts[True] >= 3 * counts[False]
