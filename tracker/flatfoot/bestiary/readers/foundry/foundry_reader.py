"""Foundry VTT's dnd5e actors, from the system's first versions on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.sheet_facts import SheetFacts
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile, failed_draft
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import SENSES, attacks_per_turn, bonuses, class_named, distances, with_note
from flatfoot.bestiary.readers.foundry import foundry_totals as totals
from flatfoot.bestiary.readers.foundry.foundry_actor import FoundryActor, levels
from flatfoot.bestiary.readers.foundry.foundry_effects import system_of
from flatfoot.bestiary.readers.foundry.foundry_items import FoundryItem
from flatfoot.bestiary.readers.foundry.foundry_text import DescriptionContext, description, names_by_id
from flatfoot.bestiary.readers.sheets.sheet_entries import class_levels
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import WEAPON_TYPES
from flatfoot.rules.refusal import Refusal, quoted

T = TypeVar("T")

_DISTANCES = ("walk", "burrow", "climb", "fly", "swim", "hover", *SENSES, "special")
_SIZES = {"sm": "small", "med": "medium", "lg": "large", "grg": "gargantuan"}
_BYPASSES = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_SKILLS = {
    "acr": "acrobatics",
    "ani": "animal handling",
    "arc": "arcana",
    "ath": "athletics",
    "dec": "deception",
    "his": "history",
    "ins": "insight",
    "itm": "intimidation",
    "inv": "investigation",
    "med": "medicine",
    "nat": "nature",
    "prc": "perception",
    "prf": "performance",
    "per": "persuasion",
    "rel": "religion",
    "slt": "sleight of hand",
    "ste": "stealth",
    "sur": "survival",
}


def knows(record: Node) -> bool:
    return "abilities" in system_of(record) and "type" in record


def read(records: list[Node], file_name: str) -> FoundInFile:
    return FoundInFile("Foundry VTT", [_draft(record) for record in records])


def _draft(record: Node) -> CreatureDraft:
    name, kind = record["name"].text, record["type"].text
    game = (record["_stats.systemId"] or record["flags.exportSource.system"]).text
    if game and not game.startswith("dnd5"):
        return failed_draft(name, f"It is for Foundry's game system {quoted(game)}, and only dnd5e is read.")
    if kind not in ("npc", "character"):
        return failed_draft(name, f"It is of the type {quoted(kind)}, not an NPC or a character.")
    return CreatureDraft(name, partial(_printed, record), system_of(record)["attributes.hp.value"].text)


def _printed(record: Node) -> Printed:
    actor, name = FoundryActor(record), record["name"].text
    attributes, details, traits = (actor.system[key] for key in ("attributes", "details", "traits"))
    context, unread = DescriptionContext(name, actor, names_by_id(actor.items)), list[str]()

    def worked_out(what: str, work: Callable[[FoundryActor], T]) -> T | None:
        try:
            return work(actor)
        except Refusal as refusal:
            unread.append(f"{what} could not be worked out. {refusal}")
            return None

    return Printed(
        name=name,
        character=actor.character,
        class_name=class_named(max(actor.classes, key=levels)["name"].text) if actor.classes else None,
        level=actor.level or None,
        size=_SIZES.get(traits["size"].text, traits["size"].text),
        kind=with_note(details["type"].inner("custom", "value").text, details["type.subtype"].text),
        alignment=details["alignment"].text,
        ac=worked_out("Its AC", totals.armor_class),
        hp=worked_out("Its hit points", totals.hit_points),
        initiative=worked_out("Its initiative", totals.initiative),
        speed=worked_out("Its speed", partial(_distances, "movement")) or attributes["speed"].inner("value").text,
        scores={ability: score or None for ability, score in actor.scores.items()},
        saves=worked_out("Its saves", totals.saves) or "",
        skills=worked_out("Its skills", _skills) or "",
        vulnerable=_listed(traits["dv"]),
        resist=_listed(traits["dr"]),
        immune=_listed(traits["di"]),
        immune_conditions=_listed(traits["ci"]),
        senses=worked_out("Its senses", partial(_distances, "senses")) or traits["senses"].inner("value").text,
        perception=worked_out("Its passive Perception", lambda actor: actor.passive("prc")),
        languages=_listed(traits["languages"]).title(),
        cr=None if actor.character else details["cr"].text,
        legendary=actor.system["resources.legact.max"].text.removeprefix("0"),
        attacks_per_turn=_attacks_per_turn(actor) if actor.character else 1,
        passages=list(_entries(context, unread)),
        slots=worked_out("Its spell slots", totals.spell_slots) or (),
        lore=description(details["biography"].inner("value").text, context),
        unread=unread,
        sheet=worked_out("Its features", _sheet) if actor.character else None,
    )


def _sheet(actor: FoundryActor) -> SheetFacts:
    first = actor.system["details.originalClass"].text
    classes = sorted(actor.classes, key=lambda item: (item["_id"].text != first, -levels(item)))
    feats = [FoundryItem(document, actor) for document in actor.owned("feat")]
    return SheetFacts(
        levels=class_levels((item["name"].text, levels(item)) for item in classes),
        subclasses=[item["name"].text for item in actor.owned("subclass")],
        species=[item["name"].text for item in actor.owned("race")],
        edition="2024" if any(item["system.source.rules"].text == "2024" for item in classes) else "2014",
        training=[one.text for one in actor.system["traits.armorProf.value"]],
        uses={
            feat.name: int(most)
            for feat in feats
            if (most := feat.system["uses.max"].text).isdecimal() and len(most) < 4
        },
        damages={feat.name: damage for feat in feats if (damage := feat.extra_damage())},
    )


def _attacks_per_turn(actor: FoundryActor) -> int:
    fighter = sum(levels(item) for item in actor.classes if class_named(item["name"].text) == "fighter")
    return attacks_per_turn((feat["name"].text for feat in actor.owned("feat")), fighter)


def _skills(actor: FoundryActor) -> str:
    trained = (key for key, skill in actor.system["skills"].items() if skill["value"])
    return bonuses((_SKILLS.get(key, key), str(actor.skill(key))) for key in trained)


def _distances(key: str, actor: FoundryActor) -> str:
    stored = actor.system["attributes"][key]
    pairs = [
        (name, value.text if name in ("hover", "special") else str(actor.number(value)))
        for name, value in (*stored.items(), *stored["ranges"].items())
        if value and name in _DISTANCES
    ]
    return distances(pairs, "m" if stored["units"].value == "m" else "ft.")


def _listed(trait: Node) -> str:
    """Return a trait as a book prints it. Before it had `bypasses`, "physical" stood for nonmagical weapons."""
    if not (names := [one.text for one in trait["value"]]):
        return trait["custom"].text
    bypasses = [_BYPASSES.get(one.text, one.text) for one in trait["bypasses"]]
    if not bypasses and "physical" in names:
        bypasses = ["magical"]
    weapons = [name for name in WEAPON_TYPES if bypasses and (name in names or "physical" in names)]
    others = ", ".join(name for name in names if name not in (*weapons, "physical", "custom"))
    proviso = f"{', '.join(weapons)} from attacks that aren’t {' or '.join(bypasses)}" if weapons else ""
    return "; ".join(filter(None, (others, proviso, trait["custom"].text)))


def _entries(context: DescriptionContext, unread: list[str]) -> Iterator[Passage | Action]:
    for item in (FoundryItem(document, context.actor) for document in context.actor.items):
        if not item.listed:
            continue
        unread += (
            f"The enchantment of {quoted(item.name)} leaves out {quoted(key)}." for key in item.unapplied_changes
        )
        try:
            yield item.action(context)
        except Refusal as refusal:
            unread.append(f"The numbers of {quoted(item.name)} were not worked out. {refusal}")
            yield Passage(item.name, description(item.html, replace(context, system=item.system)), item.kind)
