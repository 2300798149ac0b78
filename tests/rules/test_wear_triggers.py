"""What marks armor under each trigger, how it is worded, and the pace that follows from it."""

from itertools import product

import pytest

from flatfoot import phrases
from flatfoot.forecast.odds.mark_chance import steps_per_attack
from flatfoot.forecast.wear_pace import Pace, pace_assumptions, pace_sentence, party_paces
from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.armor.wear import next_step_text, triggers, wear_of
from flatfoot.rules.attack import first_attack_of
from flatfoot.rules.combat.attack_roll import attack_roll_for
from flatfoot.rules.editions import EDITIONS
from flatfoot.rules.rule_options import HOUSE_RULES, combined, house_rules_of, name_of, offered, presets
from playing import Table

PAIR = 'new Ann pc hp=300 level=1 dex=10 armor=plate; new Orc hp=9 attack="Axe +5 1d8+3 slashing"'


def marks_after(rules, attack):
    return Table(f"rules wear-trigger hit; {rules}; {PAIR}; {attack}").who("Ann").marks


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_physical_hit_marks_and_nothing_else_does(system):
    rules = f"rules system {system}"
    assert marks_after(rules, "attack Ann by Orc 19 for 1 slashing") == 1
    assert marks_after(rules, "attack Ann by Orc 19 for 9 fire") == 0
    assert marks_after(rules, "attack Ann by Orc 19 for 9 slashing touch") == 0
    assert marks_after(rules, "damage Ann 9 slashing direct") == 0


@pytest.mark.parametrize(
    ("rules", "attack", "marks"),
    [
        ("rules system bypass", "31", 1),  # Dodge is 10 + proficiency 2
        ("rules system bypass", "32", 0),
        ("rules evasion; rules wear-trigger hit; rules coverage on", "18", 1),  # evasion 10, coverage 8
        ("rules evasion; rules wear-trigger hit; rules coverage on", "19", 0),
        ("rules system soak; rules firearms ignore", "15 firearm", 0),
        ("rules wear-trigger struck", "10", 1),
        ("rules wear-trigger struck", "9", 0),
        ("rules wear-trigger struck; rules touch off", "17", 0),
    ],
)
def test_only_a_blow_that_meets_the_armor_marks_it(rules, attack, marks):
    assert marks_after(rules, f"attack Ann by Orc {attack}") == marks


def test_a_lost_step_has_a_line_of_its_own_under_the_whole_attack():
    table = Table(f"rules wear-trigger hit; {PAIR}; wear Ann 7").play("attack Ann by Orc 19 for 5")
    attack, step = table.said
    assert attack.endswith("marks the plate: 8 of 8 · hp 300 → 295")
    assert step == "Armor worn down: Ann's plate drops a step, and is now −1"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("rules house", "full blows"),
        ("rules wear-trigger hit", "hits"),
        ("rules wear-trigger struck", "hits or turned blows"),
        ("rules wear-trigger struck; rules touch off", "hits"),
    ],
)
def test_the_outlook_follows_the_trigger(rules, cause):
    table = Table(f"{rules}; {PAIR}")
    rules = table.fight.rules
    assert next_step_text(wear_of(table.who("Ann"), rules), rules) == f"8 {cause} leave the plate at −1."


@pytest.mark.parametrize(
    ("rules", "steps"),
    [
        # +5 against AC 18 and touch 10: 13 to 19 hit, 20 is a crit, and 5 to 12 are turned.
        ("rules house", (7 / 20 / 8 + 1 / 20) / 8),
        ("rules wear-trigger hit", 8 / 20 / 8),
        ("rules wear-trigger struck", 16 / 20 / 8),
        ("rules wear-trigger struck; rules wear-crit on", 15 / 20 / 8 + 1 / 20),
        ("rules crit double-dice", (7 / 20 / 8 + 1 / 20 * 43 / 64) / 8),  # 2d8 reach 8 in 43 ways
        ("rules system soak; rules coverage on; rules wear-trigger hit", 9 / 20 / 8),  # totals of 10 to 18
    ],
)
def test_the_exact_wear_of_one_attack(rules, steps):
    table = Table(f"{rules}; {PAIR}")
    orc, ann, rules = table.who("Orc"), table.who("Ann"), table.fight.rules
    assert steps_per_attack(attack_roll_for(first_attack_of(orc), orc, ann, rules, 2), ann, rules) == pytest.approx(
        steps
    )


def test_the_pace_in_words():
    paces = [Pace("plate", 0.5), Pace("hide", 1), Pace("leather", 2.2), Pace("padded", 1 / 43)]
    assert pace_sentence(paces) == (
        "Plate drops a step about every 2 fights; hide about every fight; leather about 2 times a fight; "
        "padded about every 45 fights."
    )


@pytest.mark.parametrize(("game", "level"), list(product(EDITIONS, (1, 5, 11, 20))))
def test_each_trigger_wears_faster_than_the_last_at_any_level(game, level):
    fight = Table(f"new Ann pc level={level} dex=10 armor=plate; new Bo pc level={level} armor=none").fight
    (full,), (hit,), (struck,) = (
        party_paces(fight, combined(game, "tactical", trigger)) for trigger in ("full", "hit", "struck")
    )
    assert 0 < full.steps < hit.steps < struck.steps
    assert f"level {level} party" in pace_assumptions(fight, combined(game, "tactical", "full"))


def test_the_first_pages_choices_make_distinct_rules_that_are_recognized_again():
    for game, house in product(EDITIONS, HOUSE_RULES):
        for trigger in triggers(combined(game, house, "full")):
            rules = combined(game, house, trigger)
            assert (rules.game_key, house_rules_of(rules)) == (game, house)
            assert name_of(rules, {}) != "Custom rules"
    assert all(house_rules_of(preset.rules) for preset in presets().values())
    assert offered("wear-trigger", presets()["evasion"].rules) == ("full", "hit")


@pytest.mark.parametrize(
    ("price", "coins"),
    [(2.8125, "2 gp 8 sp"), (0.625, "6 sp 2 cp"), (0.999, "1 gp"), (1500, "1,500 gp"), (0.001, "1 cp")],
)
def test_prices_are_in_coins(price, coins):
    assert phrases.coins(price) == coins
