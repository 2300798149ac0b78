"""What Foundry works out and does not store."""

import json

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats, Save
from flatfoot.rules.creatures.creature import Resistance
from flatfoot.rules.refusal import Refusal
from imported import FOUNDRY

SCORES = {"str": 16, "dex": 18, "con": 14, "int": 10, "wis": 12, "cha": 8}
DIE = {
    "type": "ScaleValue",
    "title": "Big Die",
    "configuration": {"scale": {"1": {"faces": 4}, "5": {"faces": 6}, "9": {"faces": 8}}},
}
STYLE = {"label": "Defense", "changes": [{"key": "system.attributes.ac.bonus", "value": "+1", "mode": 2}]}


def item(kind, name, effects=(), **system):
    return {"name": name, "type": kind, "system": system, "effects": list(effects)}


def character(*items, ac=None, effects=(), **stored):
    levels = {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 2, "4": "avg", "5": "avg"}}
    system = {
        "abilities": {name: {"value": score} for name, score in SCORES.items()},
        "attributes": {"ac": ac or {"calc": "default"}, "hp": {"max": None}},
        "traits": {"weaponProf": {"value": ["sim"]}},
        **stored,
    }
    fighter = item("class", "Fighter", levels=5, hitDice="d10", advancement=[levels, DIE])
    actor = {"name": "Fighter", "type": "character", "system": system, "items": [fighter, *items], "effects": effects}
    return read_text(json.dumps(actor)).creatures[0]


SHIELD = item("equipment", "Shield", equipped=True, armor={"type": "shield", "value": 2})


def test_hit_points_are_summed_over_the_levels():
    fighter = character().creature
    assert (fighter.character, fighter.level, fighter.hp) == (True, 5, 10 + 6 + 2 + 6 + 6 + 5 * 2)


@pytest.mark.parametrize(
    ("stored", "ac"),
    [
        ({"value": 11}, 11),
        ({"calc": "flat", "flat": 15}, 15),
        ({"calc": "natural", "flat": 15}, 17),
        ({"calc": "default"}, 16),
        ({"calc": "mage"}, 19),
        ({"calc": "unarmoredBarb"}, 18),
        ({"calc": "custom", "formula": "12 + @abilities.cha.mod + @prof"}, 16),
    ],
)
def test_each_way_of_working_out_ac(stored, ac):
    assert character(SHIELD, ac=stored).creature.ac == ac


def test_armor_caps_dex_and_an_effect_counts_once():
    mail = item(
        "equipment",
        "Scale Mail",
        equipped=True,
        armor={"value": 14, "dex": 2, "magicalBonus": 1},
        type={"value": "medium"},
    )
    ring = item("equipment", "Ring", [STYLE | {"label": "Ring"}], equipped=False)
    effects = [STYLE, STYLE | {"label": "Haste", "disabled": True}]
    fighter = character(mail, ring, item("feat", "Defense", [STYLE]), effects=effects).creature
    assert (fighter.ac, fighter.armor, fighter.armor_magic) == (18, "scale mail", 1)


def test_a_formula_that_needs_foundry_is_reported_and_not_guessed():
    catch = character(ac={"calc": "custom", "formula": "10 + @scale.monk.ac"})
    assert catch.creature.ac is None and "@scale.monk.ac" in catch.unread[0]


def test_attacks_before_version_4():
    parts = {"parts": [["1d8 + @mod", "piercing"], ["@scale.fighter.big-die", "fire"]]}
    rapier = item("weapon", "Rapier", actionType="mwak", weaponType="martialM", properties={"fin": True}, damage=parts)
    club = item("weapon", "Club", actionType="mwak", type={"value": "simpleM"}, magicalBonus=1, properties=["mgc"])
    club["system"]["damage"] = {"parts": [["1d4 + @mod", "bludgeoning"]]}
    torch = item("consumable", "Torch", actionType="mwak")
    assert [action.attack for action in character(rapier, club, torch).creature.attacks] == [
        AttackStats(4, "1d8+4 piercing + 1d6 fire"),
        AttackStats(7, "1d4+4 bludgeoning", ("magic",)),
    ]


