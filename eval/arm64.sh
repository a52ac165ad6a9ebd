#!/bin/sh
# Makes FOLDER an arm64 system with Python, LiteRT and the delegate, for the litert-arm64 target.
# It needs Debian 12's apt, and leaves the state of the system's own as it is.
# usage: arm64.sh FOLDER PYTHON
set -eu
root=$(realpath -m "$1")
apt="-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
     -o Dir::State=$root/apt -o Dir::State::status=$root/apt/status -o Dir::Cache=$root/apt"
rm -rf "$root"
mkdir -p "$root/apt/lists/partial" "$root/apt/archives/partial" "$root/proc"
touch "$root/apt/status"
apt-get $apt update
apt-get $apt install --download-only --no-install-recommends -y python3.11 libstdc++6
for package in "$root"/apt/archives/*.deb; do dpkg -x "$package" "$root"; done
rm -r "$root/apt"
ln -s python3.11 "$root/usr/bin/python3"

# The runtime crashes unless it can read which core it is on.
printf 'processor\t: 0\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU architecture: 8
CPU variant\t: 0x0\nCPU part\t: 0xd03\nCPU revision\t: 4\n\n' >"$root/proc/cpuinfo"

"$2" -m pip install -q --target "$root/packages" --python-version 3.11 --no-deps \
    --platform manylinux_2_27_aarch64 --platform manylinux_2_28_aarch64 \
    "$(grep ^ai-edge-litert constraints.txt)" numpy
"$2" -c 'import pathlib, sys, leafbit_xnor.build as b; b.build_for_arm64_linux(pathlib.Path(sys.argv[1]))' \
    "$root/libleafbit_delegate.so"
