"""The training loop."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import update_bn

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.progress import track
from leafbit_train.augment import cut_and_mix
from leafbit_train.checkpoint import Checkpoint, Epoch
from leafbit_train.declining import calibrated
from leafbit_train.examples import Examples, Training
from leafbit_train.grids import fit_grids, fitted, set_grids
from leafbit_train.inference import answers, normalize
from leafbit_train.layers import Sign, fixed
from leafbit_train.optimizers import build_optimizer
from leafbit_train.place import Place
from leafbit_train.recipe import Recipe

WARM_UP_STEPS = 100
GRID_BATCHES = 4
NORM_PHOTOS, NORM_BATCH = 2560, 128
GAIN_BY_LAG = 2.5


class Diverged(LeafbitError):
    """The loss or the answers are no longer finite."""


def epochs(
    start: Checkpoint, train: Training, val: Examples, place: Place, teacher: nn.Module | None
) -> Iterator[Checkpoint]:
    """Trains on from `start`, and yields the state after each epoch. The last is calibrated."""
    state, recipe, card = start, start.recipe, start.card
    network = place.hold(start.network())
    optimizer = build_optimizer(network, recipe)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": start.optimizer})
    peak, student = optimizer.defaults["lr"], place.shared(network)
    quantized_from = recipe.epochs - max(1, round(recipe.quantized_share * recipe.epochs))
    averaged_from = recipe.epochs - round(recipe.averaged_share * recipe.epochs)
    is_binary = any(isinstance(module, Sign) for module in network.modules())

    def images(batch: Tensor) -> Tensor:
        return normalize(train.augmented(batch, place.device), card)

    for epoch in range(len(start.history), recipe.epochs):
        began, sums = time.monotonic(), torch.zeros(2, device=place.device)
        torch.manual_seed(hash((recipe.seed, epoch)))  # A resumed run draws the same numbers.
        order = train.draw(epoch)
        # Batches of near-equal size use every photo and leave batch norm no tiny last one.
        steps = max(1, len(order) // max(recipe.batch_size, 2 * place.processes))
        batches = order.tensor_split(steps)
        if epoch == quantized_from and fitted(network):
            grids = place.gather(fit_grids(network, map(images, batches[:GRID_BATCHES])))[0]
            set_grids(network, grids)
            state = replace(state, grids=grids)
        gains = logit_gains(state.history, train, val)
        torch.manual_seed(hash((recipe.seed, epoch, place.rank)))
        for step, whole in enumerate(track(batches, f"Epoch {epoch + 1}", steps), epoch * steps):
            for group in optimizer.param_groups:
                group["lr"] = peak * group["share"] * schedule(step, steps, recipe)
            batch = whole[place.rank :: place.processes]
            with place.mixed_precision():
                truth = train.classes[batch].to(place.device)
                wanted = nn.functional.one_hot(truth, len(card.labels)).float()
                gain = gains[batch, None].to(place.device)
                inputs, wanted, gain = cut_and_mix(train.cutmix, images(batch), wanted, gain)
                logits = student(inputs) * gain
                taught = teacher(inputs) if teacher else None
                loss = (_losses(logits, wanted, taught, recipe) / gain[:, 0]).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            sums += torch.stack([loss.detach() * len(batch), (logits.argmax(1) == truth).sum()])

        mean_loss, top1 = (torch.stack(place.gather(sums.cpu())).sum(0) / len(order)).tolist()
        if epoch >= averaged_from:
            state = replace(state, mean=_mean(network, state.mean, epoch - averaged_from))
        if epoch + 1 == recipe.epochs and (state.mean or is_binary):
            network.load_state_dict(state.mean, strict=False)
            torch.manual_seed(recipe.seed)
            with place.mixed_precision():
                _measure_norms(network, train.draw(epoch)[:NORM_PHOTOS], images)
        logits = _validate(network, val, card, place)
        if not (math.isfinite(mean_loss) and logits.isfinite().all()):
            raise Diverged(
                f"The loss diverged in epoch {epoch + 1}. Train into a new folder with a lower lr."
            )
        record = Epoch(mean_loss, top1, _top1(logits, val, card), time.monotonic() - began)
        state = replace(state, history=[*state.history, record], weights=network.state_dict())
        if epoch + 1 < recipe.epochs:
            yield replace(state, optimizer=optimizer.state_dict()["state"])
        else:
            yield calibrated(replace(state, optimizer={}, mean={}), logits, val)


def schedule(step: int, steps_an_epoch: int, recipe: Recipe) -> float:
    """The share of the peak learning rate: the papers' steps, or a short ramp and half a cosine."""
    if recipe.step_every:
        return 0.1 ** (step // steps_an_epoch // recipe.step_every)
    steps = steps_an_epoch * recipe.epochs
    ramp = min(1, (step + 1) / min(WARM_UP_STEPS, steps / 10))
    return ramp * (1 + math.cos(math.pi * step / steps)) / 2


def logit_gains(history: list[Epoch], train: Examples, val: Examples) -> Tensor:
    """Each photo's factor on its logits in the loss: larger as its source lags in validation.

    A network learns a few hard field photos by heart, and would then be as sure outdoors as in
    the lab. No one temperature or threshold could suit both. With a gain, small logits will do.
    """
    gains = torch.ones(len(train.classes))
    for last in history[-1:]:
        for source, top1 in zip(val.leaves(), last.val_top1, strict=True):
            gains[train.sources == source] += GAIN_BY_LAG * (max(last.val_top1) - top1)
    return gains


def _losses(logits: Tensor, wanted: Tensor, taught: Tensor | None, recipe: Recipe) -> Tensor:
    surprise = partial(nn.functional.cross_entropy, logits, reduction="none")
    losses = surprise(wanted, label_smoothing=recipe.label_smoothing)
    return losses if taught is None else (losses + surprise(taught)) / 2


def _mean(network: nn.Module, earlier: dict[str, Tensor], count: int) -> dict[str, Tensor]:
    """Of the network's parameters and `count` sets before them, whose mean is `earlier`."""
    now = {name: weight.detach().cpu() for name, weight in network.named_parameters()}
    return {name: x.lerp(earlier.get(name, x), count / (count + 1)) for name, x in now.items()}


def _measure_norms(network: nn.Module, photos: Tensor, images: Callable[[Tensor], Tensor]) -> None:
    """After averaging, or as signs flip to the end, the running statistics are of other weights."""
    update_bn(map(images, photos.tensor_split(max(1, len(photos) // NORM_BATCH))), network)


@torch.no_grad()
def _validate(network: nn.Module, val: Examples, card: Card, place: Place) -> Tensor:
    """The logits of the network as it ships. Each process takes its share of the photos."""
    place.agree(network)
    shipped = fixed(network)[0]
    mine = torch.arange(len(val.classes)).tensor_split(place.processes)[place.rank]
    parts = [
        answers(shipped, val.pixels(batch, place.device), card)
        for batch in mine.split(32)
        if len(batch)
    ]
    return torch.cat([part for parts in place.gather(parts) for part in parts])


def _top1(logits: Tensor, val: Examples, card: Card) -> list[float]:
    right = logits.masked_fill(~torch.tensor(card.is_class), -math.inf).argmax(1) == val.classes
    return [right[photos].double().mean().item() for photos in val.leaves().values()]
