"""A DM step beside pytorch-optimizer's QHM, on the parameters of DenseNet-121."""

import timm
import torch
from pytorch_optimizer import QHM

from benchmarks.timing import heading, interleaved, row
from leafbit.machine import cpu_name
from leafbit_train import DM


def parameters() -> list[torch.nn.Parameter]:
    result = list(timm.create_model("densenet121").parameters())
    for parameter in result:
        parameter.grad = torch.randn_like(parameter)
    return result


def main() -> None:
    torch.set_num_threads(1)
    print(f"{cpu_name()}, one thread, ms\n")
    heading("Weight decay", "DM", "QHM")
    for decay in (0, 2e-4):
        ours = DM(parameters(), lr=1e-3, weight_decay=decay)
        theirs = QHM(parameters(), lr=1e-3, momentum=0.99, nu=0.9, weight_decay=decay)
        row(decay, *interleaved({"DM": ours.step, "QHM": theirs.step}).values())


if __name__ == "__main__":
    main()
