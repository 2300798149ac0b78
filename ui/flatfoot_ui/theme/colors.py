"""The light and dark palettes. Each color has one meaning, and text has a contrast of at least 4.5 on its grounds."""

from msgspec import Struct


class Colors(Struct, frozen=True):
    """A color named `x_ground` is the fill behind text in the color `x`."""

    page: str  # the grid, the log, and whatever is being edited
    panel: str  # bars and panes
    field: str
    raised: str  # buttons, and whatever is under the pointer
    line: str  # rules and quiet outlines
    edge: str  # outlines of fields
    text: str
    dim: str
    turn: str  # whose turn it is
    turn_ground: str
    gold: str  # the fill of the button that moves the game on, and the acting row's marker
    on_gold: str
    heading: str  # headings, and what is left to the GM
    heading_ground: str
    character: str  # characters, the selection and the keyboard's focus
    selected: str  # the ground of `character`
    enemy: str  # the fill of an enemy's token
    on_enemy: str
    flat_footed: str
    flat_footed_ground: str
    effect: str  # conditions, spells and the prompt
    effect_ground: str
    healthy: str
    warning: str
    danger: str
    danger_ground: str
    # The colors with which a GM marks a combatant. They mean nothing else.
    red: str
    orange: str
    yellow: str
    green: str
    blue: str
    purple: str


DARK = Colors(
    page="#171412",
    panel="#201b18",
    field="#171412",
    raised="#2e2823",
    line="#3f372f",
    edge="#7a6f61",
    text="#f0e8da",
    dim="#b0a493",
    turn="#ecb85a",
    turn_ground="#3d2f15",
    gold="#ecb85a",
    on_gold="#1f1705",
    heading="#e8927c",
    heading_ground="#3a2620",
    character="#8db8ec",
    selected="#1b2636",
    enemy="#722a22",
    on_enemy="#f8e3da",
    flat_footed="#7cc7bd",
    flat_footed_ground="#1b3431",
    effect="#cfbcf5",
    effect_ground="#2f2740",
    healthy="#80b17d",
    warning="#e5a062",
    danger="#f28b7d",
    danger_ground="#44211c",
    red="#f0736a",
    orange="#f2a04a",
    yellow="#e5d25c",
    green="#5fc08a",
    blue="#6cb0f8",
    purple="#b79cf5",
)
LIGHT = Colors(
    page="#faf5ea",
    panel="#f2e9d6",
    field="#fdfaf3",
    raised="#e7dcc4",
    line="#d2c4a7",
    edge="#8f8168",
    text="#2a2119",
    dim="#655846",
    turn="#7a4f00",
    turn_ground="#f8dfa2",
    gold="#eab24d",
    on_gold="#1f1705",
    heading="#922f1d",
    heading_ground="#f3dccb",
    character="#22548f",
    selected="#e1e9f2",
    enemy="#8a2f22",
    on_enemy="#fdf3ea",
    flat_footed="#11605a",
    flat_footed_ground="#d5e9e1",
    effect="#553a92",
    effect_ground="#e9e1f2",
    healthy="#3a7040",
    warning="#8f4700",
    danger="#a3261a",
    danger_ground="#f7dcd2",
    red="#c22d22",
    orange="#c96a10",
    yellow="#9a8400",
    green="#1b7d47",
    blue="#1f68c0",
    purple="#6a45c2",
)
