"""The history of one run or of several, as a table and as a picture."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from leafbit_train.checkpoint import Epoch

type History = Sequence[Epoch]


def log(history: History) -> bytes:
    validation = (f"val_top1_{number}" for number, _ in enumerate(history[0].val_top1, 1))
    lines = [",".join(["epoch", "loss", "train_top1", *validation, "seconds"])]
    for number, epoch in enumerate(history, 1):
        values = number, epoch.loss, epoch.train_top1, *epoch.val_top1, epoch.seconds
        lines.append(",".join(f"{value:.6g}" for value in values))
    return "\n".join([*lines, ""]).encode()


def curves(runs: Mapping[str, History]) -> bytes:
    figure = Figure((12, 3.6), layout="constrained")
    top1, loss, validation = figure.subplots(1, 3)
    for name, history in runs.items():
        epochs = range(1, len(history) + 1)
        (line,) = top1.plot(epochs, [epoch.train_top1 for epoch in history], ".-", label=name)
        loss.plot(epochs, [epoch.loss for epoch in history], ".-")
        validation.plot(epochs, [e.val_top1 for e in history], ".-", color=line.get_color())
    titles = "Training top-1", "Training loss", "Validation top-1, a line a source"
    for axes, title in zip(figure.axes, titles, strict=True):
        axes.set(title=title, xlabel="Epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
