import io

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

import made
from leafbit import LeafbitError
from leafbit.photos import read_photo
from leafbit_export.pictures import drawn_leaf

CARD = made.card(size=32)
LEAF = Image.fromarray(drawn_leaf(3, 192, 256))
CLEAN = read_photo(LEAF, CARD).astype(int)


def distance(path, expected=CLEAN):
    return np.abs(read_photo(path, CARD) - expected).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "heic", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_upright(tmp_path, orientation, suffix):
    made.oriented(LEAF, orientation, tmp_path / f"leaf.{suffix}")
    assert distance(tmp_path / f"leaf.{suffix}") < 2


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.heic", "RGB", {}),
        ("a.avif", "RGB", {}),
        ("a.BMP", "RGB", {}),
        ("a.png", "RGBA", {}),
        ("a.png", "P", {}),
        ("a.jpg", "CMYK", {}),
        ("a.JPEG", "RGB", {"progressive": True}),
        ("really a png.jpg", "RGB", {"format": "PNG"}),
        ("पत्ती 100%?.webp", "RGB", {}),
    ],
)
def test_each_format_reads_like_the_clean_photo(tmp_path, name, mode, options):
    LEAF.convert(mode).save(tmp_path / name, **options)
    assert distance(tmp_path / name) < 2  # Lossy formats move a pixel by about a level.


def test_grey_of_8_and_16_bits(tmp_path):
    grey = np.asarray(LEAF.convert("L"))
    expected = read_photo(LEAF.convert("L").convert("RGB"), CARD).astype(int)
    for pixels in (grey, grey.astype(np.uint16) * 257):
        Image.fromarray(pixels).save(tmp_path / "grey.png")
        assert distance(tmp_path / "grey.png", expected) == 0


@pytest.mark.parametrize("dtype", [np.int32, np.float32])
def test_pixels_of_no_known_range_are_refused(tmp_path, dtype):
    Image.fromarray(np.ones((8, 8), dtype)).save(tmp_path / "a.tiff")
    with pytest.raises(LeafbitError, match=r"a\.tiff.*32-bit"):
        read_photo(tmp_path / "a.tiff", CARD)


def test_what_is_transparent_is_white():
    assert read_photo(Image.new("RGBA", (5, 5), (255, 0, 0, 0)), CARD).min() == 255


def test_a_colour_profile_is_applied(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"gXYZ", b"rXYZ").replace(b"????", b"gXYZ")
    red, green, blue = LEAF.split()
    Image.merge("RGB", (green, red, blue)).save(tmp_path / "a.png", icc_profile=swapped)
    assert distance(tmp_path / "a.png") < 1


def test_a_motion_photo_reads_as_its_still(tmp_path):
    still = io.BytesIO()
    LEAF.save(still, "JPEG")
    (tmp_path / "a.jpg").write_bytes(still.getvalue() + b"\0\0\0\x18ftypmp42" + bytes(5000))
    assert distance(tmp_path / "a.jpg") < 2


def test_200_megapixels_are_read_and_more_are_refused(tmp_path, recwarn):
    Image.new("L", (16320, 12240), 99).save(tmp_path / "big.jpg")
    assert read_photo(tmp_path / "big.jpg", CARD).min() == 99
    assert not recwarn
    (tmp_path / "bigger.ppm").write_bytes(b"P5 16000 16000 255 ")
    with pytest.raises(LeafbitError, match="megapixels"):
        read_photo(tmp_path / "bigger.ppm", CARD)


def test_a_truncated_photo_is_refused(tmp_path):
    LEAF.save(tmp_path / "a.jpg")
    (tmp_path / "a.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:2000])
    with pytest.raises(LeafbitError, match="cannot be read"):
        read_photo(tmp_path / "a.jpg", CARD)


def test_a_pillow_image_is_turned_but_not_changed(tmp_path):
    with Image.open(made.oriented(LEAF, 6, tmp_path / "a.png")) as image:
        assert distance(image) == 0
        assert image.size != ImageOps.exif_transpose(image).size
