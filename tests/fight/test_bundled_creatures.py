from functools import cache

import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.command import Together
from flatfoot.fight.questions import Answer, question_text
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Squad
from flatfoot.fight.turns.next_turn import NextTurn
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.editions import EDITIONS
from flatfoot.rules.rule_options import presets
from flatfoot.views.fight_report import state_of
from flatfoot.views.log_wording import lines_of
from playing import Table


@cache
def creatures():
    return [catalog.load(entry) for entry in catalog.entries()]


@pytest.mark.parametrize("preset", presets())
def test_every_creature_can_be_added_and_use_each_of_its_actions(preset):
    start, dice = Table(f"rules {preset}; new Ann pc hp=100000 armor=leather; start").fight, ProgramDice(1)
    for creature in creatures():
        fight = run_command(start, AddCreatures(Squad(creature)), dice).fight
        for action in creature.actions:
            step = run_command(fight, UseAction(start.next_id, action, (start.turn,), anyway=True), dice)
            assert lines_of(step.events, step.logged_names), (creature.name, action.name)
            for question in step.fight.questions:
                assert question_text(question, step.fight).text
                assert run_command(step.fight, Answer(question), dice).events, (creature.name, action.name)
        assert state_of(run_command(fight, Together((NextTurn(), NextTurn())), dice).fight)["round"] == 2


def test_with_no_house_rule_every_ac_is_the_printed_one():
    book = {game.source: replace(presets()["5e-2014"].rules, game_key=key) for key, game in EDITIONS.items()}
    printed = [creature for creature in creatures() if creature.ac is not None]
    derived = [defenses(Combatant(1, creature), book[creature.source]).normal.total for creature in printed]
    assert derived == [creature.ac for creature in printed]
