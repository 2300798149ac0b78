"""Nothing secret reaches the players' view."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from flatfoot.commands.parser import parse
from flatfoot.fight.rolls import NoDice
from flatfoot.fight.run_command import run_command
from flatfoot.rules.effect import Effect
from flatfoot.rules.refusal import Refusal
from flatfoot.views.player_view import MOST_ROWS, player_view
from playing import Table

PARTY = "rules house; new Fighter pc hp=400 armor=plate attack=longsword; new Wizard pc hp=300; "
AMBUSH = PARTY + "add goblin; add vampire concealed; add 2 mage alias=Stranger; "
WHO = st.sampled_from(["Fighter", "Wizard", "Goblin", "Vampire", "m1", "m2"])
MONSTERS = st.sampled_from(["Goblin", "Vampire", "m1", "m2"])
LABELS = st.sampled_from(
    ["bless", '"Vampire bite"', '"the MAGE\'s hex"', "magefire", '"Children of the Night"', "Mark"]
)
SECRET_EFFECTS = ("will betray", "Readied", "Curse", "Charmed", "Doom")
LINES = st.one_of(
    st.sampled_from(["next", "next", "next", "back", "delay", "undo", "add vampire concealed", "duplicate m1"]),
    st.builds('effect "Wyrm curse" {} by {}'.format, WHO, st.sampled_from(["m1", "m2"])),
    st.builds("turn {}; effect Brand {}".format, st.sampled_from(["m1", "m2", "Vampire"]), WHO),
    st.builds("clear {} {}".format, st.sampled_from(["Curse", "Thrall", "concentration"]), WHO),
    st.builds("set {} name={}".format, st.sampled_from(["Vampire", "m1"]), st.sampled_from(["Count", "Tom"])),
    st.sampled_from(["duplicate Vampire", "duplicate Tom", "remove Count", "remove Tom", "remove Goblin", "rest long"]),
    st.builds("effect {} {} {}".format, LABELS, WHO, st.sampled_from(["", "for 1", "by m1", "until end of Vampire"])),
    st.builds("effect Thrall {} by Vampire".format, WHO),
    st.builds('effect "will betray" {} {}'.format, MONSTERS, st.sampled_from(["", "for 2", "by Wizard", "attacks=2"])),
    st.builds("effect readied {}".format, MONSTERS),
    st.builds("effect Curse {} secret {}".format, WHO, st.sampled_from(["", "for 2", "by Fighter"])),
    st.builds("apply charmed {} secret".format, WHO),
    st.builds("concentrate {} {}".format, WHO, LABELS),
    st.builds("{} {}".format, st.sampled_from(["kill", "turn", "out", "surprise", "apply prone", "revive"]), WHO),
    st.builds("damage {} 9".format, WHO),
    st.builds("effect Doom {} until end of Vampire".format, WHO),
    st.sampled_from(["remove Vampire", "remove m1", "remove m2", "end", "park", "resume", "start"]),
)


def rows(table, health="words"):
    return {row.name: row for row in player_view(table.fight, health).rows}


def tags(table, name):
    return [tag.text for tag in rows(table)[name].tags]


def _fair(line, table):
    """The ambush is not undone, and nobody names a monster that is not there: that label would be no secret."""
    if line == "undo":
        return table.campaign.store.step > 8
    if "Brand" in line and not table.fight.round:
        return False
    here = {who.creature.name for who in table.fight.combatants.values()}
    owners = {"Vampire": ("Vampire bite", "Children"), "Mage": ("MAGE", "magefire")}
    return all(owner in here for owner, words in owners.items() if any(word in line for word in words))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(LINES, max_size=25),
    st.sampled_from(
        [
            ["end", "undo", "end"],
            ["kill Goblin", "kill Vampire", "kill m1", "park"],
            ["park", "resume", "end"],
            ["remove Vampire", "remove mages", "back", "back"],
        ]
    ),
    st.integers(0, 99),
    st.sampled_from(["words", "numbers", "none"]),
)
def test_no_secret_is_ever_in_the_view(lines, leaving, seed, health):
    table = Table(AMBUSH + "set Goblin notes=traitor; start", seed=seed)
    for line in lines + leaving:
        before = player_view(table.fight, health)
        with suppress(Refusal):
            table.play(line if _fair(line, table) else "")
            if line == "next" and table.fight.actor and table.fight.actor.concealed:
                assert player_view(table.fight, health) == before
        view = player_view(table.fight, health)
        text = msgspec.json.encode(view).decode().casefold()
        assert not [word for word in ("vampire", "mage", "thrall", "children", "traitor") if word in text]
        assert not [word for word in ("curse", "brand", "betray") if word in text]
        assert not [tag for row in view.rows for tag in row.tags if tag.text in SECRET_EFFECTS]
        seen = [c for c in table.fight.combatants.values() if not c.concealed and (c.friendly or view.round)]
        assert len({*(row.name for row in view.rows), *view.fallen, *view.fled}) == len(seen)


@pytest.mark.parametrize("initiative", [30, 12, 1])
def test_the_view_stands_still_on_a_concealed_turn(initiative):
    table = Table(PARTY + f"add ogre concealed; init Fighter 20 Wizard 10 Ogre {initiative}")
    for line in ["start", "next", "apply prone Wizard until end of Fighter", *["next"] * 6]:
        before = player_view(table.fight)
        view = player_view(table.play(line).fight)
        if table.fight.actor.concealed and line in ("start", "next"):
            assert view == before
        elif not table.fight.actor.concealed:
            assert {view.acting, view.next} == {"Fighter", "Wizard"}


def test_more_concealed_turns_than_the_trail_holds():
    table = Table(
        PARTY + "rules initiative individual; add 40 kobolds concealed; init Fighter 40 Wizard 39; start; next"
    )
    before = player_view(table.fight)
    assert player_view(table.play("next;" * 40).fight) == before


def test_a_side_that_is_all_concealed_has_no_turn():
    table = Table("rules bx; new Fighter pc hp=9; add 2 goblins concealed; init Fighter 6 ga 1; start")
    before = player_view(table.fight)
    assert before.acting == "The party"
    assert player_view(table.play("next").fight) == before


def test_wounds_show_on_a_concealed_turn_but_not_their_cause():
    table = Table(PARTY + "add ogre concealed; init Fighter 20 Ogre 15 Wizard 1; start; next")
    table.play('damage Fighter 7 exact; effect "hold person" Fighter; effect Doom Wizard for 2')
    assert rows(table)["Fighter"].health == "393 / 400"
    assert tags(table, "Fighter") == ["Flat-footed", "Paralyzed"]
    assert tags(table, "Wizard") == ["Flat-footed"]


@pytest.mark.parametrize(
    ("line", "on_fighter", "on_ogre"),
    [
        ("effect Marked {}", ["Marked"], []),
        ("effect Marked {} shown", ["Marked"], ["Marked"]),
        ("effect Marked {} secret", [], []),
        ("effect readied {}", ["Readied"], []),
        ("effect aid {}", ["Aid"], []),
        ('effect "on fire" {}', ["On fire"], ["On fire"]),
        ("apply poisoned {}", ["Poisoned"], ["Poisoned"]),
        ("apply poisoned {0}; apply poisoned {0} secret", [], []),
    ],
)
def test_which_effects_the_players_see(line, on_fighter, on_ogre):
    table = Table(f"rules 5e-2014; new Fighter pc; add ogre; add mule ally; start; {line.format('Fighter Ogre Mule')}")
    assert [tags(table, name) for name in ("Fighter", "Ogre", "Mule")] == [on_fighter, on_ogre, on_ogre]


def test_an_effect_that_was_stored_with_no_word_on_it_follows_the_safe_rule():
    effect = msgspec.json.decode('{"label": "will betray"}', type=Effect)
    assert (effect.is_seen(on_character=False), effect.is_seen(on_character=True)) == (False, True)


def test_a_secret_outlasts_a_change_of_side_and_is_remembered():
    table = Table("rules 5e-2014; new Fighter pc; new Guide ally; effect Spy Guide; set Guide side=character")
    assert tags(table, "Guide") == []
    assert tags(table.play("effect Curse Guide secret; effect Curse Fighter"), "Fighter") == []
    assert tags(table.play("add mule ally; effect Muddy Fighter shown; effect Muddy Mule"), "Mule") == []


def test_concentration_does_not_name_the_secret_that_it_holds():
    table = Table("rules 5e-2014; new Fighter pc; new Wizard pc; effect Curse Fighter by Wizard secret")
    assert tags(table, "Wizard") == ["Concentrating"]


def test_concealed_copies_leave_no_gap():
    table = Table("add 2 goblins; add 2 goblins concealed; add goblin; init g1 40; start")
    assert sorted(rows(table)) == ["Goblin 1", "Goblin 2", "Goblin 3"]


def test_copies_under_one_alias_are_told_apart():
    table = Table("add 2 goblins; add 2 goblins alias=Child; add ogre alias=Child; add mage alias=Beggar; start")
    assert set(rows(table)) == {"Goblin 1", "Goblin 2", "Child 1", "Child 2", "Child 3", "Beggar"}


def test_an_alias_veils_labels_and_concentration():
    table = Table(PARTY + 'add adult red dragon alias=Beggar; effect "Dragon fear" Fighter; effect Sacred Fighter')
    table.play('effect "Frightful Presence" Wizard; concentrate Adult "Fire storm"; concentrate Wizard Fly')
    table.play("rules flat-footed off; start")
    assert tags(table, "Fighter") == ["Effect", "Sacred"]
    assert tags(table, "Wizard") == ["Effect", "Concentrating: Fly"]
    assert tags(table, "Beggar") == ["Concentrating"]


VEILED = (
    'rules 5e-2014; new Fighter pc; add vampire alias="Pale Lady"; add mummy concealed; init Fighter 30; start;'
    'effect "Vampiric charm" Fighter; effect "Mummy rot" Fighter; concentrate Fighter "Bane of mummy";'
)


@pytest.mark.parametrize("going", ["remove Vampire; remove Mummy", "end", "park", "park; resume; end", "end; end"])
def test_a_veil_outlasts_its_monster_until_the_effect_is_shown(going):
    table = Table(VEILED + going)
    assert tags(table, "Fighter") == ["Effect", "Concentrating"]
    table.play('effect "Mummy rot" Fighter')
    assert tags(table, "Fighter") == ["Effect", "Concentrating"]
    table.play('effect "Mummy rot" Fighter shown')
    assert tags(table, "Fighter") == ["Effect", "Mummy rot", "Concentrating"]


def test_a_label_that_names_a_newcomer_is_secret_from_then_on():
    table = Table('rules 5e-2014; new Fighter pc; effect "Mummy rot" Fighter; add mummy concealed; end')
    assert tags(table.play('concentrate Fighter "Mummy rot"'), "Fighter") == ["Concentrating"]


def test_a_veil_outlasts_a_change_of_name():
    table = Table('rules 5e-2014; new Fighter pc; new Lurker concealed; effect "Lurker slime" Fighter')
    assert tags(table.play("set Lurker name=Blob"), "Fighter") == []


def test_revealing_a_monster_that_was_parked_lifts_its_veils():
    table = Table(VEILED + "park; resume; set Mummy concealed=off")
    assert tags(table, "Fighter") == ["Effect", "Mummy rot", "Concentrating: Bane of mummy"]


def test_a_veil_goes_with_the_last_effect_that_needs_it():
    table = Table(VEILED + 'end; clear "Mummy rot" Fighter; add mummy; start; end; effect "Mummy rot" Fighter')
    assert "Mummy rot" in tags(table, "Fighter")


@pytest.mark.parametrize(("lost", "word"), [(0, "Unhurt"), (19, "Hurt"), (20, "Bloodied"), (30, "Near death")])
def test_health_of_monsters(lost, word):
    table = Table(f"rules 5e-2014; add mage; hp Mage {40 - lost}; start")
    assert (rows(table)["Mage"].health, rows(table)["Mage"].share) == (word, None)
    assert rows(table, "numbers")["Mage"].health == f"{40 - lost} / 40"
    assert rows(table, "none")["Mage"].health == ""


def test_a_crowd_keeps_the_acting_row_and_the_next_in_view():
    table = Table("rules initiative individual; add 50 kobolds; start")
    for _ in range(51):
        view = player_view(table.play("next").fight)
        assert (len(view.rows), view.more) == (MOST_ROWS, 20)
        assert [row.name for row in view.rows if row.acting or row.next] == [table.turn, view.next]


def test_enemies_show_only_once_the_fight_has_started():
    table = Table(PARTY + "add ogre; add mule ally")
    assert set(rows(table)) == {"Fighter", "Wizard", "Mule"}
    assert "Ogre" in rows(table.play("start"))


GOINGS = [
    "kill Ogre",
    "remove Ogre",
    "clear Mark Ogre",
    "park",
    "park; resume",
    "end",
    "end; undo",
    "next; next; next; back; back; back",
    "set Ogre name=Tom; duplicate Tom",
]


@pytest.mark.parametrize("going", GOINGS)
@pytest.mark.parametrize("lasting", ["", "for 1"])
def test_concentration_stays_unnamed_when_its_secret_is_gone(going, lasting):
    table = Table(f"rules 5e-2014; new Ann pc hp=30; add ogre; start; effect Mark Ogre by Ann secret {lasting}")
    for line in going.split(";"):
        assert "Mark" not in str(player_view(table.play(line).fight))


def test_shown_names_the_concentration_again():
    table = Table("rules 5e-2014; new Ann pc; add ogre; effect Mark Ogre by Ann secret; effect Mark Ogre by Ann shown")
    assert tags(table, "Ann") == ["Concentrating: Mark"]


DRAGON = 'rules 5e-2014; new Ann pc hp=300; add "adult red dragon" {}; init Adult 20 Ann 10; start; '


@pytest.mark.parametrize(
    ("hidden", "reveal", "meanwhile"), [("alias=Beggar", 'alias=""', ["Effect"]), ("concealed", "concealed=off", [])]
)
@pytest.mark.parametrize("given", ['effect "Wyrm curse" Ann', 'next; effect "Wyrm curse" Ann by Adult'])
def test_an_effect_is_as_secret_as_its_source(hidden, reveal, meanwhile, given):
    table = Table(DRAGON.format(hidden) + given)
    assert table.who("Ann").effects[0].source == table.who("Adult").id
    assert tags(table, "Ann") == meanwhile
    assert tags(table.play(f"set Adult {reveal}"), "Ann") == ["Wyrm curse"]
    assert tags(table.play("end"), "Ann") == ([] if "by" in given else ["Wyrm curse"])


def test_shown_overrules_the_guess_that_whoever_acts_is_the_source():
    table = Table(DRAGON.format("concealed") + "effect Inspired Ann shown")
    assert tags(table, "Ann") == ["Inspired"]


def test_revealing_the_source_does_not_lift_the_gms_secret():
    table = Table(DRAGON.format("concealed") + "effect Doom Ann secret; reveal Adult")
    assert tags(table, "Ann") == []


def test_under_side_initiative_any_of_the_side_may_be_the_source():
    table = Table("rules bx; new Ann pc; add goblin; add ghoul alias=Beggar; init Goblin 6 Ann 1; start")
    assert tags(table.play("effect Chill Ann"), "Ann") == ["Effect"]


WOLF = "rules 5e-2014; new Ann pc hp=30 ac=10; add wolf concealed; init Ann 20 Wolf 1; start; attack Ann by Wolf 19;"


def test_a_riders_source_is_the_attacker_whoever_acts():
    table = Table(WOLF + "answer fail")
    assert [effect.source for effect in table.who("Ann").effects] == [table.who("Wolf").id]


def test_a_hit_can_be_taken_back_after_its_attacker_is_revealed():
    assert Table(WOLF + "answer fail; reveal Wolf; amend miss").who("Ann").effects == ()


def _as_format_1(fight, **fields):
    def old(who):
        effects = tuple(replace(effect, source=None, secrecy=None) for effect in who.effects)
        return replace(who, effects=effects, concentration_secrecy=None)

    combatants = {who.id: old(who) for who in fight.combatants.values()}
    return replace(fight, combatants=combatants, secret_labels={}, public_numbers={}, **fields)


@pytest.mark.parametrize("going", ["next", "remove Mummy", "remove Vampire", "set Mummy name=Bob", "kill Mummy", "end"])
def test_a_fight_of_format_1_keeps_its_secrets(going):
    table = Table(VEILED + "new Bard pc; effect bless Mummy by Bard secret; effect Slime Fighter")
    fight = _as_format_1(table.fight, veils={"slime": ""})
    for stage in (fight, run_command(fight, parse(going, fight, table.campaign.library), NoDice()).fight):
        seen = {row.name: [tag.text for tag in row.tags] for row in player_view(stage).rows}
        assert seen["Fighter"] == ["Effect", "Concentrating"]
        assert "Bless" not in str(seen)


@pytest.mark.parametrize("hiding", ["concealed", "alias=Stranger"])
@pytest.mark.parametrize(
    ("line", "tag"),
    [
        ('cast "mirror image" by {}', "Mirror Image 3"),
        ("cast moonbeam by {}", "Concentrating: Moonbeam"),
        ("form {} wolf as polymorph", "Polymorph"),
    ],
)
def test_a_players_own_spell_shows_though_someone_hidden_has_cast_it_too(hiding, line, tag):
    table = Table(f"{PARTY} add lich {hiding}; start; turn Lich; {line.format('Lich')}")
    table.play(f"turn Wizard; {line.format('Wizard')}")
    (wizard,) = (row for row in player_view(table.fight).rows if row.name == "Wizard")
    assert tag in [shown.text for shown in wizard.tags]
