"""A DM step beside pytorch-optimizer's QHM, on the parameters of DenseNet-121."""

from itertools import product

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
    print(f"{cpu_name()}, ms\n")
    heading("Threads", "Weight decay", "DM", "QHM", "Speed-up")
    for threads, decay in product((1, 2), (0, 2e-4)):
        torch.set_num_threads(threads)
        ours = DM(parameters(), lr=1e-3, weight_decay=decay)
        theirs = QHM(parameters(), lr=1e-3, momentum=0.99, nu=0.9, weight_decay=decay)
        dm, qhm = interleaved({"DM": ours.step, "QHM": theirs.step}, 1).values()
        row(threads, decay, dm, qhm, f"{qhm.ms / dm.ms:.1f}x")


if __name__ == "__main__":
    main()
