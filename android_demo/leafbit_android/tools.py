"""The programs and the pinned downloads that a build needs."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from leafbit.cache import cached
from leafbit.errors import LeafbitError, require_extra
from leafbit.programs import call
from leafbit.progress import note

FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")

# Debian's and Ubuntu's package for each.
_PACKAGES = {
    "javac": "default-jdk-headless",
    "keytool": "default-jdk-headless",
    "mvn": "maven",
    "aapt2": "aapt",
    "apksigner": "apksigner",
}


@dataclass(frozen=True)
class Artifact:
    """A file on Maven Central. Maven fetches it, so the user's mirrors and proxies apply."""

    coordinates: str  # group:artifact:version:type
    sha256: str

    def fetch(self) -> Path:
        _, artifact, version, kind = self.coordinates.split(":")
        return cached(f"android/{self.sha256}", f"{artifact}-{version}.{kind}", self._download)

    def _download(self, path: Path) -> None:
        note(f"Fetching {self.coordinates}")
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"
        options = f"-Dartifact={self.coordinates}", f"-DoutputDirectory={path.parent}"
        call("mvn", "-q", "-B", copy, *options, cwd=path.parent)
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise LeafbitError(
                    f"Maven's {self.coordinates} is not the one that leafbit pins. Delete it from "
                    "Maven's own folder, and try again."
                )


RUNTIME = Artifact(
    "org.tensorflow:tensorflow-lite:2.16.1:aar",
    "34b065817e294e7dd3569504e8b9454938ceae453b6a459da54d5f6e45d3c94e",
)
# Compiling against the oldest Android that the app supports rules out any newer call.
ANDROID = Artifact(
    "org.robolectric:android-all:6.0.1_r3-robolectric-r1:jar",
    "a2d84271c5f033b1d082741a02f37a2d043120c0c09e5854e97ece9c3bb11d31",
)
DEXER = Artifact(
    "com.jakewharton.android.repackaged:dalvik-dx:16.0.1:jar",
    "1e4b645628e3bdb097b5331d669e177ef235a551582a8c646dbe36865e541907",
)


def require(*programs: str) -> None:
    """Names all that is missing, before any work."""
    for package in ("uv", "ziglang"):
        require_extra("Building for Android", package, "android")
    missing = {_PACKAGES[program] for program in programs if not shutil.which(program)}
    if "aapt2" in programs and not FRAMEWORK.exists():
        missing.add("android-framework-res")
    if missing:
        raise LeafbitError(f"Tools are missing. Run: apt-get install {' '.join(sorted(missing))}")
