"""Sets the batch simulator beside stepwise play for every bundled creature, and prints what disagrees.

`python benchmarks/every_creature.py [FIGHTS] [EVERY] [FIRST]` plays that many stepwise, for every nth creature.
A few fights show only a large fault in one creature. The mean difference over all of them shows a small, common one.
"""

import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from math import sqrt
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from agreement import against_a_party, bundled, differences
from flatfoot.forecast.batch.state.fights import CannotBatch
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import can_batch, forecast

BATCHED = 150
SUSPECT, AGAIN = 4, 40  # a difference of so many standard errors is played again, with so many new fights


def compare(entry, seed, fights):
    """Return how it went and each figure's difference, or None in place of those if it is not batched."""
    fight = against_a_party(entry, seed)
    try:
        if not can_batch(fight, Assumptions()):
            forecast(fight, Assumptions(), fights, seed)  # which must not be refused
            return "stepwise", None
        found = differences(fight, Assumptions(), fights, BATCHED, seed)
        if all(abs(errors) <= SUSPECT for *_, errors in found.values()):
            return "agrees", found
        again = differences(fight, Assumptions(), AGAIN, 10 * BATCHED, -seed - 1)
    except CannotBatch:
        return "stepwise", None
    wrong = {figure: one for figure, one in again.items() if abs(one[2]) > SUSPECT}
    return f"differs in {wrong}" if wrong else "agrees when played again", found


def main(fights=5, every=1, first=0):
    verdicts, gaps = Counter(), defaultdict(list)
    with suppress(KeyboardInterrupt):  # the totals so far are still printed
        for seed, entry in list(enumerate(bundled()))[first::every]:
            verdict, found = compare(entry, seed, fights)
            verdicts[verdict.partition(" in ")[0]] += 1
            for figure, (batched, played, _) in (found or {}).items():
                gaps[figure].append(played - batched)
            if verdict != "agrees":
                print(f"{seed} {entry.name} ({entry.source}): {verdict}", flush=True)
    print(f"{dict(verdicts)}, in {time.process_time():.0f} CPU seconds")
    for figure, each in gaps.items():
        error = sqrt(sum(gap**2 for gap in each)) / len(each)
        print(f"{figure}: stepwise less batched is {fmean(each):+.4f} ± {error:.4f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
