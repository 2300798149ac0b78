"""What a stat block says, with no window: its numbers, its links and its odds."""

import pytest

from flatfoot.commands.action_odds import action_odds, distinct_targets
from flatfoot.commands.lookup import look_up
from flatfoot.fight.combat.selected_targets import selected_targets
from flatfoot.rules.attack import NO_OPTIONS
from flatfoot.rules.editions import EDITIONS
from flatfoot.views.statblock.block_header import heading_of
from flatfoot.views.statblock.block_parts import plain_text
from flatfoot.views.statblock.creature_block import creature_block
from flatfoot.views.statblock.text_links import linked
from playing import Table


def odds(table, by, action, *targets):
    who = table.who(by)
    found = action_odds(table.fight, who, who.creature.action(action), list(map(table.who, targets)), NO_OPTIONS)
    return plain_text(found.wordings[0])


@pytest.mark.parametrize(
    ("creature", "name", "numbers"),
    [
        ("ogre", "Greatclub", "+6, 2d8+4 bludgeoning"),
        ("wolf", "Bite", "+4, 2d4+2 piercing; DC 11 Str or prone"),
        ("young red dragon", "Fire Breath", "DC 17 Dex, 16d6 fire, or half"),
        ("young red dragon", "Multiattack", "Bite, 2 × Claw"),
    ],
)
def test_an_entry_has_the_numbers_that_are_rolled(creature, name, numbers):
    table = Table(f"rules 5e-2014; add {creature}")
    (who,) = table.fight.combatants.values()
    entry = next(entry for entry in creature_block(who, table.fight.rules).entries if entry.name == name)
    assert plain_text(entry.numbers) == numbers


@pytest.mark.parametrize(("rules", "defenses"), [("5e-2014", "AC 11"), ("house", "AC 11, touch 8, flat-footed 11")])
def test_only_the_defenses_that_the_rules_use_are_shown(rules, defenses):
    table = Table(f"rules {rules}; add ogre")
    assert plain_text(heading_of(table.who("Ogre"), table.fight.rules).figures).split("\N{EM SPACE}")[0] == defenses


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("It is knocked prone and takes 2d6 + 1 damage.", ["prone", "2d6 + 1"]),
        ("It can fly, and holds a shield in dim light.", []),
        ("It casts fly or cure wounds.", ["fly", "cure wounds"]),
        ("It acts as under the haste spell.", ["haste"]),
    ],
)
def test_links_are_dice_conditions_and_spells_but_not_common_words(text, links):
    spans = linked(text, EDITIONS["2014"])
    assert plain_text(spans) == text
    assert [span.text for span in spans if span.link] == links


def test_odds_are_those_of_a_hit_after_resistance():
    table = Table("rules 5e-2014; add ogre; new Ann hp=50 ac=17; new Bo hp=50 ac=17 resist=bludgeoning")
    assert odds(table, "Ogre", "Greatclub", "Ann") == "hits 50% for about 14"  # nine hits of 13, and a crit of 22
    assert odds(table, "Ogre", "Greatclub", "Ann", "Bo") == "hits 50% for about 7–14"


def test_a_condition_never_works_on_the_immune():
    table = Table("rules 5e-2014; add vampire; add lich")
    assert odds(table, "Vampire", "Charm", "Lich") == "works 0%"


def test_copies_share_their_odds():
    table = Table("add 30 goblins; add ogre")
    assert len(distinct_targets(list(table.fight.combatants.values()))) == 2


@pytest.mark.parametrize(
    ("spell", "targets"), [("Mage Armor", ["Mage", "Ogre"]), ("Fly", ["Mage", "Ogre"]), ("Fireball", ["Ogre", "Ann"])]
)
def test_a_helpful_spell_goes_only_to_the_casters_side(spell, targets):
    table = Table("add mage; add ogre; new Ann pc")
    mage, selected = table.who("Mage"), [table.who(name).id for name in ("Mage", "Ogre", "Ann")]
    found = selected_targets(mage, mage.creature.action(spell), selected, table.fight)
    assert [table.fight.combatants[who].name for who in found] == targets


@pytest.mark.parametrize(
    ("line", "first"),
    [("goblins", "Goblin"), ("magic mis", "Magic Missile"), ("add", None), ("heal ogre", None), ("x" * 5000, None)],
)
def test_a_lookup_finds_names_and_leaves_commands_alone(line, first):
    table = Table("")
    matches = look_up(line, table.fight.rules, table.campaign.library)
    assert (matches[0].name if matches else None) == first


def test_a_little_damage_is_not_rounded_to_none():
    table = Table('rules bx; rules system soak; new Imp hp=4 attack="Pin +0 1d2"; new Ann pc hp=9 dex=10 armor=leather')
    assert odds(table, "Imp", "Pin", "Ann") == "hits 55% for about 0.1"  # only a 2 against a soak of 1 gets through


def test_an_action_never_works_on_one_whom_a_save_has_made_immune():
    table = Table("rules 5e-2014; add adult red dragon; add ogre; init Adult 20 Ogre 5; start")
    assert odds(table, "Adult", "Frightful Presence", "Ogre") == "works 100%"
    table.play('set Ogre wis=30; dice 20; use "Frightful Presence" by Adult on Ogre')
    assert odds(table, "Adult", "Frightful Presence", "Ogre") == "works 0%"


def test_a_spell_never_works_on_a_kind_that_it_does_not_affect():
    table = Table("rules 5e-2014; add cult fanatic; add ogre; add commoner")
    assert odds(table, "Cult", "Hold Person", "Commoner") == "works 50%"
    assert odds(table, "Cult", "Hold Person", "Ogre") == "works 0%"
