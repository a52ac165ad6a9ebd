"""The one photo reader, for training, calibration, evaluation and prediction."""

import io
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.machine import cores

type Pixels = NDArray[np.uint8]
type Photo = str | os.PathLike[str] | Image.Image | Pixels

MAX_PIXELS = 210_000_000  # A "200-megapixel" camera gives a few more than that.

_READ_AHEAD = 64

register_heif_opener()
# Pillow's own limit would refuse those cameras. A program that has set another one keeps it.
if Image.MAX_IMAGE_PIXELS == 2**30 // 12:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS


def read_photo(photo: Photo, card: Card) -> Pixels:
    """`photo` upright, in sRGB and resized by the card's rule, as uint8 [height, width, 3]."""
    if isinstance(photo, np.ndarray):
        if photo.dtype != np.uint8 or photo.shape[2:] != (3,) or not photo.size:
            raise LeafbitError(
                f"An array must be uint8 RGB, [height, width, 3], not {photo.dtype} {photo.shape}."
            )
        fits = photo.shape[:2] == (card.height, card.width)
        return photo if fits else _fit(Image.fromarray(photo), card)
    if isinstance(photo, Image.Image):
        return _fit(ImageOps.exif_transpose(photo), card)
    try:
        with Image.open(photo) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            # A JPEG decodes far faster at 1/2, 1/4 or 1/8 scale. Twice the model's size leaves
            # the last step to the same filter that every other photo gets.
            side = 2 * max(card.height, card.width)
            image.draft("RGB", (side, side))
            ImageOps.exif_transpose(image, in_place=True)
            return _fit(image, card)
    except UnidentifiedImageError as error:
        raise LeafbitError(f"{photo} is not a photo. Replace or remove it.") from error
    except Image.DecompressionBombError as error:
        raise LeafbitError(f"{photo} has more than 200 megapixels. Shrink it.") from error
    except FileNotFoundError as error:
        raise LeafbitError(f"{photo} does not exist. Check the path.") from error
    except LeafbitError as error:
        raise LeafbitError(f"{photo} cannot be read. {error}") from error
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        raise LeafbitError(f"{photo} cannot be read ({error}). Replace or remove it.") from error


def try_photos(paths: Iterable[Path], card: Card) -> Iterator[Pixels | LeafbitError]:
    """Each photo or its error, in order, decoded on all cores and in bounded memory."""

    def attempt(path: Path) -> Pixels | LeafbitError:
        try:
            return read_photo(path, card)
        except LeafbitError as error:
            return error

    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(attempt, paths, buffersize=_READ_AHEAD)


def read_photos(paths: Iterable[Path], card: Card) -> Iterator[Pixels]:
    """Like `try_photos`, but stops at a photo that cannot be read."""
    for result in try_photos(paths, card):
        if isinstance(result, LeafbitError):
            raise result
        yield result


def _fit(image: Image.Image, card: Card) -> Pixels:
    profile = image.info.get("icc_profile")
    if image.mode in ("I", "F"):
        raise LeafbitError("It has 32-bit pixels, of no known range. Save it as PNG or JPEG.")
    if image.mode.startswith("I;16"):  # Pillow would clip these to 255 instead of scaling them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        # What lies under a transparent pixel is arbitrary. Viewers show white.
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    image = image.resize((card.width, card.height), Image.Resampling.BILINEAR)
    if profile:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if source.profile.xcolor_space.strip() == image.mode:
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.buildTransform(source, srgb, image.mode, "RGB").apply(image)
    return np.asarray(image.convert("RGB"))
