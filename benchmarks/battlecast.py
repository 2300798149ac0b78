"""Sets forecasts beside the win rates of Battlecast, another simulator, and prints the table of docs/forecast.md.

`python benchmarks/battlecast.py FILE [FIGHTS]`. The file is JSON with Battlecast's results: `parties` (the lines that
add each level's party), `spells` (each level's lists, by character) and `encounters` (`level`, `add` and `win`).
"""

import json
import sys
from pathlib import Path
from statistics import correlation, fmean

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import can_batch, forecast
from playing import Table

NOT_IN_THE_SRD = {"Synaptic Static"}
TRIED = {"as it is": Assumptions(), "apart": Assumptions(apart=True), "enemies focus": Assumptions(enemies_focus=True)}


def fight_of(results, encounter):
    level = str(encounter["level"])
    table = Table("rules 5e-2024;" + ";".join(results["parties"][level]))
    for name, spells in results["spells"][level].items():
        table.play(f'set {name} spells="{", ".join(one for one in spells if one not in NOT_IN_THE_SRD)}"')
    return table.play(f"add {encounter['add']}").fight


def ranks(values):
    return [sum(other < one for other in values) + (values.count(one) + 1) / 2 for one in values]


def main(path, fights="2000"):
    results, ours = json.loads(Path(path).read_text(encoding="utf-8")), {name: [] for name in TRIED}
    for encounter in results["encounters"]:
        fight = fight_of(results, encounter)
        count = int(fights) // (1 if can_batch(fight, Assumptions()) else 20)
        for name, assumptions in TRIED.items():
            ours[name].append(forecast(fight, assumptions, count, 1).win)
        wins = " | ".join(f"{win:.0%}" for win in (encounter["win"], *(some[-1] for some in ours.values())))
        print(f"| {encounter['level']} | {encounter['add']} | {wins} |", flush=True)
    theirs = [encounter["win"] for encounter in results["encounters"]]
    for name, wins in ours.items():
        gap = fmean(abs(one - other) for one, other in zip(wins, theirs, strict=True))
        print(f"{name}: mean difference {gap:.2f}, rank correlation {correlation(ranks(wins), ranks(theirs)):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
