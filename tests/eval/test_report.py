import shutil

import pytest
from selenium import webdriver

import made
from leafbit.cli import main

HOSTILE = "<script>document.title=1<\u2215script><img src=x>"

pytestmark = made.needs(shutil.which("chromedriver"), "Chromium and its driver")


@pytest.fixture(scope="module")
def page(tmp_path_factory, recipe):
    """The report on a model whose class, file and photo set are named as markup."""
    folder = tmp_path_factory.mktemp("report")
    tints = dict(zip([HOSTILE, "=1+1", "$x$"], made.TINTS.values(), strict=True))
    data = made.class_folders(folder / "<b>set", 12, tints)
    assert main(["train", str(data), "--recipe", str(recipe), "--out", str(folder / "<i>")]) == 0
    assert main(["export", str(folder / "<i>"), "--out", str(folder)]) == 0
    shutil.copy(data / "=1+1" / "0.png", data / HOSTILE / '"><script>.png')
    assert main(["eval", str(folder), "--data", str(data), "--out", str(folder)]) == 0

    options = webdriver.ChromeOptions()
    quiet = "background-networking", "component-update", "sync", "quic", "gpu", "dev-shm-usage"
    for flag in ("headless", "no-sandbox", "no-first-run", *(f"disable-{x}" for x in quiet)):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:
        browser.get((folder / "report.html").as_uri())
        yield browser


def test_names_stay_text(page):
    text = page.execute_script("return document.body.innerText")
    assert text.startswith("Ship <i>-")
    assert HOSTILE in text
    assert '"><script>.png' in text
    assert page.execute_script("return document.querySelectorAll('script, i, h2 b').length") == 0


def test_every_picture_is_in_the_page_and_loads(page):
    pictures = page.execute_script("return [...document.images].map(i => [i.src, i.naturalWidth])")
    assert len(pictures) >= 3
    assert all(source.startswith("data:") and width for source, width in pictures)


@pytest.mark.parametrize("width", [360, 1366])
def test_the_page_fits_the_screen(page, width):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    assert page.execute_script("return document.documentElement.scrollWidth") <= width
