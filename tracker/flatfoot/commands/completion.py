"""Tab completion of the word being typed in the command bar."""

import re
from collections.abc import Iterable, Iterator

from flatfoot.bestiary import catalog
from flatfoot.commands import combatant_names
from flatfoot.commands.parser import VERBS
from flatfoot.commands.requests import Verb
from flatfoot.commands.words import DICE_START, MAX_LINE, WORD
from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.facts.field_table import FIELDS, choices_of
from flatfoot.fight.state import Fight
from flatfoot.library.creature_search import search_creatures
from flatfoot.library.encounter import read_outline
from flatfoot.library.saved_effects import known_effects
from flatfoot.library.shelves import ENCOUNTERS, RULE_SETS, Library
from flatfoot.rules.attack import FLAGS
from flatfoot.rules.creatures.gear import weapons
from flatfoot.rules.damage import TYPES
from flatfoot.rules.effect import conditions
from flatfoot.rules.rule_options import ATTRIBUTES, applies, choices, presets

MAX_COMPLETIONS = 8


def completions(line: str, fight: Fight, library: Library) -> list[str]:
    """Return the whole lines that this one could become, best first."""
    if len(line) > MAX_LINE:
        return []
    if adding := re.fullmatch(r"(\s*add\s+(?:\d+\s+)?)(\D.*)", line, re.IGNORECASE):
        found = dict.fromkeys(
            entry.name for entry in search_creatures(adding[2], fight.rules, library)[: 3 * MAX_COMPLETIONS]
        )
        return [adding[1] + name for name in found][:MAX_COMPLETIONS]
    words = list(WORD.finditer(line))
    start = words.pop().start() if words and words[-1].end() == len(line) else len(line)
    prefix = combatant_names.squeezed(line[start:].replace('"', ""))
    offered = dict.fromkeys(_offered([word[0].lower() for word in words], line[start:].lower(), fight, library))
    fitting = [offer for offer in offered if _starts(offer, prefix)]
    if len(fitting) < MAX_COMPLETIONS:
        fitting += [offer for offer in offered if offer not in fitting and _later_word_starts(offer, prefix)]
    return [line[:start] + offer for offer in fitting[:MAX_COMPLETIONS]]


def _starts(offer: str, prefix: str) -> bool:
    return combatant_names.squeezed(offer.replace('"', "")).startswith(prefix)


def _later_word_starts(offer: str, prefix: str) -> bool:
    """Return whether a later word starts so, as `dr` for "Elf, Drow". A number alone is more likely an amount."""
    words = offer.split()
    return prefix[:1].isalpha() and any(_starts("".join(words[n:]), prefix) for n in range(1, len(words)))


def _offered(before: list[str], prefix: str, fight: Fight, library: Library) -> Iterable[str]:
    """Return every word that could follow the words `before`."""
    if not before or before == ["help"]:
        return sorted(VERBS, key=lambda name: name not in ("attack", "damage", "heal", "next"))
    verb = VERBS.get(before[0])
    last = before[-1]
    rules = fight.rules
    if not verb or before == ["new"]:
        return ()
    everyone = sorted(fight.combatants.values(), key=lambda who: who.state == "dead" or who.id == fight.turn)
    people = [combatant_names.typed(who.name) for who in everyone] if "WHO" in verb.usage else []
    slot = verb.usage.split()[1] if len(before) == 1 and " " in verb.usage else ""
    if verb.name == "rules" and slot:
        return [
            *presets(),
            *map(combatant_names.enquoted, library.all(RULE_SETS)),
            *(k for k in ATTRIBUTES if applies(k, rules)),
        ]
    if verb.name == "rules":
        return choices(last) if last in ATTRIBUTES else ()
    if slot in ("WHO", "WHO…", "TARGET") or last in ("by", "of", "at", "on"):
        return people
    if slot == "ABILITY" or last == "save":
        return rules.game.saves
    if slot == "ENCOUNTER":
        return sorted(
            combatant_names.enquoted(one.name) for one in library.all(ENCOUNTERS).skimmed(read_outline).values()
        )
    if slot == "EFFECT":
        return [combatant_names.enquoted(made.effect.label) for made in known_effects(library).values()]
    if slot == "CONDITION" or last == "or":
        effect_labels = (
            [combatant_names.enquoted(e.label) for who in everyone for e in who.effects] if verb.name == "clear" else []
        )
        return [*effect_labels, *conditions(rules.game), "surprised"]
    if slot == "SPELL":
        return map(combatant_names.enquoted, catalog.spell_names(rules.game.source))
    if slot == "ACTION" or last == "with":
        by = (
            combatant_names.candidates(before[before.index("by") + 1].strip('"'), fight)
            if "by" in before
            else [fight.actor]
        )
        own = (action.name for who in by[:1] if who for action in actions_of(who))
        return map(combatant_names.enquoted, [*own, *rules.weapons, *weapons()])
    if "FIELD" in verb.usage:
        key = prefix.partition("=")[0]
        if "=" in prefix:
            words = choices_of(key, rules) if key in FIELDS else ()
            return [f"{key}={combatant_names.enquoted(word)}" for word in words]
        return [key if field.kind == "switch" else f"{key}=" for key, field in FIELDS.items()]
    return _later_words(verb, before, people)


def _later_words(verb: Verb, before: list[str], people: list[str]) -> Iterator[str]:
    """Yield whatever the verb's usage allows after its first slot."""
    in_damage = verb.name == "damage" or "for" in before
    if "DAMAGE" in verb.usage and in_damage and DICE_START.match(before[-1]):
        yield from TYPES
    if "…" in verb.usage.replace("FLAG…", ""):
        yield from people
    yield from re.findall(r"\b[a-z]+\b=?", verb.usage)[1:]
    if "FLAG" in verb.usage:
        yield from FLAGS
