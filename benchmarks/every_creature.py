"""Sets the batch simulator beside stepwise play for every bundled creature, and prints what disagrees.

`python benchmarks/every_creature.py [FIGHTS] [EVERY] [FIRST]` plays that many fights stepwise, for every so-manyth creature.
A few fights show only a large fault in one creature. The mean difference over all of them shows a small, common one.
"""

import sys
import time
from collections import defaultdict
from itertools import count
from math import sqrt
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from agreement import against_a_party, bundled, differences
from flatfoot.forecast.batch.fights import CannotBatch
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import can_batch

BATCHED = 250
SUSPECT, AGAIN = 3.5, 60  # a difference of so many standard errors is played again, with so many new fights


def main(fights=10, every=1, first=0):
    entries, gaps, stepwise, suspects, faults = bundled()[first::every], defaultdict(list), [], 0, 0
    for seed, entry in zip(count(first, every), entries):
        name, fight = f"{entry.name} ({entry.source})", against_a_party(entry, seed)
        if not can_batch(fight, Assumptions()):
            stepwise.append(name)
            continue
        try:
            found = differences(fight, Assumptions(), fights, BATCHED, seed)
        except CannotBatch:
            stepwise.append(name)
            continue
        for figure, (batched, played, _) in found.items():
            gaps[figure].append(played - batched)
        if any(abs(errors) > SUSPECT for *_, errors in found.values()):
            again = differences(fight, Assumptions(), AGAIN, 10 * BATCHED, seed + len(entries))
            wrong = {figure: [round(x, 2) for x in one] for figure, one in again.items() if abs(one[2]) > SUSPECT}
            suspects, faults = suspects + 1, faults + bool(wrong)
            print(f"{seed} {name}: {wrong or 'agrees when played again'}", flush=True)
    print(f"{len(entries) - len(stepwise)} of {len(entries)} batched. Stepwise: {', '.join(stepwise)}")
    print(f"{suspects} past {SUSPECT} standard errors, and {faults} again. {time.process_time():.0f} CPU seconds.")
    for figure, each in gaps.items():
        error = sqrt(sum(gap**2 for gap in each)) / len(each)
        print(f"{figure}: stepwise less batched is {fmean(each):+.4f} ± {error:.4f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
