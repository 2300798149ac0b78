"""Plays evenings of three fights through the ordinary commands, and sets their wear beside the predicted pace.

Run it as `python tests/evenings_of_wear.py [EVENINGS]`.
"""

import sys
from statistics import fmean

from msgspec.structs import replace

from flatfoot.commands.parser import parse
from flatfoot.commands.sample_fight import SCRIPT
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.forecast.wear_pace import party_paces
from flatfoot.rules.armor.wear import wear_of
from playing import Table
from refereeing import Referee

PARTY = ";".join(line for line in SCRIPT.splitlines() if line.startswith(("new ", "set ")))
FIGHTS = ("add 2 ogres; add 2 goblins", "add 4 orcs; add bugbear", "add owlbear; add 2 brown bears")
SETTINGS = [("house", "full"), ("house", "hit"), ("house", "struck"), ("evasion", "full"), ("evasion", "hit")]


def evening(table, dice):
    """The fight after the last of the three. Characters start each one unhurt, and keep their wear."""
    rested = table.fight
    for enemies in FIGHTS:
        fight = rested
        for line in enemies.split(";"):
            fight = run_command(fight, parse(line.strip(), fight, table.campaign.library), dice).fight
        after = Referee(fight, dice).fight.combatants
        party = {n: replace(who, marks=after[n].marks, steps=after[n].steps) for n, who in rested.combatants.items()}
        rested = replace(rested, combatants=party)
    return rested


def report(preset, trigger, evenings):
    table, dice = Table(f"rules {preset}; rules wear-trigger {trigger}; {PARTY}"), ProgramDice(1)
    rules = table.fight.rules
    played = [[wear_of(who, rules) for who in evening(table, dice).combatants.values()] for _ in range(evenings)]
    steps = [sum(wear.steps for wear in party) for party in played]
    worn = [sum(wear.steps + wear.marks / wear.limit for wear in party) for party in played]
    predicted = len(FIGHTS) * sum(pace.steps for pace in party_paces(table.fight, rules))
    print(
        f"{preset} {trigger}: {fmean(steps):.2f} steps, a step in {fmean(map(bool, steps)):.0%} of evenings, "
        f"{fmean(worn):.2f} with the marks left over, {predicted:.2f} predicted",
        flush=True,
    )


if __name__ == "__main__":
    for setting in SETTINGS:
        report(*setting, int(sys.argv[1]) if sys.argv[1:] else 200)
