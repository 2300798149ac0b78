"""How many fights a step of wear takes, from the exact odds of typical bundled monsters' attacks."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from statistics import fmean
from typing import NamedTuple

from flatfoot.bestiary import catalog
from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.fight.facts.set_facts import with_facts
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.mark_chance import steps_per_attack
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.attack import Attack, attack_of
from flatfoot.rules.combat.attack_roll import attack_roll_for
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet

TURNS = 3  # that a monster spends on each character in one fight
_MONSTERS = 12
_MOST_ARMORS = 4
_LATER_ROUND = 2  # in which nobody is flat-footed for not having acted
_USUAL_LEVEL = 3
_USUAL_ARMORS = {"plate": "10", "leather": "16"}  # each with its wearer's Dex


class Pace(NamedTuple):
    armor: str
    steps: float  # in one fight, on average


class TypicalAttacker(NamedTuple):
    who: Combatant
    attacks: tuple[tuple[Attack, int], ...]  # each with how often it is made in a turn


def party_level(fight: Fight) -> int:
    levels = [who.creature.level for who in fight.combatants.values() if who.character and who.creature.level]
    return round(fmean(levels)) if levels else _USUAL_LEVEL


def pace_of(who: Combatant, level: int, rules: RuleSet) -> Pace:
    """Return the pace for the combatant's armor when it is whole, with no effects in force."""
    target = Combatant(1, who.creature, who.side, begun=True)
    turns = [
        sum(
            count * steps_per_attack(attack_roll_for(attack, attacker.who, target, rules, _LATER_ROUND), target, rules)
            for attack, count in attacker.attacks
        )
        for attacker in _typical_attackers(rules.game.source, _strength(level, rules))
    ]
    return Pace(wear_of(target, rules).armor.name, TURNS * fmean(turns))


def party_paces(fight: Fight, rules: RuleSet) -> list[Pace]:
    """Return a pace for each of the party's heaviest armors, or for plate and leather if it has none that wears."""
    wearers = _wearers(fight, rules) or [
        with_facts(Combatant(1, Creature(armor), "character"), (("armor", armor), ("dex", dex)), rules)
        for armor, dex in _USUAL_ARMORS.items()
    ]
    return [pace_of(who, party_level(fight), rules) for who in wearers[:_MOST_ARMORS]]


def pace_sentence(paces: Iterable[Pace]) -> str:
    """Return the paces in words, as in: Plate drops a step about every 2 fights; leather about every fight."""
    first, *others = paces
    clauses = [f"{first.armor.capitalize()} drops a step {_how_often(first.steps)}"]
    clauses += [f"{pace.armor} {_how_often(pace.steps)}" for pace in others]
    return "; ".join(clauses) + "."


def pace_assumptions(fight: Fight, rules: RuleSet) -> str:
    level = party_level(fight)
    source = rules.game.source
    strength = _nearest_strength(source, _strength(level, rules))
    monsters = f"{strength:g} HD" if rules.game.strength == "hd" else f"challenge {strength:g}"
    return (
        f"From the exact odds, for a level {level} party: in each fight, each character takes {TURNS} turns of attacks "
        f"from a typical bundled monster of {monsters}. The armor is whole, and nobody is flat-footed or has "
        "advantage. Whoever holds the front wears armor faster."
    )


def _how_often(steps: float) -> str:
    if steps < 0.001:
        return "almost never"
    if steps >= 1.5:
        return f"about {round(steps)} times a fight"
    fights = round(1 / steps)
    if fights > 20:
        fights = 5 * round(fights / 5)
    return "about every fight" if fights == 1 else f"about every {fights} fights"


def _wearers(fight: Fight, rules: RuleSet) -> list[Combatant]:
    """Return the first character in each armor that wears, the strongest armor first."""
    wears = [(wear_of(who, rules), who) for _, who in sorted(fight.combatants.items()) if who.character]
    by_armor: dict[str, Combatant] = {}
    for wear, who in sorted(wears, key=lambda pair: -pair[0].armor.bonus):
        if wear.most:
            by_armor.setdefault(wear.armor.name, who)
    return list(by_armor.values())


def _strength(level: int, rules: RuleSet) -> float:
    """Return the challenge rating or hit dice at which one monster for each character makes a real fight."""
    return max(1, level // 2) if rules.game.strength == "hd" else level / 3


def _rating(entry: catalog.CatalogEntry) -> float:
    return entry.cr or entry.hd or 0


@cache
def _nearest_strength(source: str, strength: float) -> float:
    """Return the nearest rating that several bundled monsters have."""
    counts = Counter(map(_rating, catalog.entries(source)))
    return min((rating for rating in sorted(counts) if counts[rating] >= 5), key=lambda rating: abs(rating - strength))


@cache
def _typical_attackers(source: str, strength: float) -> tuple[TypicalAttacker, ...]:
    """Return monsters of that strength, spread evenly over the alphabet, with the attacks that each makes at will."""
    rating = _nearest_strength(source, strength)
    entries = [entry for entry in catalog.entries(source) if _rating(entry) == rating]
    attackers = []
    for place in sorted({n * len(entries) // _MONSTERS for n in range(_MONSTERS)}):
        who = Combatant(2, catalog.load(entries[place]))
        at_will = [
            action for action in actions_of(who) if action.kind == "action" and not (action.recharge or action.uses)
        ]
        usual = next((action for action in at_will if action.routine), next((a for a in at_will if a.attack), None))
        made = multiattack_steps(who, usual) or [usual] if usual else []
        if steps := [step for step in made if step.attack and step.attack.damage]:
            attackers.append(TypicalAttacker(who, tuple(Counter(map(attack_of, steps)).items())))
    return tuple(attackers)
