"""The manual's reference page, from the tables of actions, verbs and fields."""

from collections.abc import Iterable

from flatfoot.commands.parser import GROUPS
from flatfoot.fight.facts.field_table import FIELDS
from flatfoot.rules.attack import FLAGS
from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.actions.key_sheet import key_groups
from flatfoot_ui.keyboard.mac_keys import MAC_KEYS, mac_name

WORDS = f"""\
Case does not matter. Double quotes hold a name with spaces, and a line that starts with `#` is a comment.

- **WHO** is a name, that name without spaces (`goblin2`), or a start of it that fits only one, with its number (`g2`).
  A later word of the name will do (`dragon`), and accents are optional. A whole name needs no quotes (`Goblin 2`).
  Where several can be named, so can `party`, `enemies`, `everyone` or a plural (`kobolds`).
- **DAMAGE** is dice and numbers, each part with an optional type: `11`, `1d8+3 slashing + 2d8 radiant`. Dice are `NdS`,
  with `khN` or `klN` to keep some, or `d%`. A part with no dice is a total that was already rolled.
- **FLAG** is one of {", ".join(f"`{flag}`" for flag in FLAGS)}, `cover=N` or `spend=N`. `full` is a full-damage
  blow, `direct` had no attack roll, `exact` passes armor and resistances by, `called` is a called shot, and `spend`
  gives the defense points that the target uses."""

EXAMPLES = {
    "hp": "the book's maximum",
    "ac": "as printed or called; it is split into its parts",
    "armor": '`armor="studded leather +1"`, `armor="mage armor"`, `armor=none`',
    "dr": "`dr=10/magic` names what bypasses it",
    "saves": "`saves=dex+5,con+3`",
    "resist": "`resist=fire,physical/magic`; the same for `immune` and `vulnerable`",
    "attack": '`attack="Longsword +5 1d8+3 slashing"` or `attack=rapier`; repeatable',
    "extra": '`extra="Sneak attack 3d6"`; `crit` at the end is for dice that only a crit adds',
    "max": "under the present rules",
}


def reference() -> str:
    parts = [
        "# Keys, commands and fields",
        "`python3 packaging/run.py manual` writes this page from the code.",
        "## Keys",
    ]
    parts.append("Keys with neither Ctrl nor an F-number work while the grid has the focus.")
    for title, keys in key_groups(ACTIONS).items():
        parts += [f"### {title}", _table(("key", "does"), ((f"`{key}`", text) for key, text in keys))]
    on_a_mac = ((f"`{key}`", f"`{mac_name(key)}`") for key in MAC_KEYS)
    parts += ["### On a Mac", "Ctrl is ⌘ and Alt is ⌥. These keys differ:", _table(("key", "on a Mac"), on_a_mac)]
    parts += ["## Commands", WORDS]
    for title, verbs in GROUPS.items():
        parts += [f"### {title}", _table(("command", "does"), ((f"`{verb.usage}`", verb.help) for verb in verbs))]
    parts += ["## Fields", "For `new` and `set`. `auto` unsets one, and `shield=off` turns a switch off."]
    fields = (
        (f"`{key}{'=' * (field.kind != 'switch')}`", field.label, EXAMPLES.get(key) or ", ".join(field.choices))
        for key, field in FIELDS.items()
    )
    return "\n\n".join([*parts, _table(("field", "is", "values"), fields)]) + "\n"


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
