"""The light and dark colors. Each color for text has a contrast of at least 4.5 on the grounds it is used on."""

from msgspec import Struct


class Colors(Struct, frozen=True):
    window: str  # bars and panes
    base: str  # lists and the grid
    field: str
    raised: str  # buttons and chips
    line: str
    edge: str  # outlines of controls
    text: str
    dim: str
    accent: str  # for text
    gold: str  # for fills
    on_gold: str
    acting: str
    selected: str
    blue: str
    red: str
    green: str
    orange: str
    yellow: str
    purple: str
    flag_ground: str
    flag: str
    magic_ground: str
    red_ground: str


DARK = Colors(
    window="#1d2026",
    base="#16181d",
    field="#10131a",
    raised="#282c35",
    line="#2c313a",
    edge="#454c59",
    text="#e9e7e2",
    dim="#9fa6b2",
    accent="#f3bf63",
    gold="#f0b752",
    on_gold="#1d1708",
    acting="#2f2a19",
    selected="#1b2738",
    blue="#6cb0f8",
    red="#f58a80",
    green="#5fc08a",
    orange="#f2a04a",
    yellow="#e5d25c",
    purple="#cdbcff",
    flag_ground="#4a3212",
    flag="#ffc777",
    magic_ground="#332a52",
    red_ground="#47201e",
)
LIGHT = Colors(
    window="#f4f3ef",
    base="#ffffff",
    field="#ffffff",
    raised="#e8e6df",
    line="#dcd9d0",
    edge="#b2aea2",
    text="#1d2026",
    dim="#555b67",
    accent="#825300",
    gold="#f0b752",
    on_gold="#1d1708",
    acting="#fdf2d3",
    selected="#e6f0fc",
    blue="#175db0",
    red="#ad231b",
    green="#1b7041",
    orange="#9c4c00",
    yellow="#756400",
    purple="#4a2fa0",
    flag_ground="#fde0b0",
    flag="#6b4000",
    magic_ground="#e9e2fb",
    red_ground="#fbdedb",
)
