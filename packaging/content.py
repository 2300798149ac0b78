"""The build hook that compiles the bestiary and the icons. Run it by hand to see what was read."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from lucide import get_icon_list, lucide_icon  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent


def compile_content() -> str:
    """Compiles this checkout's parser and data, whatever else is installed, and returns a table of the result."""
    sys.path[:0] = [str(ROOT / "tracker"), str(ROOT / "resources")]
    from flatfoot.bestiary.compile.compile_bestiary import compile_all, coverage_table
    from flatfoot_data import LUCIDE_ICONS

    write_icons(LUCIDE_ICONS)
    return coverage_table(compile_all())


def write_icons(path: Path) -> None:
    """Write Lucide's icons into one file. Importing the library at launch would also load an HTTP client."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({name: lucide_icon(name) for name in get_icon_list()}), encoding="utf-8")
    shutil.copyfile(ROOT / "packaging" / "licenses" / "Lucide.txt", path.with_name("LICENSE.txt"))


class ContentHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_content()


if __name__ == "__main__":
    print(compile_content())
