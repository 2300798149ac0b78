"""Compares the batch simulator with whole fights played through the ordinary commands."""

from math import sqrt
from random import Random
from statistics import fmean, stdev

from flatfoot.bestiary import catalog
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Squad
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.simulate import forecast
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice
from playing import Table

CHANCES = ("win", "any_down", "any_death")
CLASSES = "barbarian bard cleric druid monk paladin ranger rogue sorcerer warlock wizard".split()  # noqa: SIM905
RULE_SETS = {  # by book: its game, the presets, and the classes
    "srd51": ("2014", ("5e-2014", "house", "scaling", "evasion"), CLASSES),
    "srd52": ("2024", ("5e-2024", "house", "scaling", "evasion"), CLASSES),
    "bfrpg": ("bx", ("bx-plain", "bx"), ("cleric", "magic-user", "thief")),
}


def differences(fight, assumptions, fights, batched, seed):
    """Return each figure as the batch has it, as stepwise has it, and their difference in standard errors."""
    found, roster, dice = forecast(fight, assumptions, batched, seed), Roster(fight, assumptions), ForecastDice(seed)
    assert not found.stepwise
    played = [FightPlayer(roster, dice).play().sums(roster.characters) for _ in range(fights)]
    figures = {
        "win": (found.win, [one.wins for one in played]),
        "any_down": (found.any_down, [one.downs for one in played]),
        "any_death": (found.any_death, [one.deaths for one in played]),
        "rounds": (found.rounds, [max(one.ended) for one in played]),
        "hp_lost": (sum(r.hp_lost for r in found.risks), [sum(c.hp_lost for c in one.characters) for one in played]),
        "steps": (
            sum(r.steps_lost for r in found.risks),
            [sum(c.steps_lost for c in one.characters) for one in played],
        ),
    }
    rounds_spread = sqrt(sum(share * (n - found.rounds) ** 2 for n, share in found.by_round.items()))
    compared = {}
    for name, (ours, each) in figures.items():
        spread = sqrt(ours * (1 - ours)) if name in CHANCES else rounds_spread if name == "rounds" else 0
        error = max(spread, stdev(each)) * sqrt(1 / fights + 1 / batched)
        gap = fmean(each) - ours
        beyond = max(0, abs(gap) - 0.5 / fights)  # a mean of whole numbers moves in steps
        compared[name] = ours, fmean(each), (1 if gap > 0 else -1) * beyond / max(error, 1 / fights)
    return compared


def bundled():
    return [entry for source in RULE_SETS for entry in catalog.entries(source)]


def against_a_party(entry, seed):
    """Return a fight of some of a bundled creature against typical characters, under rules that the seed picks."""
    random, strength = Random(seed), entry.cr or entry.hd or 0
    game, houses, classes = RULE_SETS[entry.source]
    level = max(1, min(12, round(strength * 0.8 + 0.6)))
    party = "".join(
        f"new {name.title()} pc class={name} level={level};" for name in ("fighter", *random.sample(classes, 2))
    )
    fight = Table(f"rules {random.choice(houses)}; rules game {game}; {party}").fight
    count = 4 if strength < 1 else 2 if strength < 3 else 1
    return run_command(fight, AddCreatures(Squad(catalog.load(entry), count)), ProgramDice(seed)).fight
