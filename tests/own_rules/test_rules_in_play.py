"""The GM's own rules, armors, weapons and crit range, in fights and in odds."""

import pytest
from msgspec.structs import replace

from flatfoot.commands.completion import completions
from flatfoot.exchange.rule_files import from_toml
from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.forecast.odds.damage_odds import odds
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.attack import first_attack_of
from flatfoot.rules.creatures.gear import Armor, Weapon
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.refusal import Refusal
from playing import Table

PARTY = """new Ann pc hp=30 ac=14 attack="Sword +5 1d8+3 slashing"; new Bo pc hp=30 ac=14 attack="Axe +5 1d8 slashing"
new Brute hp=200 ac=15 attack="Club +5 1d6 bludgeoning"; init ann 20 bo 15 brute 10"""
BRIGANDINE = Armor("medium", 4, 150, metal=True)


def with_own(table, *names, **changes):
    chosen = tuple(named for named in examples().everyone if named.name in names)
    table.campaign.perform(SetRules(replace(table.fight.rules, house_rules=chosen, **changes)))
    return table


def fight_with(*names, **changes):
    return with_own(Table(f"rules 5e-2014; {PARTY}; start"), *names, **changes)


def rolled(table, line, *faces):
    table.campaign.dice.queue.extend(faces)
    return " ".join(table.play(line).said)


def odds_of(table, by, target):
    by, target = table.who(by), table.who(target)
    return odds(table.fight, MakeAttack(by.id, target.id, first_attack_of(by)))


def labels(who):
    return [effect.label for effect in who.effects]


def test_flanking_needs_an_ally_beside_the_target():
    table = fight_with("Flanking")
    assert odds_of(table, "bo", "brute").hit == pytest.approx(0.55)
    rolled(table, "attack brute by ann", 2)
    assert odds_of(table, "bo", "brute").hit == pytest.approx(0.65)
    assert "Flanking: +2" in rolled(table, "attack brute by bo", 8, 4)
    assert table.who("brute").lost == 4


def test_crits_on_19():
    table = fight_with().play("rules crit-range 19")
    assert odds_of(table, "ann", "brute").crit == pytest.approx(0.1)
    rolled(table, "attack brute by ann", 19, 4, 5)
    assert table.who("brute").lost == 4 + 5 + 3


def test_a_crit_rolls_on_the_table_and_a_plain_hit_does_not():
    table = fight_with("Crit table")
    assert "Crit table" not in rolled(table, "attack brute by ann", 19, 1)
    assert "Crit table, 1d6 shows 3" in rolled(table, "attack brute by ann", 20, 1, 1, 3)
    assert labels(table.who("brute")) == ["prone"]


def test_only_a_natural_1_is_a_fumble():
    table = fight_with("Fumble table")
    assert "Fumble" not in rolled(table, "attack brute by ann", 2)
    assert "The weapon is dropped" in rolled(table, "attack brute by ann", 1, 4)


@pytest.mark.parametrize("facts", ["notes=none", "at-zero=stable"])
def test_dropping_to_0_leaves_a_character_an_injury(facts):
    table = fight_with("Lingering injury").play(f"set ann {facts}")
    rolled(table, "damage ann 30", 5)
    assert "Hurt arm" in labels(table.who("ann"))
    assert not table.who("ann").up
    table.play("heal ann 10; clear prone ann")
    assert odds_of(table, "ann", "brute").hit == pytest.approx(0.5)
    assert "Lingering" not in rolled(table, "damage brute 200")


def test_an_own_armor_is_worn_like_any_other():
    table = with_own(Table(), armors={"brigandine": BRIGANDINE})
    table.play('new Ann pc hp=30 dex=18 armor=brigandine; new Bo pc hp=9 dex=10 armor="+1 Brigandine armor"')
    ann, rules = table.who("ann"), table.fight.rules
    guards = defenses(ann, rules)
    assert (guards.normal.total, guards.touch.total, guards.flat.total) == (16, 14, 14)
    assert defenses(table.who("bo"), rules).normal.total == 15
    assert (wear_of(ann, rules).limit, wear_of(replace(ann, steps=4), rules).repair_price) == (6, 75)
    assert "armor=brigandine" in str(completions("set ann armor=br", table.fight, table.campaign.library))


def test_wearers_follow_a_change_of_the_armor_and_keep_it_once_it_is_gone():
    table = with_own(Table(), armors={"brigandine": BRIGANDINE}).play("new Ann pc hp=30 dex=10 ac=14 armor=brigandine")
    for armors in ({"brigandine": replace(BRIGANDINE, bonus=5)}, {}):
        with_own(table, armors=armors)
        assert table.who("ann").creature.ac == defenses(table.who("ann"), table.fight.rules).normal.total == 15
    with pytest.raises(Refusal, match="There is no armor “brigandine”"):
        table.play("new Bo armor=brigandine")


def test_an_own_armor_keeps_its_bonus_in_bx():
    table = with_own(Table("rules bx-plain"), armors={"brigandine": replace(BRIGANDINE, bonus=3)})
    assert defenses(table.play("new Ann pc dex=10 armor=brigandine").who("ann"), table.fight.rules).normal.total == 13


def test_an_own_weapon_has_its_traits():
    katana = Weapon("1d8", "slashing", ("finesse",), versatile=True)
    table = fight_with(weapons={"katana": katana}).play("new Cy pc hp=9 str=10 dex=16 attack=katana")
    attack = first_attack_of(table.who("cy"))
    assert (attack.bonus, attack.known) == (5, "1d8+3 slashing")
    rolled(table, "attack brute by cy two-hands", 15, 10)
    assert table.who("brute").lost == 13


def test_a_preset_keeps_what_the_gm_wrote_and_the_log_names_what_goes():
    table = fight_with("Flanking").play("rules scaling")
    assert [named.name for named in table.fight.rules.house_rules] == ["Flanking"]
    update = table.campaign.perform(SetRules(from_toml('system = "ac"'), "Other"))
    assert "Flanking" in str(update.lines)


def test_own_rules_are_stored(tmp_path):
    table = Table(PARTY, tmp_path / "Own.flatfoot")
    with_own(table, *(named.name for named in examples().everyone), armors=examples().armors)
    fight = table.play("set ann armor=brigandine").fight
    table.campaign.close()
    assert Table("", tmp_path / "Own.flatfoot").fight == fight


def test_temporary_hit_points_by_the_damage_dealt_are_divided_once():
    rule = '{ when = "hit", then = [{ do = "temp", plus = "amount", on = "me" }] }'
    table = Table(f"rules scaling; {PARTY}")
    table.campaign.perform(
        SetRules(from_toml(f'system = "scaling"\n[[house-rules]]\nname = "Leech"\nrules = [{rule}]'))
    )
    table.play("attack Brute by Ann hit for 30")
    assert table.who("Ann").temp == table.who("Brute").lost > 1
