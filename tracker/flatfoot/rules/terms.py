"""The small types that stat blocks, effects and rules share."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

Number = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Edge = Literal["start", "end"]
Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
SIZES: tuple[Size, ...] = get_args(Size)
DefensePart = Literal["armor", "shield", "dodge", "deflection", "cover"]
DEFENSE_PARTS: tuple[DefensePart, ...] = get_args(DefensePart)
Stacking = Literal["", "cause", "source"]  # what makes an effect another than one of the same label
# What an effect's source must stay, for it to last. Only "not-dead" outlasts the end of the fight.
Tie = Literal["", "able", "awake", "alive", "not-dead"]
# either is Athletics or Acrobatics
EscapeCheck = Literal["either", "athletics", "str", "int", "investigation", "medicine", "none"]
