"""A D&D Beyond character's weapons, features and spells, as entries."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.common.markup import plain_paragraphs
from flatfoot.bestiary.readers.sheets import beyond_totals as totals
from flatfoot.bestiary.readers.sheets.beyond_totals import BeyondCharacter, ability_of, whole
from flatfoot.bestiary.readers.sheets.sheet_entries import (
    Caster,
    bundled_spell,
    cantrip_tier,
    grown,
    own_spell,
    weapon_entry,
)
from flatfoot.bestiary.text.prose import folded, tidy
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Kind, Rider, Save
from flatfoot.rules.damage import TYPES, UNTYPED, DamagePart, damage_text
from flatfoot.rules.dice import Dice, parse_dice

_RANGED = 2  # an `attackType`
_SHORT_REST = "1"  # a `resetType`
_CATEGORIES = {1: "simple-weapons", 2: "martial-weapons", 3: "firearms"}
_ACTIVATIONS: dict[int, Kind] = {1: "action", 3: "bonus", 4: "reaction"}
_DAMAGE_TYPES = "bludgeoning piercing slashing necrotic acid cold fire lightning thunder poison psychic radiant force"
_BOOKKEEPING = re.compile(
    r"(?i)(?:\d+: )?(?:hit points|proficiencies|equipment|(?:\w+ )?ability score \w+|languages?|age|size|speed"
    r"|alignment|creature type|(?:superior )?darkvision|core \w+ traits|\w+ subclass|expertise|skills"
    r"|(?:initiate a )?circle spell.*)"  # every caster is given these
)


def weapons(character: BeyondCharacter) -> Iterator[Action]:
    """Yield an attack for each weapon that it carries, those that are equipped first."""
    for item in sorted(character.items, key=lambda item: not item["equipped"]):
        stats = next(iter(item["definition.weaponBehaviors"]), item["definition"])
        if stats["attackType"] and (stats["damage.diceString"] or stats["fixedDamage"]):
            name = (character.typed(totals.NAME, item["id"]) or item["definition.name"]).text
            offhand = character.typed(totals.OFFHAND, item["id"])
            attack = _weapon_attack(character, item, stats)
            yield weapon_entry(f"{name} (offhand)" if offhand else name, attack, "bonus" if offhand else "action")


def _weapon_attack(character: BeyondCharacter, item: Node, stats: Node) -> AttackStats:
    def typed(kind: int) -> Node:
        return character.typed(kind, item["id"]) if item["id"] else NOTHING

    properties = {one["name"].text for one in stats["properties"]}
    reach = "ranged" if whole(stats["attackType"]) == _RANGED else "melee"
    dice = parse_dice((stats["damage.diceString"] | stats["fixedDamage"]).text)
    abilities = ["str", "dex"] if "Finesse" in properties else ["dex" if reach == "ranged" else "str"]
    if stats["isMonkWeapon"] and (martial := _martial_die(character)):
        abilities, dice = [*abilities, "dex"], max(dice, martial, key=lambda dice: dice.highest)
    if typed(totals.HEX_WEAPON):
        abilities.append("cha")
    modifier = max(map(character.modifier, abilities))
    awake = item["isAttuned"] or not item["definition.canAttune"]
    granted = character.granted(item) if awake else []
    magic = sum(whole(one["value"]) for one in granted if one["subType"].value == "magic")
    own_names = (folded(item["definition"][key].text).replace(" ", "-") for key in ("type", "name"))
    trained = character.having("proficiency", _CATEGORIES.get(whole(stats["categoryId"]), ""), *own_names)
    subjects = ("weapon-attacks", f"{reach}-weapon-attacks", f"{reach}-attacks")
    bonus = modifier + magic + character.bonus(*subjects) + (character.proficiency if trained else 0)
    one_hand = ("one-handed-melee-attacks",) if reach == "melee" and "Two-Handed" not in properties else ()
    extra = magic + character.bonus(*subjects, *one_hand, kind="damage") + whole(typed(totals.DAMAGE_BONUS))
    both_hands = any(one["subType"].value == "two-weapon-fighting" for one in character.modifiers)
    extra += min(modifier, 0) if typed(totals.OFFHAND) and not both_hands else modifier
    parts, riders = [DamagePart(dice.plus(extra), _damage_type(stats["damageType"].text))], []
    for one in (one for one in granted if one["type"].value == "damage" and (one["dice"] or one["value"])):
        part = DamagePart(parse_dice((one["dice.diceString"] | one["value"]).text), _damage_type(one["subType"].text))
        if restriction := tidy(one["restriction"].text)[:80]:
            riders.append(Rider(restriction, damage_text((part,))))
        else:
            parts.append(part)
    marks: dict[Form, object] = {
        "ranged": reach == "ranged",
        "magic": magic or item["definition.magic"],
        "silvered": typed(totals.SILVERED),
    }
    override = typed(totals.HIT_OVERRIDE)
    bonus = whole(override) if override.stated else bonus + whole(typed(totals.HIT_BONUS))
    return AttackStats(bonus, damage_text(tuple(parts)), tuple(form for form in marks if marks[form]), tuple(riders))


def _martial_die(character: BeyondCharacter) -> Dice | None:
    """Return the die of the class feature that its martial-arts attack belongs to."""
    owners = {one["componentId"].text for one in character.record["actions.class"] if one["isMartialArts"]}
    features = (feature for one in character.classes for feature in one["classFeatures"])
    scales = (feature["levelScale"] for feature in features if feature["definition.id"].text in owners)
    return next((parse_dice(scale["dice.diceString"].text) for scale in scales if scale["dice.diceString"]), None)


def _damage_type(name: str) -> str:
    return name.lower() if name.lower() in TYPES else UNTYPED


def features(character: BeyondCharacter) -> Iterator[Action]:
    """Yield its actions with their uses and rolls, and then its other features as text."""
    record = character.record
    actions = [*(one for _, some in record["actions"].items() for one in some), *record["customActions"]]
    yield from (_action(character, one) for one in actions if _is_shown(one) and not one["isMartialArts"])
    gained = [
        feature["definition"]
        for one in character.classes
        for feature in one["classFeatures"]
        if whole(feature["definition.requiredLevel"]) <= whole(one["level"])
    ]
    gained += (one["definition"] for one in (*record["feats"], *record["race.racialTraits"]))
    options = [one for _, some in record["options"].items() for one in some]
    owners = {feature["id"].text: feature for feature in gained}
    choices = {one["componentId"].text for one in (*record["options.class"], *character.having("set", "subclass"))}
    for feature in filter(_is_shown, gained):
        if feature["id"].text not in choices:  # of those, only what was chosen says anything
            yield Action(tidy(feature["name"].text), "trait", _description(feature))
    for option in options:
        owner, chosen = owners.get(option["componentId"].text), option["definition"]
        if _is_shown(chosen) and (owner is None or not _is_bookkeeping(owner)):
            names = [tidy(one["name"].text) for one in (owner, chosen) if one]
            yield Action(names[-1] if ":" in names[-1] else ": ".join(names), "trait", _description(chosen))


def _is_shown(feature: Node) -> bool:
    return bool(tidy(feature["name"].text)) and not feature["hideInSheet"] and not _is_bookkeeping(feature)


def _is_bookkeeping(feature: Node) -> bool:
    return bool(_BOOKKEEPING.fullmatch(tidy(feature["name"].text)))


def _description(record: Node) -> str:
    return plain_paragraphs(re.sub(r"\[/?\w{3,12}\]", "", (record["description"] or record["snippet"]).text))


def _action(character: BeyondCharacter, stored: Node) -> Action:
    kind = _ACTIVATIONS.get(whole(stored["activation.activationType"] | stored["activationType"]), "trait")
    entry = _limited(
        character,
        Action(tidy(stored["name"].text).replace(" - ", ": "), kind, _description(stored)),
        stored["limitedUse"],
    )
    ability = ability_of(stored["abilityModifierStatId"] | stored["statId"])
    modifier = character.modifier(ability) if ability else 0
    custom = (
        f"{stored['diceCount'].text}d{stored['diceType'].text}" if stored["diceCount"] and stored["diceType"] else ""
    )
    dice = parse_dice(stored["dice.diceString"].text or custom or "0").plus(whole(stored["fixedValue"]))
    harm = dict(enumerate(_DAMAGE_TYPES.split(), 1)).get(whole(stored["damageTypeId"]))
    if save := ability_of(stored["saveStatId"]):
        dc = whole(stored["fixedSaveDc"]) or 8 + character.proficiency + modifier
        damage = f"{dice} {harm}" if harm and dice.groups else ""
        half = bool(damage) and "half" in entry.text + stored["saveSuccessDescription"].text
        # Only damage is worth leaving the class data for, which knows what else a save does.
        return replace(entry, save=Save(save, dc, damage, half=half)) if damage else entry
    reach = whole(stored["attackTypeRange"] | stored["rangeId"])
    rolls = stored["isProficient"] or stored["attackSubtype"] or stored["fixedToHit"]
    if not (rolls and reach and dice.groups and (ability or stored["fixedToHit"])):
        return entry
    bonus = modifier + (character.proficiency if stored["isProficient"] else 0) + whole(stored["toHitBonus"])
    damage = f"{dice.plus(modifier + whole(stored['damageBonus']))} {harm or ''}".strip()
    attack = AttackStats(whole(stored["fixedToHit"]) or bonus, damage, ("ranged",) if reach == _RANGED else ())
    return replace(entry, kind="action" if kind == "trait" else kind, attack=attack)


def _limited(character: BeyondCharacter, entry: Action, limit: Node) -> Action:
    ability = ability_of(limit["statModifierUsesId"])
    uses = whole(limit["maxUses"]) + (max(1, character.modifier(ability)) if ability else 0)
    if limit["useProficiencyBonus"]:
        times = whole(limit["proficiencyBonusOperator"]) == 2
        uses = uses * character.proficiency if times else uses + character.proficiency
    if uses <= 0:
        return entry
    per_rest = limit["resetType"].text == _SHORT_REST
    note = "; ".join(filter(None, (f"{uses}/Short Rest" if per_rest else f"{uses}/Day", entry.note)))
    return replace(entry, uses=uses, per_rest=per_rest, note=note)


def casting_ability(one: Node) -> str:
    """Return the spellcasting ability of a class, or ""."""
    return ability_of(one["definition.spellCastingAbilityId"] or one["subclassDefinition.spellCastingAbilityId"])


def caster(character: BeyondCharacter, ability: str) -> Caster:
    bonus = character.proficiency + character.modifier(ability)
    return Caster(
        bonus + character.bonus("spell-attacks"),
        8 + bonus + character.bonus("spell-save-dc"),
        character.level,
        "srd52" if character.is_revised else "srd51",
    )


def spells(character: BeyondCharacter) -> Iterator[Action]:
    """Yield the spells that it has ready: those of its classes, and then those of its other features and items."""
    record = character.record
    usual = next(filter(None, map(casting_ability, character.classes)), "cha")
    for group in record["classSpells"]:
        owner = next((one for one in character.classes if one["id"].value == group["characterClassId"].value), NOTHING)
        prepares = owner["definition.spellPrepareType"] and any(one["prepared"] for one in group["spells"])
        for one in group["spells"]:
            if not (prepares and one["definition.level"]) or one["prepared"] or one["alwaysPrepared"]:
                yield _spell(character, one, casting_ability(owner) or usual)
    active = {item["definition.id"].text for item in character.items if character.is_active(item)}
    for origin, some in record["spells"].items():
        for one in some:
            if origin != "item" or one["componentId"].text in active:
                spell = _spell(character, one, usual)
                yield spell if one["usesSpellSlot"] else _limited(character, replace(spell, slot=0), one["limitedUse"])


def _spell(character: BeyondCharacter, stored: Node, ability: str) -> Action:
    spell = stored["definition"]
    by = caster(character, ability_of(stored["spellCastingAbilityId"]) or ability)
    by = by._replace(dc=whole(stored["overrideSaveDc"]) or by.dc)
    if not spell["isHomebrew"] and (bundled := bundled_spell(spell["name"].text, by)):
        return bundled
    harms = (one for one in spell["modifiers"] if one["type"].value == "damage" and one["die.diceString"])
    harm, level = next(harms, NOTHING), whole(spell["level"])
    damage = ""
    if harm:
        dice = parse_dice(harm["die.diceString"].text).plus(
            character.modifier(ability) if harm["usePrimaryStat"] else 0
        )
        damage = damage_text((DamagePart(dice, _damage_type(harm["subType"].text)),))
    made = own_spell(
        spell["name"].text,
        _description(spell),
        by,
        attack=("ranged" if whole(spell["attackType"]) == _RANGED else "melee") if spell["requiresAttackRoll"] else "",
        save=ability_of(spell["saveDcAbilityId"]) if spell["requiresSavingThrow"] else "",
        damage=damage if level else grown(damage, cantrip_tier(character.level)),
    )
    return replace(made, slot=level, concentration=bool(spell["concentration"]))
