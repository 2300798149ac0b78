"""Whatever is typed, under any rules, these hold."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from flatfoot.commands.parser import parse
from flatfoot.fight.amend import offered
from flatfoot.fight.command import Command
from flatfoot.fight.questions import question_text
from flatfoot.fight.rolls import ProgramDice, RollNeeded, TableDice
from flatfoot.fight.run_command import run_command
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.attack import FLAGS
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.rule_options import ATTRIBUTES, bounds, choices, presets
from flatfoot.views.fight_report import order_of, state_of
from playing import Table

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
CAST = """
new Ann pc hp=30 class=fighter level=5 dex=14 con=14 armor=plate shield attack=longsword attacks=2 extra="Smite 2d8 radiant"
new Bo pc ac=15 class=monk
new Cy retainer hp=6 attack="Bite +2 1d4-2" dr=2/magic resist=fire
add 2 ghouls
add troll
add adult red dragon
set adult lair
add mage concealed
"""  # noqa: E501
SWITCHES = [f"{key} {value}" for key in ATTRIBUTES for value in (*choices(key), *(bounds(key) or ()))]
SLOTS = {
    "w": ["Ann", "Bo", "Cy", "ghoul1", "ghoul2", "troll", "adult", "mage", "Di"],
    "g": ["Ann", "Bo Cy", "ghouls", "party", "enemies", "troll", "Ann adult", "everyone"],
    "n": ["0", "1", "2", "7", "15", "20", "40"],
    "d": ["3", "40 fire", "2d6+3 slashing", "1d8 piercing + 2d6 radiant", "1d4-1d6", "2d8kh1", "300"],
    "f": ["", "", "", *FLAGS, "cover=2", "spend=1"],
    "r": ["", "hit", "19", "nat 20", "nat 1", "+4"],
    "c": ["prone", "stunned", "unconscious", "hidden", "exhaustion", "poisoned", "petrified"],
    "e": ["bless", "aid", "rage", '"hold person"', '"on fire"', "shield"],
    "t": ["", "for 1 round", "until start of Ann", "until end of troll", "save con 12", "by mage"],
    "a": ["multiattack", "claws", '"fire breath"', "fireball", '"tail attack"', '"magic missile"', "dagger"],
    "x": [
        *("hp=5", "hp=auto", "ac=17", "armor=hide", "armor=none", "natural=9", "dex=3", "pc", "ally", "enemy"),
        *("at-zero=saves", "at-zero=stable", "max=3", "soak=1d4-3", "limit=1", "name=Di", "class=wizard", "touch=1"),
        *("turned", "turned", "turned=off"),
    ],
}
FORMS = """
attack w by w r f | attack w r f for d | attack w by w with a r f | attack w by Ann r plus smite | attack w r rolled n
damage g d f | damage w d f | save dex n g for d half f | save breath g for d or c repeats | use a by w on g
amend halve | amend miss | amend crit | amend full | amend target w | volley g at w | volley g at w hits 1 rolled 2
heal g n | temp g n | hp w n | knockout g | kill w | revive g | deathsave w | spend w | rest long | rest short
apply c g t | effect e g t | clear c g | concentrate w Web | maintain w | answer | answer fail | dismiss | morale g
wear w n | wear w -1 | degrade w | repair g | set w x | set w x x | new Di x x | add ghoul | remove w | duplicate w
conceal w | reveal g | out w | absent w | flee g | return w | init w n | surprise g | move w after w | regain a by w
start | next | next | next | next | back | back | turn w | delay | act w | end | undo | redo | dice n | amend hit
"""


def filled(form):
    slots = (st.sampled_from(SLOTS[word]) if word in SLOTS else st.just(word) for word in form.split())
    return st.tuples(*slots).map(" ".join)


lines = st.one_of([filled(form) for form in FORMS.strip().replace("\n", "|").split("|")])
rules = st.sampled_from([*presets()]) | st.sampled_from(SWITCHES)


def attempt(table, line):
    before = table.fight
    try:
        table.play(line)
    except Refusal as refusal:
        assert str(refusal)
        assert table.fight is before
        return False
    return True


class AnyFight(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.table = Table(CAST, self.folder / "any.flatfoot")
        self.first, self.steps = self.table.fight, 0

    def attempt(self, line):
        if attempt(self.table, line):
            self.steps += {"undo": -1, "dice": 0}.get(line.split()[0], 1)

    @initialize(switches=st.lists(rules, min_size=1, max_size=6), started=st.booleans())
    def set_up(self, switches, started):
        for line in [f"rules {switch}" for switch in switches] + ["start"] * started:
            self.attempt(line)

    @rule(script=st.lists(lines, min_size=4, max_size=8))
    def type_lines(self, script):
        for line in script:
            before = self.table.fight
            if line != "undo" or self.steps:
                self.attempt(line)
            if line.split()[0] in ("attack", "damage", "save", "volley"):
                self.nobody_gains(before)

    def nobody_gains(self, before):
        after = self.table.fight
        for was in before.combatants.values():
            now = after.combatants[was.id]
            assert now.temp <= was.temp
            assert now.tally.taken >= was.tally.taken
            if max_hp(now, after.rules) == max_hp(was, after.rules):
                assert (hp(now, after.rules) or 0) <= (hp(was, after.rules) or 0)

    @rule(switch=rules)
    def switching_rules_drops_and_revives_nobody(self, switch):
        before = self.table.fight.combatants
        self.attempt(f"rules {switch}")
        for who in self.table.fight.combatants.values():
            assert who.state == before[who.id].state or before[who.id].pending

    @rule(name=st.sampled_from(SLOTS["w"]), how=st.sampled_from(["wear {} 9", "degrade {}"]))
    def wear_never_improves_a_defense(self, name, how):
        before = self.table.fight
        self.attempt(how.format(name))
        for who in self.table.fight.combatants.values():
            was, now = defenses(before.combatants[who.id], before.rules), defenses(who, before.rules)
            assert all(getattr(now, key).total <= getattr(was, key).total for key in now.__struct_fields__)

    @invariant()
    def the_state_can_be_shown(self):
        fight = self.table.fight
        reported = state_of(fight)["combatants"]
        assert len({who["name"].casefold() for who in reported}) == len(reported) == len(order_of(fight)) - 1
        for who in reported:
            assert who["hp"] is None or (0 < who["hp"] <= who["max_hp"]) == (who["state"] == "up")
        assert fight.turn is None or fight.actor
        assert all(question_text(question, fight).text for question in fight.questions)
        assert fight.last_hit or not offered(fight)

    def teardown(self):
        last = self.table.fight
        self.table.campaign.close()
        reopened = Table("", self.folder / "any.flatfoot")
        try:
            assert (reopened.fight, list(reopened.fight.combatants)) == (last, list(last.combatants))
            assert reopened.play("undo;" * self.steps).fight == self.first
        finally:
            reopened.campaign.close()
            shutil.rmtree(self.folder)


TestAnyFight = AnyFight.TestCase
TestAnyFight.settings = settings(SEEDED, max_examples=15, stateful_step_count=30)

REORDERINGS = "next | next | next | back | init w n | move w after w | remove w | new Di | set w dex=20 | kill w"


@settings(SEEDED, max_examples=100)
@given(st.lists(st.one_of([filled(form) for form in REORDERINGS.split("|")]), min_size=10, max_size=30))
def test_no_turn_is_skipped_or_repeated(script):
    table = Table("new Ann; new Bo; new Cy; new Troll; new Mage; new Adult; start")
    founders, turns = set(table.fight.combatants), [(1, table.fight.turn)]
    for line in [*script, *["next"] * 8]:
        attempt(table, line)
        now = (table.fight.round, table.fight.turn)
        if line == "back":
            del turns[turns.index(now) + 1 :]
        elif now != turns[-1]:
            turns.append(now)
    assert len(set(turns)) == len(turns)
    survivors = [who.id for who in table.fight.combatants.values() if who.id in founders and who.up]
    assert {(number, who) for number in range(1, table.fight.round) for who in survivors} <= set(turns)


def asking_for_each_roll(fight, command):
    dice = TableDice(ProgramDice(1), lambda _: True)
    while True:
        dice.rewind()
        try:
            return run_command(fight, command, dice)
        except RollNeeded as stop:
            dice.answer(stop.ask, None)


@settings(SEEDED, max_examples=30)
@given(rules, st.lists(lines, min_size=10, max_size=20))
def test_stopping_for_the_tables_dice_changes_nothing(switch, script):
    table = Table(f"{CAST}; rules {switch}; start")
    fight = table.fight
    for line in script:
        try:
            command = parse(line, fight, table.campaign.library)
            step = run_command(fight, command, ProgramDice(1)) if isinstance(command, Command) else None
        except Refusal:
            continue
        if step:
            assert asking_for_each_roll(fight, command) == step
            fight = step.fight
