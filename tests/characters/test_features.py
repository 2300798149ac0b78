"""Features as a whole: adding and removing them, choosing and forgetting, uses and rests."""

import random

import pytest
from msgspec.structs import replace

from flatfoot.bestiary.played.sentence_states import yours_in_creature
from flatfoot.fight.effects.feature_uses import uses_of
from flatfoot.fight.rolls import PASS, Roll
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.rules.classes.feature_files import CHOICES, choices_for, feature_file, file_names
from flatfoot.rules.classes.sheet import as_stated, with_features
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.refusal import Refusal
from flatfoot.views.statblock.creature_block import creature_block
from playing import Table

CLASSES = [name for name in file_names() if name != CHOICES]


def left(table, name="Ann"):
    return {uses.name: uses.left for uses in uses_of(table.who(name), table.fight.rules)}


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize("name", CLASSES)
def test_every_level_with_every_choice_is_added_and_taken_off_again(edition, name):
    rules, dice = Table(f"rules 5e-{edition}").fight.rules, random.Random(name)
    choices = list(choices_for((name,), rules.game))
    for level in range(1, 21):
        chosen = (*feature_file(name).groups, *dice.sample(choices, 5))
        scores = {ability: dice.randint(3, 20) for ability in dice.sample(ABILITIES, 5)}
        stated = Creature("Ann", class_name=name, level=level, scores=scores, features=chosen)
        played = with_features(stated, rules)
        assert as_stated(played) == stated
        assert with_features(played, rules) is played
        assert all(entry.text or entry.attack for entry in played.actions)
        assert not any("{" in entry.text or "+-" in entry.text for entry in played.actions)


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize("name", CLASSES)
def test_every_feature_of_level_20_can_be_used_and_ticked(edition, name):
    table = Table(f"rules 5e-{edition}; new Bo pc hp=900; new Orc hp=90000 ac=5 type=undead")
    own = [listing.name for listing in feature_file(name).listings if listing.choice] + [*feature_file(name).groups]
    chosen = own + (list(choices_for((), table.fight.rules.game)) if name == "fighter" else [])
    facts = " ".join(f'feature="{one}"' for one in chosen)
    table.play(f"new Ann pc hp=900 class={name} level=20 attack=maul {facts}; init Ann 9 Bo 5 Orc 1; start; hp Bo 9")
    ann = table.who("Ann")
    assert creature_block(ann, table.fight.rules, usable=True).sections
    ticked = {extra.feature for extra in ann.creature.extras}
    for entry in (entry for entry in ann.creature.actions if entry.name not in ticked):
        target = "Bo" if any(rule.when == "use" and "save" not in str(rule).lower() for rule in entry.rules) else "Orc"
        assert table.play(f'use "{entry.name}" by Ann on {target}; hp Orc 90000').said
    for extra in ann.creature.extras:
        table.play(f'attack Orc by Ann hit plus "{extra.label}"')
        assert extra.feature in " ".join(table.said)


def test_uses_and_slots_come_back_with_the_right_rest():
    table = Table("rules 5e-2014; new Ann pc hp=9 class=barbarian:3,fighter:2,warlock:3,wizard:1")
    table.play('use Rage by Ann; use "Action Surge" by Ann; cast Bless by Ann; cast Aid by Ann; cast Aid by Ann')
    spent = {"Rage": 2, "Action Surge": 0, "1st-level slots": 1, "2nd-level slots": 0}
    assert spent.items() <= left(table).items()
    assert (spent | {"Action Surge": 1, "2nd-level slots": 2}).items() <= left(table.play("rest short")).items()
    assert {"Rage": 3, "1st-level slots": 2}.items() <= left(table.play("rest long")).items()


def test_under_2024_a_short_rest_gives_one_use_back():
    table = Table("rules 5e-2024; new Ann pc hp=9 class=barbarian level=3" + "; use Rage by Ann" * 3)
    assert [left(table)["Rage"], left(table.play("rest short"))["Rage"]] == [0, 1]


def test_features_of_one_pool_share_it_and_a_miss_spends_nothing():
    table = Table("rules 5e-2014; new Ann pc hp=9 class=monk level=18; new Orc hp=99 ac=15")
    table.play('use "Empty Body" by Ann; use "Step of the Wind" by Ann; attack Orc by Ann nat 1 plus Stunning')
    assert left(table)["Ki"] == 13
    assert left(table.play("attack Orc by Ann hit plus Stunning"))["Ki"] == 12


def test_the_gm_changes_uses_slots_and_the_dc():
    table = Table('rules 5e-2014; new Ann pc class=cleric level=2 uses="Channel Divinity 4" slots=1,1 spell-dc=19')
    assert left(table) == {"Channel Divinity": 4, "1st-level slots": 1, "2nd-level slots": 1}
    assert "DC 19" in table.who("Ann").creature.action("Turn Undead").text
    assert left(table.play("left Ann channel 1; left Ann 2nd 0")) == {
        "Channel Divinity": 1,
        "1st-level slots": 1,
        "2nd-level slots": 0,
    }
    assert left(table.play('rest long; set Ann uses="Channel Divinity auto" slots=auto')) == {
        "Channel Divinity": 1,
        "1st-level slots": 3,
    }


