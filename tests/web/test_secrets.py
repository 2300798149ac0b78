"""No byte that is sent to a device holds a secret."""

import json
import os
import re
from contextlib import closing, suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from any_commands import SEEDED
from flatfoot.bestiary import catalog
from flatfoot.fight.command import StoreRecords
from flatfoot.library.pictures import creature_owner
from flatfoot.library.shelves import PICTURE_OWNERS, PICTURES
from flatfoot.rules.refusal import Refusal

EFFORT = int(os.environ.get("FLATFOOT_SECRETS", "1"))  # times the usual number of fights
PARTY = """new Ann pc hp=90 class=paladin level=6 armor=plate attack=longsword; new Bob pc hp=80 class=druid level=5
new Brute hp=777 ac=61 dr=59 attack="Maul +53 1d4 bludgeoning" notes=traitor"""
AMBUSH = f"""{PARTY}; add vampire concealed; add mage alias=Stranger; add ghast alias=Beggar; add kraken alias=Shape
init Ann 20 Vampire 18 Bob 15 Mage 9 Brute 5 Ghast 3 Kraken 1; near Ghast Ann Bob; start"""
MARGIN = "; ".join(f"temp Ann {n}" for n in range(1, 21))  # steps to take back, so that the secrets stay in the fight
NAMES = r"vampire|\bmage\b|ghast|kraken|stench|tentacle|children|traitor|thrall|curse|betray|brand|maul"
NUMBERS = r"\b(7\d\d|61|59|53|67)\b"  # Brute's, and the DC of the saves below
CHARACTER = st.sampled_from(["Ann", "Bob"])
MONSTER = st.sampled_from(["Vampire", "Mage", "Ghast", "Kraken", "Brute"])
SPELL = st.sampled_from(['"hold person"', "bane", "web", '"phantasmal killer"', '"acid arrow"', "blindness/deafness"])
ANY_SPELL = st.sampled_from([f'"{name}"' for name in catalog.spell_names("srd52")])
ZONE = st.sampled_from(["moonbeam", "cloudkill", "web", '"wall of fire"', '"stinking cloud"', '"insect plague"'])
SUMMONING = st.sampled_from(['"animate dead"', '"arcane hand"', '"summon dragon"', '"spiritual weapon"', "simulacrum"])
CASTER = st.sampled_from(["Vampire", "Mage"])
LINES = st.one_of(
    st.builds("cast {} by {} on {}".format, ANY_SPELL, CASTER, CHARACTER | MONSTER),
    st.builds("cast {} by Bob on {}".format, SPELL | st.just('"hunter\'s mark"'), MONSTER),
    st.builds("form {} {}".format, CHARACTER | MONSTER, st.sampled_from(["wolf", "cat as wild shape", "off"])),
    st.builds("summon 2 wolves by {}".format, CHARACTER | MONSTER),
    st.builds('attack {} by Ann hit plus "Divine Smite"'.format, MONSTER),
    st.builds("use {} on {}".format, st.sampled_from(['"Lay on Hands" by Ann', "shield by Mage"]), MONSTER),
    st.sampled_from(["next", "next", "back", "turn Ann", "turn Bob", "accept", "accept", "decline", "share trust"]),
    st.sampled_from(["rules system soak", "rules 5e-2024", "end", "start", "answer", "amend crit"]),
    st.builds("attack {} by {} hit".format, CHARACTER, MONSTER),
    st.builds("attack {} by Kraken with tentacle hit".format, CHARACTER),
    st.builds("attack {} by Ghast with claws hit".format, CHARACTER),
    st.builds('cast "spirit guardians" by {0}; near {0} Ann Bob'.format, st.sampled_from(["Vampire", "Mage", "Brute"])),
    st.builds("cast {} by {} on {}".format, SPELL, st.sampled_from(["Vampire", "Mage"]), CHARACTER),
    st.builds("attack {} by {}".format, MONSTER, CHARACTER),
    st.builds("save wis 67 {} Brute for 4 psychic".format, CHARACTER),
    st.builds("use {} on {}".format, st.sampled_from(["fireball by Mage", "charm by Vampire"]), CHARACTER),
    st.builds("effect Curse {} secret save wis 67 {}".format, CHARACTER, st.sampled_from(["", "by Bob", "dodge=-2"])),
    st.builds("effect Thrall {} by {} save wis 67 dodge=1".format, CHARACTER, st.sampled_from(["Vampire", "Mage"])),
    st.builds("turn {}; effect Brand {}".format, st.sampled_from(["Vampire", "Mage"]), CHARACTER),
    st.builds('effect "will betray" {}'.format, MONSTER),
    st.builds("cast {} by {}".format, ZONE | SUMMONING, CASTER),
    st.builds("{} {} {}".format, st.sampled_from(["near", "apart"]), MONSTER, CHARACTER),
    st.builds("use {} by Mage on {}".format, st.sampled_from(["counterspell", "shield"]), CHARACTER),
    st.builds("revise -{} attack {} by {} hit".format, st.integers(1, 3), CHARACTER, MONSTER),
    st.builds("revise -{} cast {} by {} on {}".format, st.integers(1, 3), SPELL, CASTER, CHARACTER),
    st.sampled_from(["answer fail", "answer pass", "dismiss", "retract -1", "undo", "redo"]),
    st.builds("concentrate {0} Vampire-bane; damage {0} 2".format, CHARACTER),
    st.tuples(st.sampled_from(["roll", "attack", "end"]), st.integers(0, 1), st.integers(0, 30)),
)


