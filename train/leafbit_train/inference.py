"""Runs a trained network in PyTorch."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.litert import Probabilities
from leafbit.photos import Pixels


def normalize(photos: Tensor, card: Card) -> Tensor:
    """NHWC pixels in [0, 255] as the network's input: NCHW, with channels last in memory."""
    # Whole rows at a time, since an innermost axis of three defeats vector instructions.
    width = photos.shape[2]
    mean, std = (torch.tensor(v * width, device=photos.device) for v in (card.mean, card.std))
    rows = torch.addcmul(-mean / std, photos.flatten(2).float(), 1 / (255 * std))
    return rows.reshape(photos.shape).permute(0, 3, 1, 2)


def answers(shipped: nn.Module, photos: Tensor, card: Card) -> Tensor:
    """In full float32. By default cuDNN keeps ten bits of a weight, and signs amplify rounding."""
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        result: Tensor = shipped(normalize(photos, card)).cpu()
    return result


def predictor(
    shipped: nn.Module, card: Card, threads: int, device: str = "cpu"
) -> Callable[[Pixels], Probabilities]:
    """One photo's probabilities from the network as it ships."""
    if device == "cuda" and not torch.cuda.is_available():
        raise LeafbitError("PyTorch finds no CUDA device. Install a driver and its CUDA build.")
    shipped.to(device)
    torch.set_num_threads(threads)

    @torch.inference_mode()
    def predict(pixels: Pixels) -> Probabilities:
        return answers(shipped, torch.tensor(pixels[None], device=device), card)[0].numpy()

    return predict
