"""Whatever is typed, under any rules, these hold."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from any_commands import CAST, SEEDED, SLOTS, attempt, filled, lines, rules
from flatfoot.commands.parser import parse
from flatfoot.fight.command import Command
from flatfoot.fight.questions import question_text
from flatfoot.fight.rolls import ProgramDice, RollNeeded, TableDice
from flatfoot.fight.run_command import run_command
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal
from flatfoot.views.fight_report import order_of, state_of
from playing import Table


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
        try:
            return run_command(fight, command, dice)
        except RollNeeded as stop:
            dice.answer(stop.request, stop.roll_id, None)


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
            asked = asking_for_each_roll(fight, command)
            assert (asked.fight, asked.events) == (step.fight, step.events)
            fight = step.fight
