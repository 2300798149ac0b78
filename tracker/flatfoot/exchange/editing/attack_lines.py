"""Help with what is typed into a combatant's form: spells among its attacks, and facts that are refused."""

import re
from functools import cache

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spells import Spell, cast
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

_AIMED = re.compile(r"\b(melee|ranged) spell attack", re.IGNORECASE)
_DEALT = re.compile(rf"(?<!or )\b({'|'.join(TYPES)}) damage", re.IGNORECASE)
_REMARK = re.compile(r"\(.*?\)")
_SAVE = re.compile(r"\b(?:dc ?\d+|saves?|half)\b", re.IGNORECASE)
_NAME = re.compile(r"(.*?)(?:\s+(?:dc\b|dc\d|[+−-]?\d|d\d).*)?", re.IGNORECASE)
_NOT_ITS_NAME = re.compile(r"^\w+['’]s\s|\(.*?\)")  # its inventor's, or a remark


def completed(text: str, creature: Creature, rules: RuleSet) -> str:
    """The line with the damage type and forms that its name implies, unless the attack was stored without them."""
    try:
        action = parse_values.attack(text, creature, rules)
    except Refusal:
        return text
    kind, forms = _implied(action.name, creature, rules)
    stored, words = creature.action(action.name), text.split()
    if kind and _is_untyped(action) and UNTYPED not in text.lower() and not (stored and _is_untyped(stored)):
        end = max(n for n, word in enumerate(words) if word.lower() not in parse_values.FORMS) + 1
        text = " ".join([*words[:end], kind, *words[end:]]) if words[end:] else _followed(text, kind)
    if forms and not action.forms and not (stored and stored.attack and not stored.forms):
        text = _followed(text, " ".join(forms))
    return text


def advised(refusal: str, attacks: list[str], creature: Creature, rules: RuleSet) -> str:
    """Says where it goes instead, if what was refused is an attack that has no attack roll."""
    for text in attacks:
        try:
            parse_values.attack(text, creature, rules)
        except Refusal as error:
            if str(error) in refusal:
                return _elsewhere(" ".join(text.split()), rules) or refusal
    return refusal


def accepted(fight: Fight, who: int, facts: Facts) -> Facts:
    """Those that are not refused. No attack is forgotten while the line that replaces it is refused."""
    good: Facts = ()
    for fact in facts:
        try:
            run_command(fight, EditCombatant(who, (*good, fact)), ProgramDice(0))
        except Refusal:
            if fact[0] in ("attack", "extra"):
                good = tuple(kept for kept in good if kept[0] != "forget")
        else:
            good += (fact,)
    return good


def _followed(text: str, words: str) -> str:
    return f"{text}{'' if text.endswith(' ') else ' '}{words}"


def _is_untyped(action: Action) -> bool:
    return bool(action.attack and [part.type for part in parse_damage(action.attack.damage)] == [UNTYPED])


def _implied(name: str, creature: Creature, rules: RuleSet) -> tuple[str, tuple[Form, ...]]:
    """The damage type of a weapon or attack spell, unless the caster chooses it, and a spell's forms."""
    weapon = weapon_action(_REMARK.sub("", name), creature, rules)
    if weapon and weapon.attack:
        return parse_damage(weapon.attack.damage)[0].type, ()
    spell = _spell(name, rules)
    if not spell or not (aimed := _AIMED.search(spell.text)):
        return "", ()
    dealt = _DEALT.search(spell.text, aimed.end()) or _DEALT.search(spell.text)
    kind = dealt[1].lower() if dealt else ""
    if attack := cast(spell, bonus=0, dc=None, level=1).attack:
        return kind, attack.forms
    return kind, ("ranged", "spell") if aimed[1].lower() == "ranged" else ("spell",)


def _elsewhere(text: str, rules: RuleSet) -> str:
    found = _NAME.fullmatch(text)
    name, fifth = found[1] if found else text, rules.game.has_spell_list
    spell = _spell(name, rules)
    if spell and _AIMED.search(spell.text):
        example = "Fire bolt +7 2d10 fire" if fifth else f"{spell.name} +1 1d6"
        return f"Give {spell.name} its bonus and damage, as in “{example}”."
    if _SAVE.search(text) or (spell and "saving throw" in spell.text.lower()):
        what = "casts any SRD spell that has a save, or takes a save as typed" if fifth else "takes any save as typed"
        return f"{name} has no attack roll, so empty its line. In the fight, select the targets: S {what}."
    if spell and fifth:
        return f"{name} has no attack roll, so empty its line. Stat block, in the Party tab, takes such spells."
    if spell:
        return f"{name} has no attack roll, so empty its line. In the fight, type its damage with an X, as in 5x."
    return ""


def _spell(name: str, rules: RuleSet) -> Spell | None:
    spells = _spells(rules.game.source)
    return spells.get(_squeezed(name)) or spells.get(_squeezed(_NOT_ITS_NAME.sub("", name)))


@cache
def _spells(source: str) -> dict[str, Spell]:
    """Of both editions, the source's first."""
    books = (catalog.spellbook(key) for key in (*catalog.SOURCES, source))
    return {_squeezed(spell.name): spell for book in books for spell in book.values()}


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))
