"""The commonest steps with six characters of level 20, with and without 50 house rules, and with no class."""

import time

import pytest

from flatfoot.commands.parser import parse
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.forecast.odds.damage_odds import odds
from flatfoot.rules.classes.sheet import as_stated, with_features
from house_rules import add_house_rules
from playing import Table

pytestmark = pytest.mark.benchmark(timer=time.process_time)
CLASSES = {
    "Brak": "class=barbarian feature=Berserker feature=Half-Orc",
    "Pia": 'class=paladin feature=Devotion feature="Great Weapon Fighting"',
    "Rook": "class=rogue feature=Thief",
    "Finn": "class=fighter feature=Champion feature=Graze",
    "Mo": 'class=monk feature="Open Hand"',
    "Cleo": "class=cleric feature=Life",
}


@pytest.fixture(params=["level 20", "level 20, 50 house rules", "no class"])
def table(request):
    made = Table("add Tarrasque")
    for name, facts in CLASSES.items():
        classed = "" if request.param == "no class" else facts
        made.play(f"new {name} pc hp=200 ac=18 level=20 str=20 dex=16 cha=18 attack=greatsword {classed}")
    if "house rules" in request.param:
        add_house_rules(made)
    return made.play("start; near Pia Brak Rook Finn; turn Pia")


def request_of(table, line):
    return parse(line, table.fight, table.campaign.library)


@pytest.mark.parametrize("line", ["next", "damage Brak 9 slashing", "save dex 20 Brak Rook Finn for 8d6 fire half"])
def test_a_step(benchmark, table, line):
    benchmark.group = line
    benchmark(run_command, table.fight, request_of(table, line), ProgramDice(1))


@pytest.mark.parametrize("line", ["attack Tarrasque by Pia", "attack Tarrasque by Brak", "attack Rook by Tarrasque"])
def test_odds(benchmark, table, line):
    benchmark.group = f"odds: {line}"
    benchmark(odds, table.fight, request_of(table, line))


def test_adding_the_features(benchmark, table):
    benchmark.group = "adding a paladin's features"
    benchmark(with_features, as_stated(table.who("Pia").creature), table.fight.rules)
