"""Makes 40 suggestions, forecasts each again with another seed, and counts those that fall in their band.

usage: PYTHONPATH=tests python benchmarks/suggestion_bands.py [FIRST_SEED]
"""

import sys
from functools import partial
from itertools import cycle, product
from statistics import median
from time import process_time

from flatfoot.forecast.planning.suggest import suggest
from flatfoot.forecast.planning.suggestion import Suggestion, Wish, with_enemies
from flatfoot.forecast.result import VERDICTS, Assumptions
from flatfoot.forecast.simulate import can_batch, forecast
from playing import Table

TABLES = (
    ("5e-2014", 1),
    ("5e-2014", 5),
    ("5e-2014", 15),
    ("5e-2024", 3),
    ("5e-2024", 11),
    ("house", 8),
    ("scaling", 4),
    ("evasion", 6),
    ("bx", 2),
    ("bx", 7),
)
WORDS = ("", "undead", "", "beast", "", "humanoid", "")
FIFTH = ("fighter str=16 con=14", "rogue dex=16 con=12", "cleric wis=16 con=14", "wizard int=16 dex=14 con=12")
OLD_SCHOOL = ("fighter str=14", "thief dex=14", "cleric wis=14", "magic-user int=14")


def party(rules, level):
    """Four characters, with the typical gear and spells of their classes."""
    members = OLD_SCHOOL if rules == "bx" else FIFTH
    lines = (f"new {facts.split()[0].capitalize()} pc level={level} class={facts}" for facts in members)
    return Table(f"rules {rules};" + ";".join(lines)).fight


def main(first_seed):
    in_band, seconds, usual = 0, [], Assumptions()
    for seed, (((rules, level), wanted), words) in enumerate(zip(product(TABLES, VERDICTS), cycle(WORDS)), first_seed):
        fight, start = party(rules, level), process_time()
        made = suggest(partial(with_enemies, fight), Wish(wanted, words), usual, seed)
        seconds.append(process_time() - start)
        fight = with_enemies(fight, made.squads)
        again = forecast(fight, usual, 2000 if can_batch(fight, usual) else 300, seed + 1000)
        in_band += (fits := Suggestion(wanted, made.squads, again).fits)
        print(
            f"{'in ' if fits else 'OUT'} {seconds[-1]:4.1f} s  {rules} level {level}, {wanted} {words}:",
            f"wins {again.win:.0%}, drops {again.any_down:.0%}{', stepwise' * again.stepwise}. {made.sentence}",
            flush=True,
        )
    print(f"{in_band} of {len(seconds)} in their band.")
    print(f"CPU seconds: median {median(seconds):.1f}, most {max(seconds):.1f}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
