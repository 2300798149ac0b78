"""Help with what is typed into a combatant's form: spells among its attacks, and facts that are refused."""

import re
from functools import cache

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_casting import cast
from flatfoot.bestiary.spells import Spell
from flatfoot.fight.facts import parse_values
from flatfoot.fight.facts.set_facts import Facts
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.rules.combat.weapon_attack import weapon_action
from flatfoot.rules.creatures.action import Action, Form
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import TYPES, UNTYPED, parse_damage
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

_SPELL_ATTACK = re.compile(r"\b(melee|ranged) spell attack", re.IGNORECASE)
_DAMAGE_TYPE = re.compile(rf"(?<!or )\b({'|'.join(TYPES)}) damage", re.IGNORECASE)
_REMARK = re.compile(r"\(.*?\)")
_SAVE = re.compile(r"\b(?:dc ?\d+|saves?|half)\b", re.IGNORECASE)
_NAME = re.compile(r"(.*?)(?:\s+(?:dc\b|dc\d|[+−-]?\d|d\d).*)?", re.IGNORECASE)
_NOT_ITS_NAME = re.compile(r"^\w+['’]s\s|\(.*?\)")  # its inventor's, or a remark


def complete_attack_line(text: str, creature: Creature, rules: RuleSet) -> str:
    """Return an attack line with the damage type and forms that its name implies, unless it was stored without them."""
    try:
        action = parse_values.attack(text, creature, rules)
    except Refusal:
        return text
    kind, forms = _implied_type_and_forms(action.name, creature, rules)
    stored, words = creature.action(action.name), text.split()
    if kind and _is_untyped(action) and UNTYPED not in text.lower() and not (stored and _is_untyped(stored)):
        end = max(n for n, word in enumerate(words) if word.lower() not in parse_values.FORMS) + 1
        text = " ".join([*words[:end], kind, *words[end:]]) if words[end:] else _appended(text, kind)
    if forms and not action.forms and not (stored and stored.attack and not stored.forms):
        text = _appended(text, " ".join(forms))
    return text


def refusal_with_advice(refusal: str, attacks: list[str], creature: Creature, rules: RuleSet) -> str:
    """Return the refusal, or, if it was of an attack that has no attack roll, advice on where that goes instead."""
    for text in attacks:
        try:
            parse_values.attack(text, creature, rules)
        except Refusal as error:
            if str(error) in refusal:
                return _advice(" ".join(text.split()), rules) or refusal
    return refusal


def valid_facts(fight: Fight, who: int, facts: Facts) -> Facts:
    """Return the facts that are not refused. No attack is forgotten while the line that replaces it is refused."""
    valid: Facts = ()
    for fact in facts:
        try:
            run_command(fight, EditCombatant(who, (*valid, fact)), ProgramDice(0))
        except Refusal:
            if fact[0] in ("attack", "extra"):
                valid = tuple(kept for kept in valid if kept[0] != "forget")
        else:
            valid += (fact,)
    return valid


def _appended(text: str, words: str) -> str:
    return f"{text}{'' if text.endswith(' ') else ' '}{words}"


def _is_untyped(action: Action) -> bool:
    return bool(action.attack and [part.type for part in parse_damage(action.attack.damage)] == [UNTYPED])


def _implied_type_and_forms(name: str, creature: Creature, rules: RuleSet) -> tuple[str, tuple[Form, ...]]:
    """Return the damage type of a weapon or attack spell, unless the caster chooses it, and a spell's forms."""
    weapon = weapon_action(_REMARK.sub("", name), creature, rules)
    if weapon and weapon.attack:
        return parse_damage(weapon.attack.damage)[0].type, ()
    spell = _spell(name, rules)
    if not spell or not (spell_attack := _SPELL_ATTACK.search(spell.text)):
        return "", ()
    damage_type = _DAMAGE_TYPE.search(spell.text, spell_attack.end()) or _DAMAGE_TYPE.search(spell.text)
    kind = damage_type[1].lower() if damage_type else ""
    if attack := cast(spell, bonus=0, dc=None, level=1).attack:
        return kind, attack.forms
    return kind, ("ranged", "spell") if spell_attack[1].lower() == "ranged" else ("spell",)


def _advice(text: str, rules: RuleSet) -> str:
    """Return how to enter a spell or save that was typed as an attack line, or ""."""
    found = _NAME.fullmatch(text)
    name, has_spells = found[1] if found else text, rules.game.has_srd_spells
    spell = _spell(name, rules)
    if spell and _SPELL_ATTACK.search(spell.text):
        example = "Fire bolt +7 2d10 fire" if has_spells else f"{spell.name} +1 1d6"
        return f"Give {spell.name} its bonus and damage, as in “{example}”."
    if spell:
        return f"{spell.name} needs only its name. Its numbers follow the class, the level and the scores."
    if _SAVE.search(text):
        return f"Give {name} its DC and ability, as in “{name} DC 13 Con 3d6 thunder half”."
    return ""


def _spell(name: str, rules: RuleSet) -> Spell | None:
    spells = _spells(rules.game.source)
    return spells.get(_lookup_key(name)) or spells.get(_lookup_key(_NOT_ITS_NAME.sub("", name)))


@cache
def _spells(source: str) -> dict[str, Spell]:
    """Return the spells of both editions. Where both have one, that of `source` wins."""
    books = (catalog.spellbook(key) for key in (*catalog.SRDS, source))
    return {_lookup_key(spell.name): spell for book in books for spell in book.values()}


def _lookup_key(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))