def test_activities():
    fire = {"parts": [{"number": 2, "denomination": 6, "types": ["fire"]}], "onSave": "half"}
    bolt = {"type": "attack", "attack": {"flat": True, "bonus": "9", "type": {"value": "ranged"}}, "damage": fire}
    burst = {"type": "save", "activation": {"type": "bonus"}, "damage": fire}
    burst["save"] = {"ability": ["dex"], "dc": {"calculation": "con"}}
    recharge = {"recovery": [{"period": "recharge", "formula": "5"}]}
    items = item("feat", "Bolt", activities={"a": bolt}), item("feat", "Burst", activities={"a": burst}, uses=recharge)
    first, second = character(*items).creature.actions
    assert first.attack == AttackStats(9, "2d6 fire", ("ranged",))
    assert (second.kind, second.recharge, second.save) == ("bonus", 5, Save("dex", 13, "2d6 fire", half=True))


def test_an_effect_of_foundry_14():
    change = {"key": "system.attributes.ac.bonus", "value": 1, "type": "add"}
    assert character(effects=[{"name": "Ward", "system": {"changes": [change]}}]).creature.ac == 15


def test_a_roll_in_a_description_has_the_numbers_of_the_activity_it_names():
    venom = {
        "type": "save",
        "save": {"ability": ["con"], "dc": {"formula": "12"}},
        "damage": {"parts": [{"number": 3, "denomination": 6, "types": ["poison"]}]},
    }
    text = "[[/attack extended]]. [[/damage extended]]. It must make a [[/save activity=v format=long]] or take "
    sting = item(
        "weapon",
        "Sting",
        description={"value": text + "[[/damage average activity=v]] damage."},
        activities={"a": {"type": "attack"}, "v": venom},
        damage={"base": {"number": 1, "denomination": 4, "types": ["piercing"]}},
    )
    twice = item("feat", "Multiattack", description={"value": "It makes two [[/item .s1]] attacks."})
    howl = item("feat", "Howl", description={"value": "It must make a [[/save ability=wis dc=9]] saving throw."})
    fighter = character(sting | {"_id": "s1"}, twice, howl).creature
    assert fighter.action("Sting").attack.riders[0].save == Save("con", 12, "3d6 poison")
    assert fighter.action("Multiattack").text == "It makes two Sting attacks."
    assert fighter.action("Howl").save == Save("wis", 9)


def effect(*changes, **more):
    return {
        "name": str(changes),
        "changes": [dict(zip(("key", "mode", "value"), c, strict=True)) for c in changes],
        **more,
    }


def club(effects=(), **system):
    base = {"base": {"number": 1, "denomination": 4, "types": ["bludgeoning"]}}
    usual = {"type": {"value": "simpleM"}, "damage": base, "activities": {"a": {"type": "attack"}}}
    return item("weapon", "Club", effects, **usual | system)


@pytest.mark.parametrize(
    ("formula", "damage"),
    [
        ("(@details.level - 3)d6 + max(1, @abilities.cha.mod)", "2d6+1 bludgeoning"),
        ("(ceil(@classes.fighter.levels / 2))d8 + floor(@prof / 2) * 2", "3d8+2 bludgeoning"),
        ("2@scale.fighter.big-die.die + (1d4 + @mod) - (1 - 2)", "2d6+1d4+4 bludgeoning"),
        ("1d6[bludgeoning] + @abilities.wis.value + 1d8[fire]", "1d6+12 bludgeoning + 1d8 fire"),
        *((formula, None) for formula in ("2 * (1d6 + 1)", "1d6 * 2", "1 / 0", "2d6r<3", "@flags.x", "max(1d4, 2)")),
    ],
)
def test_a_formula_is_worked_out_or_reported(formula, damage):
    catch = character(item("weapon", "Club", actionType="mwak", damage={"parts": [[formula, "bludgeoning"]]}))
    assert [action.attack.damage for action in catch.creature.attacks] == [damage] * bool(damage)
    assert bool(catch.unread) != bool(damage)


