import pytest
import timm
import torch
from torch import nn

import made
from leafbit_train.evening import even_out


class Shared(nn.Module):
    """Its convolution feeds a shortcut too, so its size matters."""

    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(3, 3, 1, bias=False), nn.BatchNorm2d(3)

    def forward(self, x):
        x = self.conv(x)
        return self.norm(x) + x


@pytest.mark.parametrize("name", ["test_resnet", "test_efficientnet", "densenet121"])
def test_filters_get_one_length_and_the_function_stays(name):
    torch.manual_seed(0)
    network = nn.Sequential(Shared(), timm.create_model(name, num_classes=3))
    first = next(module for module in network[1].modules() if isinstance(module, nn.Conv2d))
    first.weight.data *= 20
    images = torch.randn(2, 3, 32, 32)
    before = made.settled(network)(images)
    even_out(network, 32, always=True)
    torch.testing.assert_close(network(images), before, atol=1e-3, rtol=1e-3)
    assert first.weight.flatten(1).norm(dim=1).mean().item() == pytest.approx(1)


@pytest.mark.parametrize(("length", "expected"), [(0.2, 1), (1.5, 1.5), (8, 1)])
def test_fine_tuning_leaves_filters_of_the_usual_length(length, expected):
    network = nn.Sequential(nn.Conv2d(3, 4, 1, bias=False), nn.BatchNorm2d(4))
    nn.init.constant_(network[0].weight, length / 3**0.5)
    even_out(network, 32, always=False)
    assert network[0].weight[0].norm().item() == pytest.approx(expected)
