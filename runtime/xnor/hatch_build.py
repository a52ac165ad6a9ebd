"""Has `pip install` build the delegate."""

import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DelegateHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path[:0] = [str(Path(self.root, folder)) for folder in ("runtime", "runtime/xnor")]
        from leafbit.errors import LeafbitError
        from leafbit.resources import delegate_path
        from leafbit_xnor.build import build_for_host

        try:
            build_for_host(delegate_path())
        except LeafbitError as error:
            raise SystemExit(str(error)) from None
        # The delegate does not link to Python, so one wheel serves every Python version.
        host = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{host}")
