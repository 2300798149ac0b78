"""The journal: changing the first step of a long fight, and the size of a year of weekly play."""

from itertools import cycle

import pytest

from playing import Table

pytestmark = pytest.mark.benchmark(group="journal")
PARTY = "; ".join(
    f"new {name} pc class=fighter level=9 hp=9000 str=18 armor=plate attack=longsword"
    for name in ("Ann", "Bo", "Cy", "Di", "Ed")
)
FOES = "add 6 orcs; add troll; temp enemies 9000; start"
TURNS = (
    "attack Ann by orc1",
    "next",
    "attack troll by Bo",
    "next",
    "use multiattack by troll on Cy",
    "next",
    "save dex 15 orcs for 8d6 fire half",
    "next",
    "apply prone Di for 1 round",
    "heal Ann 2d8+3",
)


def fight_of(steps):
    return ";".join(TURNS * (steps // len(TURNS)))


def test_revising_the_first_of_300_steps(benchmark, tmp_path):
    table = Table(f"{PARTY}; {FOES}; damage Ann 12", tmp_path / "Long.flatfoot")
    first, amounts = table.campaign.store.step, cycle((16, 12))
    table.play(fight_of(300))
    benchmark.pedantic(lambda: table.play(f"revise {first} damage Ann {next(amounts)}"), rounds=20)


def test_amending_the_last_attack(benchmark, tmp_path):
    table = Table(f"{PARTY}; {FOES}; {fight_of(300)}; attack Ann by orc1 hit", tmp_path / "Long.flatfoot")
    verdicts = cycle(("miss", "hit"))
    benchmark.pedantic(lambda: table.play(f"amend {next(verdicts)}"), rounds=20)


def test_a_year_of_weekly_play(benchmark, tmp_path):
    """52 evenings of three fights of 150 steps. The figure is `megabytes`."""
    table = Table(PARTY, path := tmp_path / "Year.flatfoot")
    table.campaign.store.db.execute("PRAGMA synchronous = OFF")
    benchmark.pedantic(lambda: table.play(f"{FOES}; {fight_of(150)}; end; rest long"), rounds=52 * 3)
    benchmark.extra_info["megabytes"] = path.stat().st_size / 1e6
    print(benchmark.extra_info)
