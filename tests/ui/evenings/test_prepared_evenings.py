"""Three evenings, each prepared from an empty campaign by mouse alone and by keys alone."""

import pytest

from flatfoot.rules.hit_points import max_hp
from prep_drivers import Keys, Mouse

HOUND = "Mire Hound: AC 7 [12], HD 2+1 (12hp), Att 1 x bite (1d6), THAC0 17 [+2], ML 8"


@pytest.fixture(params=[Mouse, Keys])
def hands(request, gm):
    return request.param(gm)


def sheet(name, hit_points, level, armor, attack, **more):
    return {"name": name, "hp": hit_points, "level": level, "armor": armor, **more, "attack": attack}


def play_and_recover(hands, blow=5):
    gm = hands.gm
    hands.start()
    assert gm.fight.round == 1
    for line in ("wear Fighter 2", f"damage Fighter {blow} psychic", "end"):
        gm.press("/").type(f"{line}\n").press("Esc")
    assert (gm.who("Fighter").marks, gm.who("Fighter").lost > 0, gm.fight.round) == (2, True, 0)
    hands.recover()
    assert gm.who("Fighter").marks == 0
    assert bool(gm.who("Fighter").lost) == bool(gm.fight.rules.game.daily_healing)  # one night heals little in B/X
    assert gm.window.view.table.hasFocus()


def test_a_first_level_delve_with_soak_dice(hands, gm):
    hands.rules("B/X with soak")
    party = [sheet(name, "8", "1", "leather", "mace") for name in ("Fighter", "Cleric", "Thief", "Elf")]
    hands.enter([*party, sheet("Porter", "4", "1", "leather", "spear", retainer=True)])
    hands.add("3 goblins")
    hands.add("wolf")
    hands.paste(HOUND)
    hands.add()
    hands.name("The ford")
    assert hands.prep.verdict.gauge.line.text() == "Beyond high · 7 of 6 HD"
    assert len(hands.forecast().risks) == 4
    hands.run()
    assert gm.order[4:] == ["Porter", "Goblin 1", "Goblin 2", "Goblin 3", "Wolf, Normal", "Mire Hound"]
    assert (gm.fight.title, gm.who("Porter").retainer) == ("The ford", True)
    assert max_hp(gm.who("Mire Hound"), gm.fight.rules) == 12
    play_and_recover(hands)


def test_a_fifth_level_ambush_with_a_lurker_and_a_second_wave(hands, gm):
    hands.rules("House rules")
    scores = {"Fighter": "10", "Rogue": "12", "Cleric": "18"}
    hands.enter([sheet(name, "40", "5", "plate", "mace", wis=wisdom) for name, wisdom in scores.items()])
    hands.add("4 goblins")
    hands.add("bugbear")
    hands.conceal("Bugbear")
    assert hands.forecast().win > 0
    hands.wave("2 worgs", "2")
    hands.ambush("13", spared="Rogue")
    assert [bool(gm.who(name).surprised) for name in scores] == [True, False, False]
    assert [who.creature.name for who in gm.fight.combatants.values() if who.concealed] == ["Bugbear"]
    assert [(wave.round, wave.squads[0].count) for wave in gm.fight.waves] == [(2, 2)]
    play_and_recover(hands)


def test_a_twelfth_level_boss_under_changed_rules(hands, gm):
    hands.rules("Scaling DR")
    hands.switch_rule("damage-advantage")
    assert (gm.fight.rules.system, gm.fight.rules.damage_advantage) == ("scaling", True)
    hands.enter([sheet(name, "100", "12", "plate", "greatsword") for name in ("Fighter", "Paladin")])
    hands.search("adult red")
    hands.copy("Cinder Tyrant", "300")
    hands.add()
    assert hands.forecast().win < 0.5
    hands.run()
    assert max_hp(gm.who("Cinder Tyrant"), gm.fight.rules) == 300 // 5
    play_and_recover(hands, blow=40)
