import pytest

from flatfoot.bestiary.catalog import printed
from flatfoot.bestiary.parse_bx.builder_bx import StatLine, build_bx
from flatfoot.exchange.import_files import read_text
from flatfoot.rules.refusal import Refusal

LAYOUTS = [
    "2 Mud Cats: AC 6 [13], HD 3+1* (14hp), Att 2 × claw (1d3), 1 × bite (1d6 + poison) or 1 × spit (1d4),\n"
    "THAC0 16 [+3], MV 120’ (40’), SV D12 W13 P14 B15 S16 (3), ML 8, AL Neutral, XP 75",
    "## Mud Cats\nThey lurk.\n**AC** 6, **HD** 3+1, **Att** 2 x claw (1d3), bite (1d6), **SV** F3, **ML** 8, **XP** 75",
    "**Mud Cats**: AC6[13],HD3+1,[2×claw(1d3)+bite(1d6)]/[2×spit(1d4)+kick(1d2)],THAC0 16[+3],MV120',F3,ML8,N,XP75",
    "### Mud Cats\n\n| Armour Class | 6 [13] |\n| --- | --- |\n| Hit Dice | 3+1 (14hp) |\n"
    "| Attacks | 2 × claw (1d3), 1 × bite (1d6) |\n| Saving Throws | D12 W13 P14 B15 S16 |\n"
    "| Morale | 8 |\n| XP | 75 |",
    "Mud Cats: AC 14, HD 3+1, #At 2 claws,\n1 bite, Dam 1d3 claw, 1d6 bite, Mv 40', Sv F3,\nML 8, XP 75 ea.\nHP 14 ☐☐☐",
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_every_layout_gives_the_same_creature(text):
    (built,) = read_text(text).creatures
    cat = built.creature
    assert (cat.name, cat.ac, cat.hd, cat.hit_dice, cat.hp) == ("Mud Cats", 13, 3, "3d8+1", 14)
    assert (cat.morale, cat.xp, cat.saves["death"], cat.saves["spells"]) == (8, 75, 12, 16)
    assert cat.action("Multiattack").routine == ("Claw", "Claw", "Bite")
    assert (cat.action("Bite").attack.bonus, cat.action("Bite").attack.damage) == (3, "1d6")
    assert not built.unread


def test_an_imported_basic_fantasy_ac_is_printed_as_the_file_has_it():
    assert printed(read_text(LAYOUTS[-1]).creatures[0].creature)["ac"] == 14


def made(**fields):
    return build_bx(StatLine(name="Thing", **fields)).creature


@pytest.mark.parametrize(
    ("hd", "read"),
    [("½", (0.5, "1d4", 2)), ("1–1", (1, "1d8-1", 3)), ("1 Hit Point", (0.25, "", 1)), ("3*-4*", (3, "3d8", 13))],
)
def test_hit_dice(hd, read):
    creature = made(hd=hd)
    assert (creature.hd, creature.hit_dice, creature.hp) == read


def test_basic_fantasys_marks_on_ac():
    armored, silver = (made(ac=ac, basic_fantasy=True) for ac in ("14 (11)", "15 (s)"))
    assert (armored.ac, armored.armor, armored.shield, armored.remainder) == (13, "leather", True, 0)
    assert {(immune.type, immune.unless) for immune in silver.immune} >= {("untyped", ("magic", "silvered"))}


def test_what_follows_all_the_attacks_rides_on_each():
    ghoul = made(hd=2, attacks="2 claws, 1 bite", damage="1d4 claw, 1d4 bite, all plus paralysis")
    assert [action.attack.riders[0].save.conditions for action in ghoul.attacks] == [("paralyzed",)] * 2


def test_a_breath_takes_a_save_and_not_the_bites_dice():
    lore = "Its breath does 1d8 points of damage per hit die."
    drake = made(hd=6, attacks="2 claws, 1 bite or breath", damage="1d4 claw, 2d8 bite or breath", lore=lore)
    breath = drake.action("Breath").save
    assert (breath.ability, breath.damage, breath.half, breath.area) == ("breath", "6d8", True, True)
    assert drake.action("Multiattack").routine == ("Claw", "Claw", "Bite")


def test_an_unreadable_value_is_reported():
    built = build_bx(StatLine(name="Thing", ac="can always be hit", morale="varies"))
    assert (built.creature.ac, built.creature.morale, len(built.unread)) == (None, None, 2)


def test_text_with_no_stat_line_is_refused():
    with pytest.raises(Refusal, match="No creature was found"):
        read_text("Its AC 5 is all we know.")
