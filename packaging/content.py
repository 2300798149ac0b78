"""The build hook that compiles the bundled bestiary. Run it as a script to compile by hand and see what was read."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent.parent


def compile_content() -> str:
    """Compiles this checkout's parser and data, whatever else is installed, and returns a table of the result."""
    sys.path[:0] = [str(ROOT / "tracker"), str(ROOT / "resources")]
    from flatfoot.bestiary.compile.compile_bestiary import compile_all, coverage_table

    return coverage_table(compile_all())


class ContentHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_content()


if __name__ == "__main__":
    print(compile_content())
