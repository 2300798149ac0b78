"""Who holds an effect, who is credited with damage, when morale comes up, and what the log says of it."""

import pytest

from flatfoot.commands.hit_point_shorthand import parse_shorthand, without_kinds
from flatfoot.commands.parser import parse
from flatfoot.commands.preview import preview
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import CallWave
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight, Wave
from flatfoot.rules.refusal import Refusal
from flatfoot.views.log_wording import lines_of
from flatfoot.views.styled_text import plain
from playing import Table

SIDES = "new Cleric pc hp=30; new Rogue pc hp=30; new Brute hp=60 resist=fire; init Brute 20 Cleric 10 Rogue 5; start; "
BAND = "rules bx; new Fighter pc hp=9; new Bold hp=5 morale=11; new Brave hp=5 morale=11; new Meek hp=5 morale=4; "


@pytest.mark.parametrize(
    ("script", "holder"),
    [
        ("effect bless Rogue", None),
        ("effect bless Brute", "Brute"),
        ("effect bane Rogue", "Brute"),
        ("effect bane Brute", None),
        ("next; effect bless Rogue", "Cleric"),
        ("concentrate Cleric Bless; effect bless Rogue", "Cleric"),
        ("add acolyte ally; effect bless Rogue", "Acolyte"),
        ("add acolyte; effect bless Rogue", None),
        ("add 2 acolytes ally; effect bless Rogue", None),
        ("add acolyte ally; concentrate Acolyte Light; effect bless Rogue", None),
        ("apply stunned Brute; effect bless Brute", None),
        ("effect bless Rogue by Brute", "Brute"),
    ],
)
def test_who_holds_a_spell(script, holder):
    table = Table(SIDES + script)
    (held,) = [e.holder for who in table.fight.combatants.values() for e in who.effects if not e.condition]
    assert held == (holder and table.who(holder).id)


@pytest.mark.parametrize(
    ("line", "dealt"),
    [("damage Brute 9", 9), ("damage Brute 9 exact", 0), ("damage Rogue 9", 0), ("damage Rogue Brute Cleric 9", 9)],
)
def test_only_blows_to_the_other_side_are_damage_dealt(line, dealt):
    table = Table(SIDES + "next; " + line)
    assert table.who("Cleric").tally.dealt == dealt
    assert table.who(line.split()[1]).tally.taken == 9


@pytest.mark.parametrize("flight", ["answer 8", "morale Bold Brave Meek 8 surrender"])
def test_those_who_break_make_up_the_half_once(flight):
    table = Table(BAND + f"new Slow hp=5; start; kill Slow; {flight}")
    assert [question.label for question in table.fight.questions] == ["half are down"]
    assert table.play("morale Bold 12").questions == []


def test_flight_short_of_the_half_asks_nothing():
    assert Table(BAND + "start; morale Meek 8").questions == []


def test_a_change_of_scale_says_who_went_from_what_to_what():
    table = Table("add ogre; new Fighter pc hp=44; hp Fighter 31; new Guide ally; rules scaling")
    assert table.said[-1] == "Hit points: Fighter 31/44 → 5/8, Ogre 59/59 → 11/11"
    assert len(table.play("rules crit max").said) == 1
    assert table.play("add 200 kobolds; rules house").said[-1].endswith(", and 194 more")


def typed(table, text, *names):
    step = run_command(
        table.fight, parse_shorthand(text, table.fight, tuple(table.who(name).id for name in names)), ProgramDice(1)
    )
    return step.fight.combatants[table.who(names[0]).id].lost, [
        plain(line) for line in lines_of(step.events, step.logged_names)
    ]


@pytest.mark.parametrize(
    ("text", "lost"), [("14m,13m", 27), ("14,17m", 31), ("14f,13", 20), ("14,12f", 20), ("14w, 12f", 20), ("7!,9", 16)]
)
@pytest.mark.parametrize("names", [("Brute",), ("Brute", "Rogue")])
def test_several_typed_hits_have_their_own_kinds_and_name_the_attacker(text, lost, names):
    taken, lines = typed(Table(SIDES + "next"), text, *names)
    assert taken == lost
    assert [line.split(" · ")[0] for line in lines] == [f"Cleric → {name}" for name in names] * 2


@pytest.mark.parametrize(("text", "why"), [("7,", "not damage"), ("7q,9", "kind of damage"), ("19 7,9", "one attack")])
def test_several_typed_hits_that_make_no_sense(text, why):
    with pytest.raises(Refusal, match=why):
        typed(Table(SIDES + "next"), text, "Brute")


def test_choosing_a_kind_takes_off_the_typed_ones():
    assert without_kinds("14m!,2d6f") == "14!,2d6"


@pytest.mark.parametrize(
    ("fact", "said"), [("side=ally", "now an ally"), ("color=red", "tagged red"), ("alias=Cook", "shown as Cook")]
)
def test_an_edit_reads_as_words(fact, said):
    assert Table(f"add ogre; set Ogre {fact}").said[-1] == f"Ogre · {said}"


def test_a_wave_is_announced_whatever_its_name():
    wave = Wave("Reinforcements")
    step = run_command(Fight(waves=(wave,)), CallWave(wave), ProgramDice(1))
    assert plain(lines_of(step.events, step.logged_names)[0]) == "A wave arrives: Reinforcements"


def test_the_prompt_for_damage_names_its_type_first():
    table = Table(SIDES + 'set Brute attack="Torch +2 1d6+1 fire"')
    command = parse("attack Rogue hit", table.fight, table.campaign.library)
    assert preview(table.fight, command)[-1][1] == "Fire damage: roll 1d6, add 1"
