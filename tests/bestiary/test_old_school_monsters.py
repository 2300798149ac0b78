"""What Basic Fantasy's monsters do, as it is read from their descriptions."""

from fnmatch import fnmatchcase

import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.played.old_school_monsters import monster_tables
from flatfoot.bestiary.played.sentence_states import yours_in_creature
from flatfoot.encounters.run_encounter import surprise_chance
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.turning import turning_result
from playing import Table

MONSTERS = {entry.name: catalog.load(entry) for entry in catalog.entries("bfrpg")}


def test_each_name_and_each_cue_of_the_data_finds_something():
    for table in monster_tables():
        matches = [[one for name, one in MONSTERS.items() if fnmatchcase(name, wanted)] for wanted in table.names]
        assert all(matches), table.names
        lore = " ".join(monster.lore for some in matches for monster in some)
        assert [words for words in table.yours if words not in lore] == []


def test_four_in_five_leave_nothing_to_the_gm():
    assert sum(not yours_in_creature(monster) for monster in MONSTERS.values()) >= 0.8 * len(MONSTERS)


def test_a_description_is_the_gms_again_once_its_entry_has_lost_its_rules():
    viper = MONSTERS["Snake, Pit Viper, Normal"]
    edited = replace(viper, actions=tuple(replace(entry, rules=(), played=()) for entry in viper.actions))
    assert yours_in_creature(viper) == []
    assert "Those bitten by a pit viper must save vs. Poison or die." in yours_in_creature(edited)


def test_a_description_ends_with_its_monster():
    assert max(len(monster.lore) for monster in MONSTERS.values()) < 10_000


def test_every_entry_can_be_used_and_played_out():
    for name, monster in MONSTERS.items():
        usable = [e for e in monster.actions if e.kind != "trait" or any(rule.when == "use" for rule in e.rules)]
        if monster.read_lore.entries:
            table = Table(f'rules bx; new Ann pc hp=5000 ac=10 level=20; add "{name}"; start')
            for entry in usable:
                table.play(f'use "{entry.name}" by "{name}" on Ann anyway; hp Ann 5000; hp "{name}" 1')
                assert table.said


@pytest.mark.parametrize(
    ("level", "name", "result"),
    [
        *[(1, "Skeleton", 13), (1, "Zombie", 17), (1, "Ghoul", 19), (1, "Wight", None), (2, "Wight", 20)],
        *[(7, "Skeleton", 2), (8, "Skeleton", "T"), (11, "Skeleton", "D"), (6, "Mummy", 20), (9, "Vampire", None)],
        *[(12, "Ghost", 20), (20, "Spectre", "T"), (20, "Wraith", "D"), (20, "Ghost", 7)],
    ],
)
def test_the_turning_table(level, name, result):
    assert turning_result(level, MONSTERS[name]) == result


def test_an_undead_that_is_not_on_the_table_goes_by_its_hit_dice():
    assert turning_result(4, Creature("Barrow King", hd=5)) == 20


def test_the_least_stealthy_enemy_decides_an_ambush():
    def chance(*names):
        return surprise_chance(Encounter("Cave", squads=tuple(Squad(MONSTERS[name]) for name in names)))

    assert [chance("Gargoyle"), chance("Gargoyle", "Bugbear"), chance("Gargoyle", "Orc")] == [4, 3, 2]


def test_a_retainer_gets_half_a_share_and_sleepers_give_their_xp():
    table = Table("rules bx; new Ann pc hp=9; new Bo pc hp=9; new Tom ally retainer hp=4; add 4 orcs; start")
    table.play("apply unconscious orc1 orc2 orc3 orc4; end")
    assert [table.who(name).experience for name in ("Ann", "Bo", "Tom")] == [40, 40, 20]  # of 4 × 25


def test_a_bear_that_fights_on_at_0_gives_its_xp():
    table = Table("rules bx; new Ann pc hp=9; add Bear, Polar; start; damage Bear 50; end")
    assert table.who("Ann").experience == 500


def test_the_slowed_may_attack_only_every_other_round():
    table = Table("rules bx; rules initiative individual; new Ann pc hp=200 level=9; add Ogre; init Ann 20 Ogre 10")
    table.play("start; dice 1; cast slow on Ogre; next")

    def is_told_off():
        return any("allows no attacks" in line for line in table.play("attack Ann hit; next; next").said)

    assert not is_told_off()
    table.play("next; next")
    assert [is_told_off(), is_told_off()] == [False, True]


def test_one_who_is_trapped_in_a_web_may_not_attack():
    table = Table("rules bx; new Ann pc hp=20 level=3; add Orc; dice 1; cast web by Ann on Orc; attack Ann by Orc hit")
    assert any("allows no attacks" in line for line in table.said)


@pytest.mark.parametrize(
    ("name", "words"),
    [("Octopus, Giant", "drowning"), ("Water Termite, Giant", "next one"), ("Cave Locust, Giant", "wandering monster")],
)
def test_what_is_not_played_is_the_gms(name, words):
    assert any(words in sentence for sentence in yours_in_creature(MONSTERS[name]))


def test_a_spell_is_not_said_to_be_cast_above_its_level_in_another_game():
    table = Table("rules bx; new Ann pc hp=9 class=cleric level=4; cast bless by Ann on Ann")
    assert not any("at level" in line for line in table.said)


def test_the_log_says_why_an_undead_is_not_turned():
    table = Table("rules bx; new Cleo pc hp=9 class=cleric level=1; add 3 skeletons; add Ghoul; add Wight; dice 13 1 1")
    table.play('use "Turn Undead" by Cleo on skeleton1 skeleton2 skeleton3 Ghoul Wight')
    reasons = [line.rpartition(" · ")[2] for line in table.said if "not affected" in line]
    assert reasons == ["the hit dice ran out", "that needs 19", "that needs a higher level"]


@pytest.mark.parametrize(
    ("name", "saves"),
    [("Gnome", [8, 9, 10, 12, 12]), ("Pixie", [12, 11, 13, 15, 14]), ("Sprite", [13, 12, 12, 16, 13])],
)
def test_a_dwarfs_or_an_elfs_bonuses_lower_the_saves(name, saves):
    assert list(MONSTERS[name].saves.values()) == saves


def test_a_dragon_breathes_as_often_in_a_day_as_it_has_hit_dice():
    dragons = [monster for name, monster in MONSTERS.items() if name.startswith("Dragon, ")]
    assert len(dragons) == 8
    assert [dragon.action("Breath").uses for dragon in dragons] == [dragon.hd for dragon in dragons]


def test_a_hurt_shrieker_calls_for_a_check_in_each_round_of_its_wail():
    table = Table("rules bx; rules system ac; rules initiative individual; new Ann pc hp=9; add Shrieker")
    table.play("init Ann 20 Shrieker 10; start; dice 2; damage Shrieker 1")
    said = [line for _ in range(8) for line in table.play("next").said]
    assert sum("wandering monsters" in line for line in said) == 2


def test_a_troll_that_is_down_when_the_fight_ends_gives_its_xp_as_a_sleeper_does():
    table = Table("rules bx; new Ann pc hp=9; add Troll; start; damage Troll 50; end")
    assert table.who("Ann").experience == 555
