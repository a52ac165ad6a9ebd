"""Facts about the computer that leafbit runs on."""

import os
import platform
import re
from pathlib import Path


def cores() -> int:
    """How many this process may use, which in a container can be far fewer than there are."""
    return os.process_cpu_count() or 1


def cpu_name() -> str:
    listing = Path("/proc/cpuinfo")
    text = listing.read_text() if listing.exists() else ""
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.+)$", text, re.MULTILINE))
    if len(facts) < 3:
        return platform.processor() or platform.machine()
    # Virtual machines often give only a brand, and the numbers then tell the generation.
    return "{model name} (family {cpu family}, model {model})".format_map(facts)
