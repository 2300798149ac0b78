"""Giving facts to a combatant, and what that does to an AC that was called as one number."""

from msgspec.structs import replace

from flatfoot.fight.facts.field_table import FIELDS, field_named
from flatfoot.rules.armor.printed_ac import book_ac, split_ac, unarmored_ability
from flatfoot.rules.armor.sheet_ac import reconciled, sheet_ac, table_ac
from flatfoot.rules.classes.sheet import as_stated
from flatfoot.rules.combatant import Combatant, SuitWear
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

Facts = tuple[tuple[str, str], ...]  # (field, text), as typed; a switch alone has no text
NO_SUIT = "none"  # the key of natural armor in `Combatant.stowed`
# These are checked against the other facts, or worked out from them.
_LAST = ("level", "feature", "uses", "attacks", "attack", "extra")


def checked_name(name: str) -> str:
    name = " ".join(name.replace('"', "").split())
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(f"A name needs 1 to {MAX_NAME} characters.")
    return name


def with_facts(who: Combatant, facts: Facts, rules: RuleSet) -> Combatant:
    """Return the combatant with these facts. Its stat block is as stated, so its features have yet to be added."""
    who = replace(who, creature=as_stated(who.creature))
    old = who.creature
    game = rules.game
    keyed = sorted(((field_named(key), text) for key, text in facts), key=_place)
    keys = {key for key, _ in keyed}
    new = _given(who, keyed, rules)
    if new.side != who.side or not new.in_party:
        new = replace(new, turned=new.turned and new.in_party and "turned" in keys, won_over=False)
    if "name" in keys:
        new = _renamed(new, checked_name(dict(keyed)["name"]))
    creature = new.creature

    explaining = _explaining(old, creature, keys, game)
    if "ac" in keys:
        creature = _with_ac(new, creature.ac, rules)
    elif explaining or (old.ac is not None and old.armor is None and new.character != who.character):
        moved = _given(who, [fact for fact in keyed if fact[0] not in explaining], rules).creature
        creature = _with_ac(new, book_ac(moved, game), rules)
    else:
        creature = _with_moved_ac(old, _regeared(old, creature, "natural" in keys), rules)
        if new.character and not who.character:
            creature = reconciled(creature, rules)
    if "natural" in keys and creature.nimbleness is not None:
        creature = replace(creature, hide=creature.natural)
    elif "ac" in keys and creature.ac != old.ac:
        creature = replace(creature, hide=None)
    new = with_creature(replace(new, creature=old), old if creature == old else creature)
    if new.earlier_health and max_hp(new, rules) != max_hp(who, rules):
        return replace(new, earlier_health=None)
    return new


def _place(fact: tuple[str, str]) -> int:
    if fact[0] == "forget":  # it keeps its place among the features, since the later word on one of them wins
        return _LAST.index("feature")
    return _LAST.index(fact[0]) if fact[0] in _LAST else -1


def with_creature(who: Combatant, creature: Creature) -> Combatant:
    """Give a combatant another stat block. If its armor differs, each suit keeps its own wear."""
    taken_off, put_on = _suit(who.creature), _suit(creature)
    if taken_off == put_on:
        return replace(who, creature=creature)
    stowed = dict(who.stowed)
    if who.marks or who.steps:
        stowed[taken_off] = SuitWear(who.marks, who.steps)
    wear = stowed.pop(put_on, SuitWear())
    return replace(who, creature=creature, marks=wear.marks, steps=wear.steps, stowed=stowed)


def _suit(creature: Creature) -> str:
    """Return its key in `Combatant.stowed`."""
    return creature.armor or NO_SUIT


def _explaining(old: Creature, new: Creature, keys: set[str], game: Edition) -> set[str]:
    """Return the facts that explain the AC instead of moving it: those first stated while the armor is unnamed."""
    if not old.unnamed:
        return set()
    unstated = {"dex": "dex" not in old.scores, "armor": old.armor is None, "shield": old.shield is None}
    ability = unarmored_ability(new, game)
    if ability and 0 < game.ability(new, ability) <= old.remainder:
        unstated |= {"class": old.class_name is None, ability: ability not in old.scores}
    return {key for key in keys if unstated.get(key)}


def _with_ac(who: Combatant, ac: int | None, rules: RuleSet) -> Creature:
    if ac is None:
        return replace(who.creature, remainder=0, inferred_dex=None, unnamed=False)
    creature = split_ac(who.creature, ac, rules.game, character=who.character)
    return reconciled(creature, rules) if who.character else creature


def _with_moved_ac(old: Creature, new: Creature, rules: RuleSet) -> Creature:
    """Keep `ac`, which lists and exports show, in step with a change to its parts."""
    before, after = book_ac(old, rules.game), book_ac(new, rules.game)
    if old.ac is None or before == after:
        return new
    follows_table = sheet_ac(old, rules) != before
    return replace(new, ac=(follows_table and table_ac(new, rules)) or after)


def _given(who: Combatant, facts: list[tuple[str, str]], rules: RuleSet) -> Combatant:
    for key, text in facts:
        who = FIELDS[key].give(who, text.strip(), rules)
    return who


def _renamed(who: Combatant, name: str) -> Combatant:
    """Return the combatant under a new name. A monster gets a nickname, so that it stays one of its group."""
    if who.character or not (who.suffix or who.creature.source):
        return replace(who, creature=replace(who.creature, name=name), nickname="", number=0, letter="")
    return replace(who, nickname="" if name == who.creature.name + who.suffix else name)


def _regeared(old: Creature, new: Creature, natural_stated: bool) -> Creature:
    """Return the creature without the unexplained part of its printed AC, if its armor has changed."""
    rest = max(new.remainder, 0)
    was_worn = old.armor not in (None, "none")
    if natural_stated and not was_worn:
        return replace(new, remainder=new.remainder - rest)
    if (old.armor, old.armor_magic) == (new.armor, new.armor_magic):
        return new
    natural = new.natural if was_worn else new.natural + rest
    return replace(new, remainder=new.remainder - rest, natural=natural)
