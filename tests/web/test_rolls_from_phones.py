"""A phone answers what the table owes for its character."""

import pytest

from flatfoot.fight.rolls import Roll

PARTY = "new Ann pc hp=40 dex=14 con=16 armor=plate; new Bob pc hp=40; new Orc hp=30"
FIGHT = f"{PARTY}; init Orc 20 Ann 10 Bob 5; start"


def cards(phone):
    return [f"{card['title']}: {card['text']}" for card in phone.now()["rolls"]]


def test_initiative_is_sent_before_it_is_asked_for_or_when_it_is(share):
    table = share(PARTY)
    ann, bob = table.phone("Ann"), table.phone("Bob")
    assert (cards(ann), ann.view["rolls"][0]["optional"]) == (["Initiative: Roll d20+2."], True)
    ann.give(17)
    table.gm("start")
    assert (cards(ann), bob.now()["rolls"][0]["optional"]) == ([], False)
    bob.give(-1)
    assert (table["Ann"]["initiative"], table["Bob"]["initiative"], table.table.fight.round) == (17, -1, 1)


def test_saves_come_in_any_order_and_the_gm_can_type_any(share):
    table = share(f"{FIGHT}; new Cy pc hp=40")
    ann, bob, cy = map(table.phone, ("Ann", "Bob", "Cy"))
    table.gm("save dex 15 Ann Bob Cy for 20 fire half")
    stale = ann.now()["rolls"][0]["id"]
    assert cards(ann) == ["Dexterity save: Roll d20+2."]
    assert bob.send("GiveRoll", roll=stale, number=1) == "That roll is no longer needed."
    cy.give(15)
    table.do(lambda: table.session.answer(table.session.waiting[0], Roll(total=3)))
    assert ann.send("GiveRoll", roll=stale, number=20) == "That roll is no longer needed."
    bob.give(16)
    assert [table[name]["hp"] for name in ("Ann", "Bob", "Cy")] == [20, 30, 30]
    assert table.log.endswith("by phone: Cy, Bob")


def test_an_answer_to_a_step_that_was_given_up_does_not_go_to_the_next(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    table.gm("save dex 15 Ann for 20 fire")
    stale = ann.now()["rolls"][0]["id"]
    table.gm("save dex 15 Ann for 30 cold")
    assert ann.send("GiveRoll", roll=stale, number=20) == "That roll is no longer needed."


def test_concentration_is_answered_while_the_gms_own_roll_waits(share):
    table = share(f"{FIGHT}; concentrate Ann Bless; damage Ann 24 fire")
    ann = table.phone("Ann")
    table.gm("save wis 12 Bob for 5 psychic")
    assert cards(ann) == ["Constitution save: DC 12 to keep Bless. Roll d20+3."]
    ann.give(11)
    assert (table["Ann"]["concentrating"], len(table.session.waiting), table.told) == (False, 1, [])


def test_a_phones_answer_leaves_the_gms_order_of_waiting_steps(share):
    table = share(FIGHT)
    ann = table.phone("Ann")
    table.gm("save dex 15 Ann Bob for 20 fire")
    table.do(lambda: table.session.put_aside(table.session.waiting[0]))
    table.gm("save wis 12 Bob for 5 psychic")
    ann.give(3)
    assert [(waiting.request.save.ability, waiting.put_aside) for waiting in table.session.waiting] == [
        ("wis", False),
        ("dex", True),
    ]


def test_a_death_save_takes_the_face(share):
    table = share(f"{FIGHT}; hp Ann 0; next")
    ann = table.phone("Ann")
    assert cards(ann) == ["Death save: Roll d20, and add nothing."]
    assert ann.give(21) == "1d20 shows 1 to 20, not 21."
    ann.give(20)
    assert (table["Ann"]["hp"], table["Ann"]["state"]) == (1, "up")


def test_a_soak_die_is_the_wearers_to_roll(share):
    table = share(f"rules system soak; {FIGHT}")
    ann = table.phone("Ann")
    table.gm("damage Ann 10 slashing")
    assert cards(ann)[0].startswith("Armor die: Roll 1d")
    assert "not 99" in ann.give(99)
    ann.give(3)
    assert table["Ann"]["hp"] == 33


def test_roll_for_me_uses_the_programs_dice(share):
    table = share(f"{FIGHT}; concentrate Ann Bless; damage Ann 2 fire; dice 7")
    table.phone("Ann").give()
    assert "d20 (7) + 3 = 10 against 10" in table.log


def test_a_riders_save_is_asked_without_its_dc(share):
    table = share(f"{FIGHT}; add wolf; attack Ann by Wolf hit")
    ann = table.phone("Ann")
    assert cards(ann) == ["Strength save: Roll d20."]
    ann.give(10)
    assert table["Ann"]["conditions"] == ["prone"]


def test_a_sheet_has_the_defenses_effects_and_uses(share):
    table = share(f"{FIGHT}; add mage; set Mage pc; effect Bless Mage for 10 rounds; apply poisoned Mage")
    table.gm('use "misty step" by Mage')
    sheet = table.phone("Mage").now()["sheet"]
    assert [(number["name"], number["text"]) for number in sheet["numbers"]] == [
        ("AC", "12"),
        ("Touch", "12"),
        ("Flat-footed", "10"),
    ]
    assert sheet["flat_footed"] == "Flat-footed: you haven't acted yet"
    assert [effect["title"] for effect in sheet["effects"]] == ["Bless", "Poisoned"]
    assert "disadvantage on attack rolls" in sheet["effects"][1]["text"]
    assert {"name": "Level 2 slots", "left": 2, "most": 3} in sheet["uses"]


def test_an_escape_is_offered_without_its_dc(share):
    table = share(f'{FIGHT}; add "giant crab"; init Giant 1')
    ann = table.phone("Ann")
    table.gm("attack Ann by Giant hit; next")
    assert (cards(ann), ann.view["rolls"][0]["optional"]) == (["Escape check: To end Grappled. Roll d20+2."], True)
    ann.give(11)
    assert table["Ann"]["conditions"] == []


def test_the_save_against_an_aura_is_asked_of_whoever_starts_a_turn_in_it(share):
    table = share(f'{FIGHT}; add priest; init Priest 1; cast "spirit guardians" by Priest; near Priest Ann')
    ann, bob = table.phone("Ann"), table.phone("Bob")
    table.gm("next; dice 4 4 4")
    assert (cards(ann), cards(bob)) == (["Wisdom save: Roll d20."], [])
    ann.give(20)
    assert table["Ann"]["hp"] == 34


@pytest.mark.parametrize("step", ["end", "rest long", "rest short"])
def test_initiatives_are_not_waited_for_after_the_fight_is_called_off(share, step):
    table = share("new Ann pc hp=40; new Bob pc hp=40; new Orc hp=60")
    ann, bob = table.phone("Ann"), table.phone("Bob")
    table.gm("start")
    ann.give(17)
    table.gm(step)
    assert (table.session.waiting, [roll["optional"] for roll in bob.now()["rolls"]]) == ([], [True])
    assert table.told[-1].endswith("You had answered 17 for Ann.")
