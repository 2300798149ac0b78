"""Attacks, healing and the end of the turn, sent from a phone."""

import pytest

from flatfoot.rules.refusal import Refusal
from phone_table import named

FIGHT = """new Ann pc hp=40 attack="Greatsword +6 2d6+3 slashing"; new Bob pc hp=40; new Orc hp=60 ac=15 dex=10
init Ann 20 Bob 10 Orc 5; start"""


def test_an_attack_waits_for_the_gm_and_the_log_names_the_sender(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    assert ann.attack("Orc", 19, 9) == ""
    assert (table.asked, table["Orc"]["hp"]) == (["Ann: attacks Orc with Greatsword, 19 to hit, 9 damage"], 60)
    assert ann.now()["sent"] == ["Waiting for the GM: attack Orc with Greatsword, 19 to hit, 9 damage"]
    assert table.gm("accept").said[-1].endswith("by phone: Ann")
    assert (table["Orc"]["hp"], ann.now()["sent"]) == (51, ["Your last attack hit."])
    table.gm("undo")
    assert (table["Orc"]["hp"], ann.now()["sent"], table.asked) == (60, [], [])


def test_a_declined_attack_changes_nothing(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    ann.attack("Orc", 19, 9)
    table.gm("decline")
    assert (table["Orc"]["hp"], ann.now()["sent"][0].startswith("The GM declined")) == (60, True)
    with pytest.raises(Refusal, match="Nothing that a player sent"):
        table.gm("accept")


def test_a_crit_says_what_to_roll_and_takes_that_total(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    assert ann.now()["turn"]["weapons"][0]["on_a_crit"] == "roll 2d6, add 15"
    ann.attack("Orc", damage=22, face=20)
    table.gm("accept")
    assert (table["Orc"]["hp"], ann.now()["table"]["critical"]) == (38, {"text": "Ann hits Orc", "damage": 22})


def test_damage_that_was_left_out_is_asked_for_after_a_hit(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    ann.attack("Orc", 19)
    table.gm("accept; damage Bob 1")
    assert [ann.now()["rolls"][0][key] for key in ("title", "text")] == ["Slashing damage", "Roll 2d6, add 3."]
    assert "below the least possible" in ann.give(2)
    ann.give(8)
    assert table["Orc"]["hp"] == 52


def test_an_attack_that_is_not_on_the_sheet_has_a_type(share):
    table = share(f"{FIGHT}; set Orc resist=fire; next")
    bob = table.phone("Bob")
    assert "its type" in bob.attack("Orc", 19, 10)
    bob.attack("Orc", 19, 10, damage_type="fire")
    table.gm("accept")
    assert table["Orc"]["hp"] == 55


def test_trusted_phones_attack_and_heal_at_once(share):
    table = share(f"{FIGHT}; damage Bob 10 fire")
    table.gm("share trust")
    ann = table.phone("Ann")
    ann.attack("Orc", 14, 9)
    turn = ann.now()["turn"]
    assert ann.view["sent"] == ["Your last attack missed."]
    ann.send("SendHealing", turn=turn["id"], target=named(turn["targets"], "Bob"), amount=7)
    assert (table["Bob"]["hp"], table.asked, "14 against" in table.log) == (37, [], True)


def test_totals_cannot_be_tried_unseen(share):
    """Untrusted, a hit and a miss get the same answer. Trusted, a second try waits until the first is in the log."""
    table = share(FIGHT)
    ann = table.phone("Ann")
    views = []
    for total in (14, 15):
        assert ann.attack("Orc", total) == ""
        views.append({**ann.now(), "sent": None})
        table.gm("decline")
    assert views[0] == views[1]
    table.gm("share trust")
    ann.attack("Orc", 20)
    ann.attack("Orc", 14)
    assert (len(table.session.waiting), len(table.asked)) == (1, 1)


def test_only_the_acting_character_sends_and_a_stale_message_is_refused(share):
    table = share(FIGHT)
    ann, bob = table.phone("Ann"), table.phone("Bob")
    turn = ann.now()["turn"]["id"]
    assert bob.now()["turn"] is None
    assert "turn is over" in bob.send("EndTurn", turn=turn)
    assert ann.end_turn() == ""
    assert table.table.turn == "Bob"
    table.gm("next; next")
    assert "turn is over" in ann.send("EndTurn", turn=turn)
    assert table.table.turn == "Ann"


def test_the_end_of_a_turn_waits_behind_its_attack_and_behind_the_gms_own_roll(share):
    table = share(FIGHT)
    ann, bob = table.phone("Ann"), table.phone("Bob")
    ann.attack("Orc", 19, 9)
    ann.end_turn()
    table.gm("accept")
    assert (table.table.turn, table.asked) == ("Ann", ["Ann: ends the turn"])
    table.gm("accept; save dex 12 Ann for 5 fire")
    bob.end_turn()
    assert (table.table.turn, len(table.session.waiting), table.asked) == ("Bob", 1, ["Bob: ends the turn"])
    table.gm("next")
    assert table.asked == []


def test_one_player_does_not_end_a_sides_turn_or_the_gms_legendary_action(share):
    for script in (f"rules initiative side; {FIGHT}; turn Bob", f"{FIGHT}; add aboleth; init Aboleth 1; next"):
        table = share(script)
        table.phone("Bob").end_turn()
        assert table.asked == ["Bob: ends the turn"]


def test_an_attack_on_someone_who_has_gone_lapses_and_both_are_told(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    ann.attack("Orc", 19, 9)
    table.gm("remove Orc")
    assert (table.asked, "Ann attacks Orc" in table.told[0], ann.now()["sent"][0][:10]) == ([], True, "Not played")


def test_at_most_eight_things_wait_for_one_character(share):
    ann = share(FIGHT).phone("Ann")
    assert [bool(ann.attack("Orc", 19, 9)) for _ in range(9)] == [False] * 8 + [True]


@pytest.mark.parametrize(
    ("sheet", "extra", "asked"),
    [
        ("class=rogue level=5 dex=16 attack=rapier", "Sneak Attack", "Roll 1d8+3d6, add 3."),
        ("class=fighter level=1 str=16 attack=longsword", "Two hands", "Roll 1d10, add 3."),
    ],
)
def test_what_a_player_adds_to_an_attack_is_in_the_dice_that_are_asked_for(share, sheet, extra, asked):
    table = share(f"{FIGHT}; new Cy pc {sheet}; turn Cy")
    cy = table.phone("Cy")
    cy.attack("Orc", 19, extras=[named(cy.now()["turn"]["extras"], extra)])
    table.gm("accept")
    assert cy.now()["rolls"][0]["text"] == asked


def test_a_phone_has_the_attacks_of_a_form_and_of_cantrips(share):
    table = share(f'{FIGHT}; new Cy pc class=wizard level=5 int=16 hp=20 spells="fire bolt"; turn Cy')
    cy = table.phone("Cy")
    assert [weapon["numbers"] for weapon in cy.now()["turn"]["weapons"]] == ["+6, 2d10 fire"]
    table.gm('form Cy "black bear"')
    assert ([weapon["name"] for weapon in cy.now()["turn"]["weapons"]], cy.view["row"]["health"]) == (
        ["Bite", "Claws"],
        "19 / 19",
    )


def test_a_hit_that_is_parried_no_longer_reads_as_a_hit(share):
    table = share(f"{FIGHT}; add knight; init Knight 1; turn Ann")
    ann = table.phone("Ann")
    ann.attack("Knight", 19, 9)
    table.gm("accept")
    assert ann.now()["sent"] == ["Your last attack hit."]
    table.gm("use Parry by Knight")
    assert (table["Knight"]["hp"], ann.now()["sent"], ann.view["table"]["hit"]) == (52, [], None)


def test_a_hit_on_a_duplicate_is_no_hit_on_its_caster(share):
    table = share(f'{FIGHT}; cast "mirror image" by Orc; dice 20')
    ann = table.phone("Ann")
    ann.attack("Orc", 19, 9)
    table.gm("accept")
    assert ann.now()["sent"] == ["Your last attack destroyed a duplicate."]
    assert (table["Orc"]["hp"], ann.view["table"]["hit"]) == (60, None)


def test_a_summoned_ally_is_listed_with_the_friends(share):
    targets = share(f"{FIGHT}; summon wolf by Bob; turn Ann").phone("Ann").now()["turn"]["targets"]
    assert {target["name"] for target in targets if target["friendly"]} == {"Ann", "Bob", "Wolf"}


def test_a_critical_hit_is_an_event_only_for_a_while(share, monkeypatch):
    monkeypatch.setattr("flatfoot.web.recent_news.EVENT_SECONDS", 600)
    table = share(FIGHT)
    watcher = table.phone(link="watch")
    table.gm("attack Orc nat 20 for 22")
    table.do(table.sharing.tick)
    table.do(int)
    hit = watcher.now()["table"]["critical"]
    monkeypatch.setattr("flatfoot.web.recent_news.EVENT_SECONDS", 0)
    table.do(table.sharing.tick)
    shown = watcher.until(lambda view: not view["table"]["critical"])["table"]["hit"]
    assert shown["text"] == hit["text"] == "Ann hits Orc"


def test_a_phone_can_send_a_19_where_the_rules_make_it_a_crit(share):
    table = share(f"rules crit-range 19; {FIGHT}")
    ann = table.phone("Ann")
    assert ann.now()["turn"]["faces"] == [20, 19, 1]
    ann.attack("Orc", damage=22, face=19)
    table.gm("accept")
    assert ann.now()["table"]["critical"] == {"text": "Ann hits Orc", "damage": 22}


ROGUE = """rules 5e-2024; new Ann pc hp=40 class=rogue:7 dex=18 attack=rapier attack=shortbow feature=Vex
new Orc hp=60 ac=15; new Elk hp=60 ac=15; init Ann 20 Orc 5 Elk 4; start"""


def advantages(phone, target):
    """With each weapon."""
    turn = phone.now()["turn"]
    return [weapon["advantages"].get(named(turn["targets"], target), 0) for weapon in turn["weapons"]]


@pytest.mark.parametrize(
    ("script", "on_orc", "on_elk"),
    [
        ("attack Orc with rapier 19 for 5", [1, 1], [0, 0]),
        ("effect prone Orc", [1, -1], [0, 0]),
        ("effect restrained Ann", [-1, -1], [-1, -1]),
        ("effect restrained Ann Orc", [0, 0], [-1, -1]),
        ("effect grappled Ann by Orc", [0, 0], [-1, -1]),
        ("effect restrained Orc secret", [0, 0], [0, 0]),
        ("effect poisoned Ann secret", [0, 0], [0, 0]),
    ],
)
def test_an_attack_shows_the_advantage_that_the_players_know_of(share, script, on_orc, on_elk):
    table = share(ROGUE)
    ann = table.phone("Ann")
    table.gm(script)
    assert (advantages(ann, "Orc"), advantages(ann, "Elk")) == (on_orc, on_elk)


def test_a_phone_explains_a_zone_with_its_half_damage(share):
    table = share("rules 5e-2024; new Ann pc hp=40 class=cleric:7 wis=18; new Orc hp=60; init Ann 20 Orc 5; start")
    ann = table.phone("Ann")
    table.gm('cast "spirit guardians"')
    said = ann.now()["sheet"]["effects"][0]["text"]
    assert said == "Wis save or 3d8 radiant (half on a save) at the end of the turn of an enemy."
