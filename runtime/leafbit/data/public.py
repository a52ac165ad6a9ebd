"""Downloads public sets of leaf photos, and lays them out as class folders."""

import csv
import json
import re
import tempfile
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from leafbit.atomic import drafting
from leafbit.data.archives import unpack
from leafbit.data.folders import find_photos
from leafbit.errors import LeafbitError
from leafbit.progress import track

CHUNK = 2**20
LEAF_MAP = "leaf-map.json"

# PlantDoc's folders under PlantVillage's names, so that the two sets can be mixed.
PLANTDOC = {
    "Apple Scab Leaf": "Apple___Apple_scab",
    "Apple leaf": "Apple___healthy",
    "Apple rust leaf": "Apple___Cedar_apple_rust",
    "Bell_pepper leaf": "Pepper,_bell___healthy",
    "Bell_pepper leaf spot": "Pepper,_bell___Bacterial_spot",
    "Blueberry leaf": "Blueberry___healthy",
    "Cherry leaf": "Cherry_(including_sour)___healthy",
    "Corn Gray leaf spot": "Corn_(maize)___Cercospora_leaf_spot Gray_leaf_spot",
    "Corn leaf blight": "Corn_(maize)___Northern_Leaf_Blight",
    "Corn rust leaf": "Corn_(maize)___Common_rust_",
    "Peach leaf": "Peach___healthy",
    "Potato leaf early blight": "Potato___Early_blight",
    "Potato leaf late blight": "Potato___Late_blight",
    "Raspberry leaf": "Raspberry___healthy",
    "Soyabean leaf": "Soybean___healthy",
    "Squash Powdery mildew leaf": "Squash___Powdery_mildew",
    "Strawberry leaf": "Strawberry___healthy",
    "Tomato Early blight leaf": "Tomato___Early_blight",
    "Tomato Septoria leaf spot": "Tomato___Septoria_leaf_spot",
    "Tomato leaf": "Tomato___healthy",
    "Tomato leaf bacterial spot": "Tomato___Bacterial_spot",
    "Tomato leaf late blight": "Tomato___Late_blight",
    "Tomato leaf mosaic virus": "Tomato___Tomato_mosaic_virus",
    "Tomato leaf yellow virus": "Tomato___Tomato_Yellow_Leaf_Curl_Virus",
    "Tomato mold leaf": "Tomato___Leaf_Mold",
    "Tomato two spotted spider mites leaf": "Tomato___Spider_mites Two-spotted_spider_mite",
    "grape leaf": "Grape___healthy",
    "grape leaf black rot": "Grape___Black_rot",
}


@dataclass(frozen=True)
class PublicSet:
    url: str
    credit: str
    rename: Callable[[str], str | None]


def _plantvillage(name: str) -> str | None:
    match = re.fullmatch(rf"[^/]+/(?:raw/color/(.+)|leaf_grouping/({LEAF_MAP}))", name)
    return (match[1] or match[2]) if match else None


def _plantdoc(name: str) -> str | None:
    match = re.fullmatch(r"[^/]+/(train|test)/([^/]+)/(.+)", name)
    return f"{match[1]}/{PLANTDOC.get(match[2], match[2])}/{match[3]}" if match else None


SETS = {
    "plantvillage": PublicSet(
        "https://github.com/spMohanty/PlantVillage-Dataset/archive/refs/heads/master.zip",
        "PlantVillage: Hughes and Salathé 2015; Mohanty, Hughes and Salathé 2016. CC BY-SA 3.0.",
        _plantvillage,
    ),
    "plantdoc": PublicSet(
        "https://github.com/pratikkayal/PlantDoc-Dataset/archive/refs/heads/master.zip",
        "PlantDoc: Singh, Jain, Jain, Kayal, Kumawat and Batra 2020. CC BY 4.0.",
        _plantdoc,
    ),
}


def fetch(public: PublicSet, folder: Path) -> None:
    """Makes `folder` whole, or not at all."""
    with drafting(folder) as draft, tempfile.TemporaryDirectory(dir=draft.parent) as downloads:
        archive = Path(downloads, "download.zip")
        _download(public.url, archive)
        unpack(archive, draft, public.rename)
        if not any(find_photos(draft)):
            raise LeafbitError(f"{public.url} does not hold that set. Check the address.")
        if (draft / LEAF_MAP).exists():
            _write_leaves(draft)
        (draft / "CREDIT.txt").write_text(f"{public.credit}\n", encoding="utf-8")


def _download(url: str, path: Path) -> None:
    try:
        with urllib.request.urlopen(url, timeout=60) as response, path.open("wb") as file:
            chunks = iter(lambda: response.read(CHUNK), b"")
            size = int(response.headers.get("Content-Length", 0))
            file.writelines(track(chunks, "Downloading", -(-size // CHUNK) or None))
    except (OSError, HTTPException, ValueError) as error:
        raise LeafbitError(f"{url} could not be fetched ({error}). Try again.") from error


def _write_leaves(folder: Path) -> None:
    """The authors' map goes from the end of a photo's name to `class:::leaf` entries."""
    leaves = json.loads((folder / LEAF_MAP).read_bytes())
    with (folder / "leaves.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["path", "leaf"])
        for photo in find_photos(folder):
            key = re.split(r"\.|copy", photo.name.rpartition("___")[2])[0].strip().lower()
            found = leaves.get(key, [])
            own = [leaf for leaf in found if len(found) == 1 or photo.parent.name in leaf]
            table.writerows([photo.relative_to(folder).as_posix(), leaf] for leaf in own[:1])
