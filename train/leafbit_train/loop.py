"""The training loop."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.progress import track
from leafbit_train.augment import augment
from leafbit_train.checkpoint import Checkpoint, Epoch
from leafbit_train.inference import normalize
from leafbit_train.layers import fixed
from leafbit_train.optimizers import build_optimizer

WARM_UP_STEPS = 100


@dataclass(frozen=True)
class Examples:
    photos: Tensor  # uint8, NHWC
    classes: Tensor


def epochs(start: Checkpoint, train: Examples, val: Examples) -> Iterator[Checkpoint]:
    """Trains on from `start`, and yields the state after each epoch."""
    recipe, card, history = start.recipe, start.card, list(start.history)
    network = start.network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = build_optimizer(network, recipe)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": start.optimizer})
    peak = optimizer.defaults["lr"]
    # Batches of near-equal size use every photo and leave batch norm no tiny last one.
    steps = max(1, len(train.classes) // recipe.batch_size)
    # Signs and int8 codes are exact in bfloat16, but it pays only where the CPU computes in it.
    half = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    for epoch in range(len(history), recipe.epochs):
        began, total = time.monotonic(), 0.0
        torch.manual_seed(hash((recipe.seed, epoch)))  # A resumed run draws the same numbers.
        batches = torch.randperm(len(train.classes)).tensor_split(steps)
        for step, batch in enumerate(track(batches, f"Epoch {epoch + 1}", steps), epoch * steps):
            for group in optimizer.param_groups:
                group["lr"] = peak * schedule(step, recipe.epochs * steps)
            images = normalize(augment(train.photos[batch]), card)
            with torch.autocast("cpu", enabled=half):
                loss = nn.functional.cross_entropy(
                    network(images), train.classes[batch], label_smoothing=recipe.label_smoothing
                )
            total += loss.item()
            if not math.isfinite(total):
                raise LeafbitError(
                    f"The loss diverged in epoch {epoch + 1}. Train again with a lower `lr`."
                )
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()

        history.append(Epoch(total / steps, _top1(network, val, card), time.monotonic() - began))
        state = optimizer.state_dict()["state"] if len(history) < recipe.epochs else {}
        yield replace(start, history=list(history), weights=network.state_dict(), optimizer=state)


def schedule(step: int, steps: int) -> float:
    """The share of the peak learning rate: a short ramp up, then half a cosine down to zero."""
    ramp = min(1, (step + 1) / min(WARM_UP_STEPS, steps / 10))
    return ramp * (1 + math.cos(math.pi * step / steps)) / 2


@torch.no_grad()
def _top1(network: nn.Module, examples: Examples, card: Card) -> float:
    shipped = fixed(network)
    answers = [shipped(normalize(batch, card)).argmax(1) for batch in examples.photos.split(64)]
    return (torch.cat(answers) == examples.classes).double().mean().item()