def test_effects_reach_every_number():
    changes = effect(
        ("system.abilities.str.value", 4, "19"),
        ("system.abilities.str.value", 2, "2"),
        ("system.abilities.wis.proficient", 5, "1"),
        ("system.bonuses.abilities.save", 2, "+1"),
        ("system.bonuses.mwak.attack", 2, "+1d4"),
        ("system.bonuses.mwak.damage", 2, "1d8[radiant]"),
        ("system.traits.dr.value", 2, '"fire"'),
        ("flags.dnd5e.initiativeAlert", 5, "true"),
    )
    fighter = character(club(), effects=[changes]).creature
    assert (fighter.scores["str"], fighter.saves["wis"], fighter.saves["dex"], fighter.initiative) == (19, 5, 5, 9)
    assert fighter.attacks[0].attack == AttackStats(7, "1d4+4 bludgeoning + 1d8 radiant")
    assert fighter.resist == (Resistance("fire"),)


@pytest.mark.parametrize(
    ("origin", "attack"),
    [("Item.other", AttackStats(7, "1d6+4 bludgeoning")), (None, AttackStats(6, "1d4+3 bludgeoning"))],
)
def test_an_enchantment_changes_the_item_that_it_was_put_on(origin, attack):
    changes = ("system.properties", 2, "fin"), ("system.damage.base.denomination", 5, "6")
    assert character(club([effect(*changes, type="enchantment", origin=origin)])).creature.attacks[0].attack == attack


def test_magic_that_needs_attunement_waits_for_it():
    bonuses = [character(club(magicalBonus=2, attunement="required", attuned=on)) for on in (False, True)]
    assert [catch.creature.attacks[0].attack.bonus for catch in bonuses] == [6, 8]


def test_a_character_has_its_races_speed():
    race = item("race", "Reedfolk", movement={"walk": "25"}, senses={"ranges": {"darkvision": 60}})
    lines = character(race, effects=[effect(("system.attributes.movement.walk", 2, "10"))]).creature.lines
    assert (lines["Speed"], lines["Senses"]) == ("35 ft.", "darkvision 60 ft.")


@pytest.mark.parametrize(("progression", "slots"), [("full", (4, 3, 2)), ("half", (4, 2)), ("pact", (0, 0, 2))])
def test_a_caster_has_the_slots_and_ability_of_its_class(progression, slots):
    mage = item("class", "Mage", levels=5, spellcasting={"progression": progression, "ability": "wis"})
    spent = {"spell1": {"value": 0, "override": None}}
    caster = character(mage, item("spell", "Fireball", level=3), spells=spent, bonuses={"spell": {"dc": "1"}}).creature
    assert (caster.slots, caster.action("Fireball").save.dc) == (slots, 8 + 4 + 1 + 1)


def test_a_spell_that_an_entry_casts_takes_no_slot():
    text = "It casts [[/item .x.Activity.c1]] (spell save DC [[lookup @abilities.con.dc]])."
    cached = item("spell", "Fireball", level=3) | {"flags": {"dnd5e": {"cachedFor": ".Item.x.Activity.c1"}}}
    casts = {"c1": {"type": "cast", "activation": {"type": "action"}}}
    (blast,) = character(item("feat", "Blast", description={"value": text}, activities=casts), cached).creature.actions
    assert (blast.name, blast.slot, blast.save.dc, blast.save.damage) == ("Blast", 0, 13, "8d6 fire")


def test_formulas_that_go_round_in_a_circle_are_reported():
    catch = character(ac={"calc": "natural", "flat": "@attributes.ac.flat"})
    assert catch.creature.ac is None and "needs Foundry" in catch.unread[0]


def test_another_game_systems_actor_is_refused():
    with pytest.raises(Refusal, match="only dnd5e"):
        read_text(json.dumps(FOUNDRY | {"_stats": {"systemId": "pf2e"}}))


@pytest.mark.parametrize(
    ("kind", "levels", "features", "attacks"),
    [("Monk", 4, [], 1), ("Monk", 11, ["Extra Attack"], 2), ("Fighter", 11, ["Extra Attack"], 3)],
)
def test_extra_attack(kind, levels, features, attacks):
    items = [item("class", kind, levels=levels), *(item("feat", name) for name in features)]
    actor = {"name": kind, "type": "character", "system": {"abilities": {}}, "items": items}
    assert read_text(json.dumps(actor)).creatures[0].creature.attacks_per_turn == attacks
