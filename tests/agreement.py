"""Compares the batch simulator with whole fights played through the ordinary commands."""

from math import sqrt
from random import Random

import numpy as np

from flatfoot.bestiary import catalog
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Squad
from flatfoot.forecast.batch.play_fights import BatchPlayer
from flatfoot.forecast.batch.rules.vocabulary import Vocabulary
from flatfoot.forecast.batch.state.fights import Known
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice
from playing import Table

CLASSES = "barbarian bard cleric druid monk paladin ranger rogue sorcerer warlock wizard".split()  # noqa: SIM905
RULE_SETS = {  # by book: its game, the presets, and the classes
    "srd51": ("2014", ("5e-2014", "house", "scaling", "evasion"), CLASSES),
    "srd52": ("2024", ("5e-2024", "house", "scaling", "evasion"), CLASSES),
    "bfrpg": ("bx", ("bx-plain", "bx"), ("cleric", "magic-user", "thief")),
}


def differences(fight, assumptions, fights, batched, seed):
    """Return each figure as the batch has it, as stepwise has it, and their difference in standard errors."""
    roster, dice = Roster(fight, assumptions), ForecastDice(seed)
    player = BatchPlayer(Known(roster, frozenset(Vocabulary(roster).words), seed), batched)
    (sums,), results = player.play(lambda: None), player.results()
    played = [FightPlayer(roster, dice).play().sums(roster.characters) for _ in range(fights)]
    theirs = np.array([one.characters for one in played]).transpose(1, 2, 0)
    figures = {
        "win": (np.arange(batched) < sums.wins, [one.wins for one in played]),
        "rounds": (np.repeat(list(sums.ended), list(sums.ended.values())), [max(one.ended) for one in played]),
        "any_down": (results[:, 0].any(axis=0), theirs[:, 0].any(axis=0)),
        "any_death": (results[:, 1].any(axis=0), theirs[:, 1].any(axis=0)),
        "hp_lost": (results[:, 3].sum(axis=0), theirs[:, 3].sum(axis=0)),
        "steps": (results[:, 4].sum(axis=0), theirs[:, 4].sum(axis=0)),
    }
    compared = {}
    for name, (ours, each) in figures.items():
        gap, error = np.mean(each) - ours.mean(), max(ours.std(), np.std(each)) * sqrt(1 / fights + 1 / batched)
        compared[name] = float(ours.mean()), float(np.mean(each)), float(gap / error if error else gap * fights)
    return compared


def bundled():
    return [entry for source in RULE_SETS for entry in catalog.entries(source)]


def against_a_party(entry, seed):
    """Return a fight of some of a bundled creature against typical characters, under rules that the seed picks."""
    random, strength = Random(seed), entry.cr or entry.hd or 0
    game, houses, classes = RULE_SETS[entry.source]
    level = max(1, min(20, round(strength + 1)))
    party = "".join(
        f"new {name.title()} pc class={name} level={level};" for name in ("fighter", *random.sample(classes, 2))
    )
    fight = Table(f"rules {random.choice(houses)}; rules game {game}; {party}").fight
    count = 4 if strength < 1 else 2 if strength < 3 else 1
    return run_command(fight, AddCreatures(Squad(catalog.load(entry), count)), ProgramDice(seed)).fight
