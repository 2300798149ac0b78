"""5etools: a bestiary or homebrew file, a list, or one creature."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.entries.action_text import split_heading
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.derived_creatures import BaseCreatures, entries, with_entries
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import bonuses, distances, with_note
from flatfoot.bestiary.readers.five_etools_text import entry_text, spellcasting_text, untagged
from flatfoot.bestiary.text.header_values import proficiency_at
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import Refusal, quoted

_SECTIONS: dict[str, Kind] = {
    "trait": "trait",
    "action": "action",
    "bonus": "bonus",
    "reaction": "reaction",
    "legendary": "legendary",
    "mythic": "legendary",
}
_ALIGNMENTS = {"L": "lawful", "N": "neutral", "C": "chaotic", "G": "good", "E": "evil", "U": "unaligned"}
_ALIGNMENTS |= {"A": "any alignment", "NX": "neutral", "NY": "neutral"}


def knows(record: Node) -> bool:
    """Return whether the record is in this format. The oldest files have the AC as text, as other formats do."""
    oldest = (
        "ac" in record and "str" in record and ("source" in record or "action" in record) and "actions" not in record
    )
    return "_copy" in record or ("name" in record and (isinstance(record["ac"].value, list) or oldest))


def read(records: list[Node], file_name: str) -> FoundInFile:
    bases = BaseCreatures({folded(record["name"].text): record for record in reversed(records)}, _derived)
    return FoundInFile(
        "5etools", [CreatureDraft(record["name"].text, partial(_derived, record, bases)) for record in records]
    )


def _derived(monster: Node, bases: BaseCreatures) -> Printed:
    printed, copy = _printed(monster), monster["_copy"]
    if not copy:
        return printed
    printed = bases.onto(copy["name"].text, printed, "srd52" if copy["source"].text == "XMM" else "srd51")
    left = ["template"] if copy["_templates"] | copy["_trait"] else []
    for section, changes in copy["_mod"].items():
        for change in changes:
            if changed := _modified(printed, section, change):
                printed = changed
            else:
                left.append(f"{section}: {change.inner('mode').text}")
    return replace(printed, unread=[*printed.unread, *(f"The change {quoted(one)} was not made." for one in left)])


def _modified(printed: Printed, section: str, change: Node) -> Printed | None:
    if not (kind := _SECTIONS.get(section)):
        return None
    old, new = entries(printed, kind), [_passage(item, kind) for item in change["items"]]
    named = {_bare(name.text) for name in change["names"] | change["replace"]}
    kept = [entry for entry in old if _bare(entry.heading) not in named]
    match change.inner("mode").text:
        case "appendArr" | "insertArr" | "appendIfNotExistsArr" | "replaceArr" | "replaceOrAppendArr" | "removeArr":
            return with_entries(printed, kind, kept + new)
        case "prependArr":
            return with_entries(printed, kind, new + old)
        case "remove":
            return with_entries(printed, kind, [])
    return None


def _bare(heading: str) -> str:
    return folded(split_heading(untagged(heading))[0])


def _printed(monster: Node) -> Printed:
    ac, hp, kind = next(iter(monster["ac"]), Node()), monster["hp"], monster["type"]
    worn = untagged(ac["from"].text)
    printed = Printed(
        name=monster["name"].text,
        size=next(iter(monster["size"]), Node()).text,
        kind=with_note(kind.inner("type").inner("choose").joined(joint=" or "), kind["tags"].joined("tag")),
        alignment=_alignment(monster["alignment"]),
        ac=untagged(f"{with_note(ac.inner('ac', 'special').text, worn)} {ac['condition'].text}").strip(),
        hp=untagged(with_note(hp.inner("average", "special").text, hp["formula"].text)),
        speed=_speed(monster["speed"]),
        scores={ability: monster[ability].inner("special").text for ability in ABILITIES},
        saves=_bonuses(monster["save"]),
        skills=_bonuses(monster["skill"]),
        vulnerable=_listed(monster["vulnerable"], "vulnerable"),
        resist=_listed(monster["resist"], "resist"),
        immune=_listed(monster["immune"], "immune"),
        immune_conditions=_listed(monster["conditionImmune"], "conditionImmune"),
        gear=", ".join(item.inner("item").text.partition("|")[0] for item in monster["gear"]),
        senses=untagged(monster["senses"].text),
        perception=monster["passive"].text,
        languages=untagged(monster["languages"].text),
        cr=monster["cr"].inner("cr").text,
        xp=monster["cr.xp"].text,
        legendary=monster["legendaryActions"].text,
        passages=list(_passages(monster)),
        lore=entry_text(monster["fluff.entries"]),
    )
    try:
        return replace(printed, initiative=_initiative(monster, printed))
    except Refusal as refusal:
        return replace(printed, unread=[f"The initiative was not worked out. {refusal}"])


def _bonuses(node: Node) -> str:
    """Return saves or skills as a book prints them. The oldest files have the printed line."""
    return bonuses((name, bonus.text) for name, bonus in node.items() if name != "other") if node.mapping else node.text


def _initiative(monster: Node, printed: Printed) -> int | str:
    if not (times := monster["initiative.proficiency"].whole("Its proficiency")):
        return monster["initiative"].inner("initiative").text
    return FIFTH.modifier(monster["dex"].whole("Dex")) + times * proficiency_at(str(printed.cr))


def _passages(monster: Node) -> Iterator[Passage]:
    for section, kind in _SECTIONS.items():
        yield from (_passage(entry, kind) for entry in monster[section])
    for casting in monster["spellcasting"]:
        kind = _SECTIONS.get(casting["displayAs"].text, "trait")
        yield Passage(untagged(casting["name"].text) or "Spellcasting", spellcasting_text(casting), kind)


def _passage(entry: Node, kind: Kind) -> Passage:
    return Passage(untagged(entry["name"].text) or "Note", entry_text(entry.inner("entries", "entry", "text")), kind)


def _alignment(letters: Node) -> str:
    """Return the alignment in words. More than two letters list the alignments that are allowed."""
    if any(choice.mapping for choice in letters):
        return " or ".join(choice["special"].text or _alignment(choice["alignment"]) for choice in letters)
    words = [_ALIGNMENTS.get(letter.text, letter.text) for letter in letters]
    return " ".join(words) if len(words) <= 2 else "various alignments"


def _speed(speed: Node) -> str:
    modes = ((name, value.inner("number").text) for name, value in speed.items() if name != "alternate")
    return distances((name.replace("canHover", "hover"), feet) for name, feet in modes) if speed.mapping else speed.text


def _listed(node: Node, key: str) -> str:
    """Return resistances or immunities as a book prints them.

    A group with a note is a clause of its own, since the note is about that group alone.
    """
    groups = (
        " ".join(filter(None, (one["preNote"].text, _listed(one[key], key), one["note"].text, one["special"].text)))
        for one in node
        if one.mapping
    )
    return untagged("; ".join(filter(None, (", ".join(one.text for one in node if not one.mapping), *groups))))