def test_a_feature_is_switched_off_and_on_and_a_choice_is_removed():
    table = Table("rules 5e-2014; new Ann pc class=fighter level=5 feature=champion attacks=1")
    assert table.who("Ann").creature.attacks_per_turn == 1
    creature = table.play('set Ann feature="extra attack" forget="Improved Critical"').who("Ann").creature
    assert (creature.attacks_per_turn, creature.derived.crit_range, creature.features) == (2, 20, ("Champion",))
    assert table.play("set Ann forget=Champion").who("Ann").creature.features == ()


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ("feature=Champoin", "no feature “Champoin”. Did you mean “Champion”"),
        ('feature="Great Wepon Fighting"', "Did you mean “Great Weapon Fighting”"),
        ("forget=Evaison", "Did you mean “Evasion”"),
        ('uses="Evasion 2"', "no feature with uses"),
        ("uses=3", "written as “Rage 5”"),
        ("slots=1,x", "whole number"),
    ],
)
def test_an_unknown_feature_suggests_the_nearest(facts, cause):
    with pytest.raises(Refusal, match=cause):
        Table(f"rules 5e-2014; new Ann pc class=rogue level=7 {facts}")


def test_what_is_not_played_is_the_gms_and_so_is_a_score_that_was_not_given():
    table = Table("rules 5e-2014; new Ann pc class=paladin level=6")
    yours = yours_in_creature(table.who("Ann").creature)
    assert "It is immune to disease." in yours
    assert "It counts Charisma as 10, since that was not given." in yours
    assert not any("add 1 to their saves" in sentence for sentence in yours)


def test_the_file_has_only_what_was_stated_and_features_follow_the_edition(tmp_path):
    path = tmp_path / "a.flatfoot"
    table = Table("rules 5e-2014; new Ann pc class=fighter level=4; rules 5e-2024", path)
    assert left(table) == {"Second Wind": 3, "Action Surge": 1}
    assert left(table.play("undo")) == {"Second Wind": 1, "Action Surge": 1}
    fight = table.fight
    table.campaign.close()
    assert b"Action Surge" not in path.read_bytes()
    assert Table("", path).fight == fight


def test_a_feature_takes_the_place_of_an_entry_that_only_describes_it():
    table = Table("rules 5e-2014; new Ann pc hp=30 class=fighter level=4")
    described = Action("Second Wind", "bonus", "From my sheet.", uses=2)
    stated = replace(as_stated(table.who("Ann").creature), actions=(described,))
    table.campaign.perform(EditCombatant(table.who("Ann").id, creature=stated))
    assert table.play('hp Ann 1; dice 5; use "Second Wind" by Ann')["Ann"]["hp"] == 10
    assert left(table)["Second Wind"] == 1
    assert as_stated(table.who("Ann").creature) == stated


@pytest.mark.parametrize(("edition", "face", "hp"), [("2014", 14, 42), ("2014", 15, 50), ("2024", 6, 50)])
def test_indomitable_rolls_a_failed_save_again_only_if_the_table_says_so(edition, face, hp):
    table = Table(f"rules 5e-{edition}; new Ann pc hp=58 class=fighter level=9; dice 1; save wis 15 Ann for 8")
    assert (table["Ann"]["hp"], left(table)["Indomitable"]) == (50, 1)
    table.play_with_real_dice("save wis 15 Ann for 8", Roll(2), PASS, Roll(face))
    assert (table["Ann"]["hp"], left(table)["Indomitable"]) == (hp, 0)
    table.play_with_real_dice("save wis 15 Ann for 8", Roll(2))


def test_a_file_with_an_unknown_class_or_feature_leaves_them_to_the_gm():
    table = Table("rules 5e-2014; new Ann pc hp=30")
    odd = Creature("Ann", hp=30, class_name="psion", level=7, levels={"psion": 2, "cleric": 5}, features=("Sentinel",))
    table.campaign.perform(EditCombatant(table.who("Ann").id, creature=replace(odd, scores={"wis": 99_999})))
    yours = yours_in_creature(table.play("rules game 2024; rest short; hp Ann 1; spend Ann").who("Ann").creature)
    assert {"All that it does.", "All the features of the psion, which is not a class of the SRD."} <= set(yours)
    assert left(table)["3rd-level slots"] == 2


@pytest.mark.parametrize(
    ("facts", "choice", "options"),
    [
        ("class=cleric level=7", "Divine Strike", "Divine Strike or Potent Spellcasting"),
        ("class=ranger level=3 feature=Hunter", "Horde Breaker", "Colossus Slayer or Horde Breaker"),
        ("feature=Dragonborn", "Draconic Ancestry (cold)", "Draconic Ancestry (poison)"),
    ],
)
def test_a_choice_that_is_still_open_is_the_gms_until_it_is_made(facts, choice, options):
    table = Table(f"rules 5e-2024; new Ann pc hp=30 {facts}")
    assert options in " ".join(yours_in_creature(table.who("Ann").creature))
    assert options not in " ".join(yours_in_creature(table.play(f'set Ann feature="{choice}"').who("Ann").creature))
