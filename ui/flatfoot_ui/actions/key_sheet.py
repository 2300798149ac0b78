"""Every key, for the F1 sheet and the manual."""

from collections.abc import Callable, Sequence

from flatfoot.commands.hit_point_shorthand import KINDS
from flatfoot_ui.actions.action_spec import INNER, ActionSpec
from flatfoot_ui.party.recovery import LETTERS

TYPED = [
    ("7", "A hit by the acting combatant, before armor and resistances"),
    ("19 11", "A called total, checked against the right defense, and its damage"),
    ("2d6+3", "Dice work wherever a number does"),
    ("7,9", "Two hits"),
    ("7f", f"A kind of damage: {', '.join(f'{kind.key} {kind.label}' for kind in KINDS)}"),
    ("7!", "A crit"),
    ("-7", "An exact loss"),
    ("+5", "Healing"),
    ("=20", "The new number"),
]


def key_groups(actions: Sequence[ActionSpec], spelled: Callable[[str], str] = str) -> dict[str, list[tuple[str, str]]]:
    groups = {
        "Typed on selected rows": TYPED,
        "Attacking": [(spelled("Ctrl+1") + " to 9", "The acting combatant's actions")],
    }
    outer: dict[str, str] = {inner: menu for menu, held in INNER.items() for inner in held}
    for act in (act for act in actions if act.keys and not act.id.startswith("action-")):
        groups.setdefault(outer.get(act.menu, act.menu) or "Attacking", []).append(
            (spelled(act.keys[0]), act.text.rstrip("…"))
        )
    groups["Encounter"].append((spelled("F2"), "Edit the creature found, or a copy of a bundled one"))
    texts = {act.id: act.text for act in actions}
    return groups | {"In the Party tab": [(letter, texts[name]) for letter, name in LETTERS.items()]}
