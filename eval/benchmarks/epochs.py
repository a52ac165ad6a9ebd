"""Epochs on 12-megapixel JPEGs, beside a torchvision ImageFolder loop with the same network."""

import cProfile
import os
import tempfile
import time
from pathlib import Path

import torch
import typer
from torchvision.datasets import ImageFolder
from torchvision.transforms import v2

from benchmarks.answers import save_as_from_a_phone
from benchmarks.timing import heading, row
from leafbit.data.dataset import Dataset, find_dataset
from leafbit.data.splits import spread
from leafbit.machine import cores, cpu_name
from leafbit_train.examples import Training
from leafbit_train.job import Job
from leafbit_train.networks import build_network
from leafbit_train.place import Place, joined
from leafbit_train.recipe import Recipe, load_recipe
from leafbit_train.training import fit

PHOTOS = 64
RECIPE = Recipe(pretrained=False, epochs=4, lr=0.01, not_leaf_share=0)


def main(data: Path) -> None:
    """The photos of DATA are enlarged. The times include the first decoding."""
    with tempfile.TemporaryDirectory() as folder, joined() as place:
        os.environ["XDG_CACHE_HOME"], photos = folder, Path(folder, "photos")
        dataset = find_dataset(data)
        for number, sample in enumerate(spread(dataset.train)[:PHOTOS]):
            (photos / sample.label).mkdir(parents=True, exist_ok=True)
            save_as_from_a_phone(sample.path, (4000, 3000), photos / sample.label / f"{number}.jpg")
        job = Job(Dataset(find_dataset(photos).train, spread(dataset.val)[:8]), RECIPE)
        usual = _usual(photos)
        began = time.perf_counter()
        fit(job, Path(folder, "run"), place)
        ours = time.perf_counter() - began
    print(f"{cpu_name()}, {cores()} core(s), {RECIPE.epochs} epochs of {PHOTOS} photos\n")
    heading("leafbit, s", "ImageFolder, s")
    row(f"{ours:.1f}", f"{usual:.1f}")
    print()
    heading("Recipe", "Loading", "Augmenting")
    with tempfile.TemporaryDirectory() as folder, joined() as place:
        os.environ["XDG_CACHE_HOME"] = folder
        some = Dataset(spread(dataset.train)[: 10 * PHOTOS], spread(dataset.val)[:8])
        for name in (None, "binary-small", "leaf-field"):
            recipe = load_recipe(name, pretrained=False, epochs=2, lr=0.01, weights=())
            shares = _shares(Job(some, recipe), Path(folder, str(name)), place)
            row(name or "default", *(f"{share:.1%}" for share in shares))


def _shares(job: Job, run: Path, place: Place) -> tuple[float, float]:
    """Of the epochs' time: fetching batches from the cache, and then changing them."""
    with cProfile.Profile() as profile:
        seconds = sum(epoch.seconds for epoch in fit(job, run, place).history)
    spent = {entry.code: entry.totaltime / seconds for entry in profile.getstats()}
    loading = spent[Training.pixels.__code__]
    return loading, spent[Training.augmented.__code__] - loading


def _usual(photos: Path) -> float:
    steps = v2.Resize((RECIPE.size,) * 2), v2.RandomHorizontalFlip(), v2.PILToTensor()
    folder = ImageFolder(photos, v2.Compose(steps))
    torch.multiprocessing.set_start_method("fork")  # The default would import torch again.
    loader = torch.utils.data.DataLoader(folder, RECIPE.batch_size, True, num_workers=cores() - 1)
    network = build_network(RECIPE.model, len(folder.classes))
    optimizer = torch.optim.SGD(network.parameters(), RECIPE.lr, momentum=0.9)
    began = time.perf_counter()
    for _ in range(RECIPE.epochs):
        for images, classes in loader:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(images / 255), classes).backward()
            optimizer.step()
    return time.perf_counter() - began


if __name__ == "__main__":
    typer.run(main)