def act(phone, what, number):
    view = phone.now()
    if what == "roll" and view["rolls"]:
        phone.give(number or None)
    elif what == "attack" and view["turn"]:
        targets = view["turn"]["targets"]
        phone.attack(targets[number % len(targets)]["name"], number, 5, damage_type="fire")
    elif view["turn"]:
        phone.end_turn()


def without_handles(text):
    return re.sub(r'"id":"\w*"|"share":[\d.]+', "", text)


@settings(SEEDED, max_examples=30 * EFFORT, phases=[Phase.generate])  # shrinking would open hundreds of tables
@given(lines=st.lists(LINES, min_size=8, max_size=20))
def test_no_byte_to_any_device_holds_a_secret(share, lines):
    with closing(share(AMBUSH)) as table:
        players = [table.phone("Ann"), table.phone("Bob")]
        watcher, stranger = table.phone(link="watch"), table.phone()
        table.gm(MARGIN)
        for line in lines:
            if isinstance(line, tuple):
                act(players[line[1]], line[0], line[2])
            elif table.table.fight.round or line == "start":
                with suppress(Refusal):
                    table.gm(line if "Vampire A" in table.table.order else "start")
        for phone in (*players, watcher, stranger):
            phone.now()
            sent = without_handles("\n".join(phone.received)).casefold()
            assert not re.findall(NAMES, sent)
            assert not re.findall(NUMBERS, re.sub(r'"health":"\d+ / [89]0[^"]*"|"damage":\d+', "", sent))
            assert not re.findall(r"dc \d+(?!\d| to keep)", sent)
        assert {json.loads(message)["type"] for message in stranger.received} == {"Choosing", "Pong"}


UNSEEN = st.one_of(
    st.builds("cast {} by Vampire on Vampire".format, ANY_SPELL),
    st.builds("{} Vampire {}".format, st.sampled_from(["damage", "heal", "temp", "init"]), st.integers(1, 30)),
    st.builds("set {} {}={}".format, MONSTER, st.sampled_from(["ac", "dex", "dr", "notes"]), st.integers(3, 25)),
    st.builds("effect Curse {} secret dodge={}".format, CHARACTER | MONSTER, st.integers(-3, 3)),
    st.builds(
        "effect {} {} secret by Vampire".format, st.sampled_from(["bless", "haste", "rage"]), CHARACTER | MONSTER
    ),
    st.sampled_from(["form Vampire wolf", "form Vampire off", "add 2 ghouls concealed", "add mage concealed"]),
    st.builds("cast {} by Vampire".format, ZONE | SUMMONING),
    st.builds("{} Vampire {}".format, st.sampled_from(["near", "apart"]), CHARACTER | MONSTER),
    st.builds("revise -1 damage Vampire {}".format, st.integers(1, 30)),
    st.sampled_from(["summon 2 wolves by Vampire", "summon ghast by Vampire", "duplicate Vampire", "undo; redo"]),
)


@settings(SEEDED, max_examples=15 * EFFORT, phases=[Phase.generate])
@given(lines=st.lists(UNSEEN, min_size=8, max_size=15))
def test_what_the_players_cannot_see_sends_no_byte_at_all(share, lines):
    with closing(share(AMBUSH)) as table:
        phones = [table.phone("Ann"), table.phone("Bob"), table.phone(link="watch"), table.phone()]
        table.gm("attack Bob by Brute 70 for 3; damage Vampire 1")
        before = [phone.now() for phone in phones]
        for line in lines:
            with suppress(Refusal):
                table.gm(line)
        for phone, view in zip(phones, before, strict=True):
            assert phone.now() == view
            assert phone.view is view


def test_a_concealed_turn_sends_nothing_and_answers_as_the_last_turn_would(share):
    table = share(AMBUSH)
    table.gm("share trust")
    ann = table.phone("Ann")
    ann.now()
    before = len(ann.received)
    table.gm("next; effect Curse Ann secret dodge=-2; damage Vampire 9")
    ann.now()
    assert (table.table.turn, ann.received[before:]) == ("Vampire A", ['{"type":"Pong"}'])
    assert (ann.end_turn(), ann.attack("Brute", 70, 5), table.table.turn) == ("", "", "Vampire A")
    assert len(table.asked) == 1


