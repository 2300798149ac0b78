"""The forecast's speed beside the yardstick's, its first figures, and its memory. The figures are in `extra_info`."""

import statistics
import time
import tracemalloc
from pathlib import Path
from runpy import run_path

import pytest

from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import forecast, forecasts
from playing import Table

HERE = Path(__file__).parent
YARDSTICK = run_path(str(HERE / "yardstick.py"))
FOUR = ("Ann", "Bo", "Cy", "Di")
SWORD = 'ac=16 hp=28 dex=14 attack="Longsword +5 1d8+3 slashing"'
GREATSWORD = 'ac=18 hp=85 dex=14 attacks=2 attack="Greatsword +9 2d6+5 slashing"'
TUNED = {
    "skirmish": "rules 5e-2014;" + "".join(f"new {name} pc {SWORD};" for name in FOUR) + "add 6 goblin",
    "dragon": "rules 5e-2014;" + "".join(f"new {name} pc {GREATSWORD};" for name in FOUR) + "add young red dragon",
}
CLASSES = ("fighter", "rogue", "cleric", "wizard", "paladin", "ranger")
SIX = "".join(f"new {name.capitalize()} pc class={name} level=8 con=14 dex=14;" for name in CLASSES)
OTHERS = {
    "horde": "add 30 goblin",
    "mixed": "add troll; add mage; add 2 giant spider; add 3 orc; add ogre; add 2 wolf",
    "legend": "add adult red dragon",
}
AT_RANDOM = Assumptions("random")
LEVEL_5 = "rules 5e-2014;" + "".join(f"new {name.title()} pc class={name} level=5;" for name in CLASSES[:4])
LEVEL_5 += "add 2 dire wolf; add 2 ghoul; add 2 bugbear"
SYSTEMS = ("ac", "scaling", "soak", "save", "bypass", "penetration")

pytestmark = pytest.mark.benchmark(timer=time.process_time)


def per_second(fights, play):
    start = time.process_time()
    play()
    return fights / (time.process_time() - start)


def report(benchmark, capsys, **figures):
    benchmark.extra_info.update(figures)
    with capsys.disabled():
        print(f"\n{benchmark.name}:", ", ".join(f"{key} {value:,}" for key, value in figures.items()), end=" ")


@pytest.mark.parametrize("name", TUNED)
def test_beside_the_yardstick(benchmark, capsys, name):
    fight, sides, pairs = Table(TUNED[name]).fight, YARDSTICK["FIGHTS"][name], []

    def in_turns():
        theirs = per_second(5000, lambda: [YARDSTICK["fight"](*sides) for _ in range(5000)])
        pairs.append((per_second(200_000, lambda: forecast(fight, AT_RANDOM, 200_000, 1)), theirs))

    benchmark.pedantic(in_turns, rounds=5)
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    speed = statistics.median(ours for ours, _ in pairs)
    report(benchmark, capsys, fights_per_cpu_second=round(speed), times_the_yardstick=round(ratio, 1))


def test_a_level_5_party_with_spells_and_traits(benchmark, capsys):
    """The target is as many fights a second as the yardstick's skirmish, which has none of that."""
    fight, sides, pairs, firsts = Table(LEVEL_5).fight, YARDSTICK["FIGHTS"]["skirmish"], [], []

    def in_turns():
        theirs = per_second(5000, lambda: [YARDSTICK["fight"](*sides) for _ in range(5000)])
        pairs.append((per_second(20_000, lambda: forecast(fight, Assumptions(), 20_000, 1)), theirs))
        firsts.append(1000 / per_second(1, lambda: next(forecasts(fight, Assumptions(), 20_000, 1))))

    benchmark.pedantic(in_turns, rounds=5)
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    speed, first = statistics.median(ours for ours, _ in pairs), statistics.median(firsts)
    figures = {"fights_per_cpu_second": round(speed), "first_figures_ms": round(first)}
    report(benchmark, capsys, **figures, times_the_yardstick=round(ratio, 2))


@pytest.mark.parametrize("name", TUNED)
def test_the_yardstick_plays_the_same_fight(name):
    ours = forecast(Table(TUNED[name]).fight, AT_RANDOM, 100_000, 1)
    played = [YARDSTICK["fight"](*YARDSTICK["FIGHTS"][name]) for _ in range(20_000)]
    figures = ours.win, ours.rounds, ours.any_down, ours.any_death
    for figure, theirs in zip(figures, zip(*played, strict=True), strict=True):
        assert figure == pytest.approx(statistics.fmean(theirs), abs=6 * statistics.pstdev(theirs) / len(theirs) ** 0.5)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("enemies", OTHERS)
def test_first_figures(benchmark, capsys, enemies, system):
    fight = Table(f"rules system {system}; {SIX} {OTHERS[enemies]}").fight
    benchmark.pedantic(lambda: next(forecasts(fight, Assumptions(), 10_000, 1)), rounds=5)
    speed = per_second(20_000, lambda: forecast(fight, Assumptions(), 20_000, 1))
    report(benchmark, capsys, fights_per_cpu_second=round(speed))


@pytest.mark.parametrize("enemies", ["horde", "mixed"])
def test_memory(benchmark, capsys, enemies):
    fight = Table(f"{SIX} {OTHERS[enemies]}").fight
    tracemalloc.start()
    benchmark.pedantic(forecast, (fight, Assumptions(), 50_000, 1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    report(benchmark, capsys, peak_megabytes=peak // 2**20)
