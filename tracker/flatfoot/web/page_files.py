"""The files of the phones' page. They are the same whatever the fight, so they give nothing away."""

from functools import cache
from typing import NamedTuple

import msgspec

from flatfoot.views.tokens import token_icons
from flatfoot.web.handles import handle_of_bytes
from flatfoot_data import FOLDER, LUCIDE_ICONS

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PAGE_ICONS = ("check", "delete", "dices", "flag", "play", "smartphone", "swords", "users")


class File(NamedTuple):
    type: str
    body: bytes


@cache
def page_files() -> dict[str, File]:
    """Return each file by its path after the key."""
    paths = [path for path in (FOLDER / "page").iterdir() if path.suffix in _TYPES]
    files = {path.name: File(f"{_TYPES[path.suffix]}; charset=utf-8", path.read_bytes()) for path in paths}
    files[""] = files.pop("index.html")
    return files | {"icons.svg": File("image/svg+xml", _icon_sheet().encode())}


def picture_path(picture: bytes) -> str:
    return f"picture-{handle_of_bytes(picture)}"


def picture_file(picture: bytes) -> File:
    return File("image/png" if picture.startswith(b"\x89PNG") else "image/jpeg", picture)


def _icon_sheet() -> str:
    drawings = msgspec.json.decode(LUCIDE_ICONS.read_bytes(), type=dict[str, str])
    names = sorted({*_PAGE_ICONS, *token_icons().classes.values(), *token_icons().types.values()})
    shapes = {name: " ".join(drawings[name].partition(">")[2].rpartition("</")[0].split()) for name in names}
    symbols = "".join(f'<symbol id="{name}" viewBox="0 0 24 24">{shape}</symbol>' for name, shape in shapes.items())
    return f'<svg xmlns="http://www.w3.org/2000/svg">{symbols}</svg>'
