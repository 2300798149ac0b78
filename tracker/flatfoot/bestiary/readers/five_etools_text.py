"""5etools' entries and {@tags}, as the site would print them."""

import re

from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import ABILITY_NAMES, with_sign

_TAG = re.compile(r"\{@(\w{1,40}) ?([^{}]{0,2000})\}")
_DEEPEST_TAG = 5
_FIXED = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
    "hitYourSpellAttack": "your spell attack modifier",
}
_SHOWN_AT = {"dice": 1, "damage": 1, "chance": 1, "filter": 0, "link": 0, "book": 0, "adventure": 0, "quickref": 4}
_ORDINALS = {"1": "1st", "2": "2nd", "3": "3rd"}
_PERIODS = {"daily": "day", "rest": "rest", "restLong": "day", "weekly": "week", "monthly": "month", "yearly": "year"}


def untagged(text: str) -> str:
    for _ in range(_DEEPEST_TAG):
        if "{@" not in text:
            break
        text = _TAG.sub(_shown, text)
    return text


def entry_text(entries: Node) -> str:
    """Return the entries as text, with one line for each string, list item or table row."""
    return "\n".join(filter(None, map(_entry, entries)))


def spellcasting_text(casting: Node) -> str:
    hidden = {part.text for part in casting["hidden"]}
    lists = [] if "will" in hidden else [("At will", casting["will"]), ("At will", casting["constant"])]
    for key, period in _PERIODS.items():
        counts = casting[key].items() if key not in hidden else []
        for count, names in counts:
            each = " each" if count.endswith("e") else ""
            lists.append((f"{count.rstrip('e')}/{period}{each}", names))
    for level, listed in casting["spells"].items() if "spells" not in hidden else []:
        slots = f"{_ORDINALS.get(level, f'{level}th')} level ({listed['slots'].text or 0} slots)"
        lists.append(("Cantrips (at will)" if level == "0" else slots, listed["spells"]))
    lines = (f"{heading}: {untagged(names.joined('entry'))}" for heading, names in lists if names)
    return "\n".join((entry_text(casting["headerEntries"]), *lines, entry_text(casting["footerEntries"])))


def _entry(entry: Node) -> str:
    if not entry.mapping:
        return untagged(entry.text)
    name = untagged(entry["name"].text).rstrip(".:")
    body = entry_text(entry["entries"] | entry["entry"] | entry["items"] | entry["rows"])
    return f"{name}. {body}" if name else body


def _shown(tag: re.Match[str]) -> str:
    name, parts = tag[1], tag[2].split("|")
    first = parts[0].strip()
    match name:
        case "atk" | "atkr":
            reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
            means = " Weapon" if "w" in first else " Spell" if "s" in first else ""
            return f"{reach} Attack Roll:" if name == "atkr" else f"{reach}{means} Attack:"
        case "hit" | "d20":
            return with_sign(first)
        case "dc":
            return f"DC {first}"
        case "recharge":
            return "(Recharge 6)" if first in ("", "6") else f"(Recharge {first}–6)"
        case "actSave":
            return f"{ABILITY_NAMES.get(first, first).title()} Saving Throw:"
        case "actSaveFail":
            return {"1": "First ", "2": "Second "}.get(first, "") + "Failure:"
        case "actSaveFailBy":
            return f"Failure by {first} or More:"
    at = _SHOWN_AT.get(name, 2)
    return _FIXED.get(name) or (parts[at] if at < len(parts) else "") or first
