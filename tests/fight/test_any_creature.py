"""Seeded fights of any bundled creatures, classes and spells. FLATFOOT_FIGHTS=N plays N more."""

import os
from random import Random

import pytest

from any_commands import attempt
from flatfoot.bestiary import catalog
from flatfoot.fight.questions import question_text
from flatfoot.rules.rule_options import presets
from flatfoot.views.fight_report import state_of
from flatfoot.views.player_view import player_view
from playing import Table

LINES = 120
CLASSES = "barbarian bard cleric druid fighter monk paladin ranger rogue sorcerer warlock wizard"
FORMS = """
use {entry} by {who} on {other} | use {entry} by {who} on {other} | use {entry} by {who} | use {entry} by {who} on party
attack {other} by {who} with {entry} hit | attack {other} by {who} with {entry} nat 20 | attack {other} by {who}
cast {spell} by {who} on {other} | cast {spell} by {who} on {other} | cast {spell} by {who} | cast {spell} on everyone
answer | answer | answer | answer | answer fail | answer fail | answer pass | dismiss | next | next | next | next | back
damage {who} 30 fire | heal {who} 20 | revive {who} | kill {who} | remove {who} | escape {who} | near {who} {other}
form {who} wolf | form {who} off | scale {who} cr=3 | set {who} turned | wait 1 minute | wait 9 hours | rest long
end | start | retract -2 | retract -5 | revise -3 damage {who} 9 | amend miss | amend crit | amend target {who}
"""


def any_table(luck, path):
    table = Table(f"rules {luck.choice(list(presets()))}", path)
    for name in ("Ann", "Bo", "Cy"):
        calling = f"class={luck.choice(CLASSES.split())} level={luck.randint(1, 20)}"
        attempt(table, f"new {name} pc hp=150 ac=14 attack=longsword {calling}")
    for entry in luck.sample(catalog.entries(table.fight.rules.game.source), 4):
        table.play(f'add "{entry.name}"')
    return table.play("start")


def any_line(luck, fight):
    who, other = luck.choices(list(fight.combatants.values()), k=2)
    entry = luck.choice([action.name for action in who.creature.actions] or ["attack"])
    spell = luck.choice(sorted(catalog.spellbook(fight.rules.game.source)))
    words = {"who": who.name, "other": other.name, "entry": entry, "spell": spell}
    form = luck.choice(FORMS.strip().replace("\n", "|").split("|"))
    return form.format_map({key: f'"{word}"' for key, word in words.items()})


def test_a_caster_keeps_its_class_when_mage_armor_runs_out():
    table = Table('rules 5e-2014; new Ann pc hp=20 class=wizard level=3; cast "mage armor" by Ann on Ann; wait 9 hours')
    assert (table.who("Ann").creature.armor, table.who("Ann").creature.slots) == ("none", (4, 2))


@pytest.mark.parametrize("seed", range(10 + int(os.environ.get("FLATFOOT_FIGHTS", 0))))
def test_any_fight_can_be_shown_reopened_and_undone(seed, tmp_path):
    luck, path = Random(seed), tmp_path / "any.flatfoot"
    table = any_table(luck, path)
    first, steps = table.fight, 0
    for _ in range(LINES):
        if not table.fight.combatants:
            break
        steps += attempt(table, line := any_line(luck, table.fight))
        fight = table.fight
        assert all(who["hp"] is None or 0 <= who["hp"] <= who["max_hp"] for who in state_of(fight)["combatants"]), line
        assert all(question_text(question, fight).text for question in fight.questions), line
        assert len(player_view(fight).rows) <= len(fight.combatants), line
    table.campaign.close()
    reopened = Table("", path)
    assert reopened.fight == fight
    assert reopened.play("undo;" * steps).fight == first
    reopened.campaign.close()
