import pytest

from flatfoot.bestiary.parse5e.builder_5e import Printed, build
from flatfoot.rules.armor.printed_ac import book_ac
from flatfoot.rules.creatures.creature import Resistance
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import Refusal


def made(**fields):
    return build(Printed(name="Thing", **fields)).creature


@pytest.mark.parametrize(
    ("ac", "gear", "armor", "shield", "remainder"),
    [
        ("15 (leather armor, shield)", "", "leather", True, 0),
        (18, "Longsword, Plate Armor", "plate", None, 0),
        ("17 (natural armor)", "", None, None, 5),
        ("12 (15 with mage armor)", "", None, None, 0),
        ("15 (+1 studded leather)", "", "studded leather", None, 0),
    ],
)
def test_ac_is_split_and_adds_up_to_the_printed_one(ac, gear, armor, shield, remainder):
    creature = made(ac=ac, gear=gear, scores={"dex": 14})
    assert (creature.armor, creature.shield, creature.remainder) == (armor, shield, remainder)
    assert book_ac(creature, FIFTH) == creature.ac == int(str(ac)[:2])


@pytest.mark.parametrize(("hp", "read"), [("45(6d10 + 12)", (45, "6d10+12")), ("2d8", (9, "2d8")), (7.0, (7, ""))])
def test_hit_points(hp, read):
    assert (made(hp=hp).hp, made(hp=hp).hit_dice) == read


@pytest.mark.parametrize(
    ("cr", "read"),
    [("1/4", (0.25, 50)), (0.25, (0.25, 50)), ("10 (XP 5,900, or 7,200 in lair; PB +4)", (10, 5900)), (0, (0, None))],
)
def test_challenge(cr, read):
    assert (made(cr=cr).cr, made(cr=cr).xp) == read


def test_an_unreadable_value_is_reported_and_kept_but_never_guessed():
    built = build(Printed(name="Thing", ac="varies", hp="lots", cr="2017-01-04", scores={"dex": "?"}, size="vast"))
    creature = built.creature
    assert (creature.ac, creature.hp, creature.cr, creature.scores) == (None, None, None, {})
    assert len(built.unread) == 5
    assert creature.lines["Armor Class"] == "varies"


def test_a_name_is_all_that_is_needed():
    assert not build(Printed(name="Thing")).unread
    with pytest.raises(Refusal, match="no name"):
        build(Printed(name=" "))


def test_a_characters_unnamed_armor_stays_unnamed():
    assert made(ac=16, character=True).unnamed


def test_qualifiers_apply_to_weapon_damage_only():
    creature = made(resist="cold, piercing, and slashing from nonmagical attacks that aren't silvered")
    unless = ("magic", "silvered")
    assert creature.resist == (Resistance("cold"), Resistance("piercing", unless), Resistance("slashing", unless))


def test_one_line_may_hold_both_kinds_of_immunity():
    creature = made(immune="Poison; Charmed, Poisoned")
    assert (creature.immune, creature.immune_conditions) == ((Resistance("poison"),), ("charmed", "poisoned"))


def test_a_qualifier_that_cannot_be_tested_is_left_to_the_gm():
    built = build(Printed(name="Thing", vulnerable="piercing from weapons held by kings"))
    assert not built.creature.vulnerable
    assert "kings" in built.unread[0]
