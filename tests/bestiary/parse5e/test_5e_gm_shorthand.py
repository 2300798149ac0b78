"""Attacks and figures as a GM jots them down. What is not read in full is reported."""

import pytest

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.builder_5e import Printed, build
from flatfoot.exchange.import_files import read_text


def entry(text):
    built = build(Printed(name="Imp", passages=[Passage("Claw", text)]))
    return built.creature.actions[0], built.unread


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("+5 to hit, 1d8+3", "1d8+3"),
        ("+5 to hit (1d8+3)", "1d8+3"),
        ("+5 | 1d8+3", "1d8+3"),
        ("Attack +5, 1d8+3", "1d8+3"),
        ("+5 to hit (1d8+3 slashing)", "1d8+3 slashing"),
        ("+5 hit, 1d8+3 slash", "1d8+3 slashing"),
        ("To hit: +5, Damage: 1d8+3 slashing", "1d8+3 slashing"),
        ("Melee: +5, 1d8+3 slashing", "1d8+3 slashing"),
        ("1d8+3 slashing, +5 to hit", "1d8+3 slashing"),
        ("+5 to hit. Hit: (1d8) + 3 slashing damage.", "1d8+3 slashing"),
        ("+5 to hit. Hit: 7 [1d8+3] points of slashing damage.", "1d8+3 slashing"),
        ("+5 to hit. Hit: 7 (1d8 + 3) nonmagical slashing damage.", "1d8+3 slashing"),
        ("+5 to hit. Hit: 7 (1d8 + 3 slashing) damage plus 3 (1d6 fire) damage.", "1d8+3 slashing + 1d6 fire"),
        ("+5 to hit, and the target sleeps for 1d4 rounds.", ""),
    ],
)
def test_an_attack_in_any_shorthand(text, damage):
    action, unread = entry(text)
    assert (action.attack.bonus, action.attack.damage, unread) == (5, damage, ())


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("+5 to hit. Hit: 1d8 + 2 + PB piercing damage.", "leaves out “+ PB”"),
        ("+5 to hit. Hit: 7 (1W8) slashing damage.", "The damage of"),
        ("1d8+4 slashing", "no attack bonus"),
        ("Nahkampf: +3 zum Treffen, 1W4+1 Stich", "The attack roll of"),
    ],
)
def test_what_falls_short_is_reported(text, report):
    assert report in entry(text)[1][0]


def test_the_appended_rules_of_a_condition_are_not_the_attacks():
    action, _ = entry("+5 to hit. Hit: 1d4 cold damage.\nStunned:\n• A stunned creature is incapacitated.")
    assert not action.attack.riders and "Stunned:" in action.text


def test_figures_with_a_slash_a_sum_or_a_sign():
    plain = build(Printed(name="Imp", ac="15/17", hp="12/20 (3d8)", cr="0.13"))
    assert (plain.creature.ac, plain.creature.hp, plain.creature.cr, plain.unread) == (15, 20, 0.125, ())
    odd = build(Printed(name="Imp", ac="11 + the spell's level", scores={"dex": "+2"}, cr="125"))
    assert (odd.creature.ac, odd.creature.scores, odd.creature.cr, len(odd.unread)) == (11, {}, None, 3)


def test_the_introduction_to_legendary_actions_is_not_one():
    passages = [Passage("It can take 2 legendary actions", "", "legendary"), Passage("Hop", "It hops.", "legendary")]
    imp = build(Printed(name="Imp", passages=passages)).creature
    assert (imp.legendary, [action.name for action in imp.actions]) == (2, ["Hop"])


@pytest.mark.parametrize(
    "text",
    [
        "Mud Cat ×4: AC 6/5, HD 2, hp 7, claw 1-6",
        "Mud Cat: AC 6, hp 7, THAC0 18, 1d6 damage",
        "Mud Cat: HD 1, HP 7, AC 13, Atk +1 (1d6). 1d4 of them wait here.",
        "Mud Cat: HD 2; AC 6 [13]; Atk\nclaw 1d6; AL N; wet and\nangry.\nHp 7",
        "### Mud Cat\n- **AC:** 6\n- **HP:** 7\n- **#AT:** 1, **D:** claw (1-6)\n- **THAC0:** 18",
        "Mud Cat (AC 6, hp 7, #AT 1, D 1-6, Save F2)",
        "Mud Cat\nHP 7/7 · AC 13 · Speed 30 ft.\nAttacks: Claw +1 to hit, 1d6; Yowl: it yowls",
        "Name: Mud Cat\nSize/Type: Small beast\nAC 13\nHP 7\nActions: Claw. Melee Attack: +1 to hit. Hit: 1d6",
        "Mud Cat - Small beast\nAC 13\nHP 7\nActions\nClaw. Melee Attack: +1 to hit. Hit: 1d6",
        "Name,AC,HP,Attack 1,Attack 1 Bonus,Attack 1 Damage\nMud Cat,13,7,Claw,1,1d6",
    ],
)
def test_a_creature_in_a_few_words(text):
    (catch,) = read_text(text).creatures
    cat = catch.creature
    assert (cat.name, cat.ac, cat.hp) == ("Mud Cat", 13, 7)
    assert [(action.attack.bonus, action.attack.damage) for action in cat.attacks] == [(1, "1d6")]
