"""No byte that is sent to a device holds a secret."""

import json
import re
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from any_commands import SEEDED
from flatfoot.fight.command import StoreRecords
from flatfoot.library.pictures import creature_owner
from flatfoot.library.shelves import PICTURE_OWNERS, PICTURES
from flatfoot.rules.refusal import Refusal

PARTY = """new Ann pc hp=90 class=paladin level=6 armor=plate attack=longsword; new Bob pc hp=80 class=wizard level=5
new Brute hp=777 ac=61 dr=59 attack="Maul +53 1d4 bludgeoning" notes=traitor"""
AMBUSH = f"""{PARTY}; add vampire concealed; add mage alias=Stranger; add ghast alias=Beggar; add kraken alias=Shape
init Ann 20 Vampire 18 Bob 15 Mage 9 Brute 5 Ghast 3 Kraken 1; near Ghast Ann Bob; start"""
NAMES = r"vampire|\bmage\b|ghast|kraken|stench|tentacle|children|traitor|thrall|curse|betray|brand|maul"
NUMBERS = r"\b(7\d\d|61|59|53|67)\b"  # Brute's, and the DC of the saves below
CHARACTER = st.sampled_from(["Ann", "Bob"])
MONSTER = st.sampled_from(["Vampire", "Mage", "Ghast", "Kraken", "Brute"])
SPELL = st.sampled_from(['"hold person"', "bane", "web", '"phantasmal killer"', '"acid arrow"', "blindness/deafness"])
LINES = st.one_of(
    st.sampled_from(["next", "next", "back", "turn Ann", "turn Bob", "accept", "accept", "decline", "share trust"]),
    st.sampled_from(
        ["rules system soak", "form Mage wolf", "summon wolf by Bob", "end", "start", "answer", "amend crit"]
    ),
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


@settings(SEEDED, max_examples=30)
@given(lines=st.lists(LINES, min_size=8, max_size=20))
def test_no_byte_to_any_device_holds_a_secret(share, lines):
    with closing(share(AMBUSH)) as table:
        players = [table.phone("Ann"), table.phone("Bob")]
        watcher, stranger = table.phone(link="watch"), table.phone()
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