@pytest.mark.parametrize("line", ["undo", "retract -1", "revise -1 damage Vampire 2"])
def test_taking_back_an_unseen_step_leaves_the_news_of_a_hit(share, line):
    table = share(AMBUSH)
    table.gm("share trust")
    ann = table.phone("Ann")
    ann.attack("Brute", 70, 5)
    before = ann.now()
    assert (before["table"]["hit"]["text"], before["sent"]) == ("Ann hits Brute", ["Your last attack hit."])
    table.gm(f"damage Vampire 9; {line}")
    assert ann.now() is before


def test_undoing_a_hit_takes_its_news_away(share):
    table = share(AMBUSH)
    table.gm("share trust")
    ann = table.phone("Ann")
    ann.attack("Brute", 70, 5)
    table.gm("undo")
    assert (ann.now()["table"]["hit"], ann.view["sent"]) == (None, [])


def test_an_ambush_that_is_being_set_up_sends_nothing(share):
    table = share("new Ann pc")
    ann = table.phone("Ann")
    before = ann.now()
    table.gm("add 3 goblin; init goblin1 12")
    assert ann.now() is before


@pytest.mark.parametrize(("health", "shown"), [("words", "Hurt"), ("numbers", "775 / 777"), ("none", "")])
def test_monsters_health_follows_the_tvs_setting(share, health, shown):
    table = share(f"{PARTY}; start; damage Brute 2 exact")
    table.do(table.sharing.show_health, health)
    assert [row["health"] for row in table.phone("Ann").now()["table"]["rows"] if row["name"] == "Brute"] == [shown]


def test_a_picture_is_served_only_while_the_players_may_see_it(share):
    table = share("new Ann pc; add vampire concealed; start")
    owner = creature_owner(table.table.who("Vampire").creature)
    records = {(PICTURES.kind, "hash"): b"\x89PNG fangs", (PICTURE_OWNERS.kind, owner): "hash"}
    table.do(table.session.submit, StoreRecords("a picture", records))
    ann, server = table.phone("Ann"), table.sharing.server
    assert not server.pictures
    table.gm("reveal Vampire")
    (path,) = filter(None, (row["token"]["picture"] for row in ann.now()["table"]["rows"]))
    assert server.pictures == {path: ("image/png", b"\x89PNG fangs")}
    table.gm("set Vampire alias=Count")
    assert not server.pictures


DUEL = """new Ann pc hp=40 dex=14 attack="Greatsword +6 2d6+3 slashing"; new Orc hp=60 ac=15 dex=10
effect bane Ann secret; effect bless Ann"""
FIGHT = f"{DUEL}; init Ann 20 Orc 5; start"


@pytest.mark.parametrize(("face", "left"), [(2, 30), (3, 20)])
def test_a_secret_penalty_is_not_on_the_card_and_still_counts(share, face, left):
    table = share(FIGHT)
    ann = table.phone("Ann")
    table.gm("save dex 12 Ann for 20 fire half")
    table.session.campaign.dice.queue.append(face)
    assert ann.now()["rolls"][0]["text"] == "Roll d20+1d4+2."
    ann.give(14)
    assert (table["Ann"]["hp"], table.told) == (left, [f"The phone's 14 counts as {14 - face}, with a secret effect."])


def test_a_secret_penalty_turns_a_phones_hit_into_a_miss(share):
    table = share(f"{FIGHT}; dice 3")
    ann = table.phone("Ann")
    ann.attack("Orc", 17, 9)
    assert table.asked[0].endswith("17 to hit, 9 damage; 14 to hit with a secret effect")
    assert ann.now()["sent"] == ["Waiting for the GM: attack Orc with Greatsword, 17 to hit, 9 damage"]
    table.gm("accept")
    assert (table["Orc"]["hp"], ann.now()["sent"]) == (60, ["Your last attack missed."])


def test_the_gm_is_told_what_a_secret_did_to_a_trusted_attack(share):
    table = share(f"{FIGHT}; dice 1")
    table.gm("share trust")
    table.phone("Ann").attack("Orc", 17, 9)
    assert (table["Orc"]["hp"], table.told[-1].endswith("16 to hit with a secret effect.")) == (51, True)


def test_the_secret_dice_of_a_death_save_stay_with_the_gm(share):
    table = share(f"{FIGHT}; hp Ann 0; next; next")
    ann = table.phone("Ann")
    ann.give(12)
    assert (ann.now()["rolls"], table.session.waiting[0].asked.purpose) == ([], "bonus")


def test_damage_that_a_secret_effect_changes_stays_with_the_gm(share):
    table = share(f"{FIGHT}; effect enlarge Ann secret")
    table.gm("share trust")
    ann = table.phone("Ann")
    ann.attack("Orc", 25, 9)
    assert table.asked[0].endswith("that damage leaves out a secret effect")
    table.gm("decline")
    ann.attack("Orc", 25)
    assert (ann.now()["rolls"], table.session.waiting[0].asked.purpose) == ([], "damage")
