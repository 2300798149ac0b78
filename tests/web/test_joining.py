"""Being admitted, remembered and removed."""

import pytest

from flatfoot.rules.refusal import Refusal
from flatfoot.storage.campaign import Campaign

PARTY = "new Bob pc hp=30 class=wizard level=3; new Ann pc hp=30; add goblin; start"


def test_a_device_gets_only_names_until_the_gm_admits_it_by_its_word(share):
    table = share(PARTY)
    phone = table.phone()
    shown = [{**character, "id": ""} for character in phone.now()["characters"]]
    assert shown == [{"id": "", "name": name, "initials": name[:2], "taken": False} for name in ("Ann", "Bob")]
    phone.join("Bob")
    word = phone.now()["word"]
    assert phone.view == {"type": "Asking", "name": "Bob", "word": word}
    assert table.asked == [f"Bob: a phone asks to join, and shows “{word}”"]
    assert "not admitted" in phone.send("EndTurn", turn="")
    assert word in table.gm("admit").said[0]
    assert (phone.now()["row"]["name"], table.asked) == ("Bob", [])


def test_admit_takes_the_oldest_or_the_one_named_and_decline_turns_away(share):
    table = share(PARTY)
    phones = [table.phone() for _ in range(3)]
    for phone, name in zip(phones, ("Ann", "Ann", "Bob"), strict=True):
        phone.join(name)
    assert len({phone.now()["word"] for phone in phones}) == 3
    table.gm("admit Bob; admit; decline")
    assert [phone.now()["type"] for phone in phones] == ["Playing", "Choosing", "Playing"]
    assert "did not let" in phones[1].view["note"]
    with pytest.raises(Refusal, match="No phone asks"):
        table.gm("admit")


def test_just_watching_needs_the_gm_too(share):
    table = share(PARTY)
    phone = table.phone()
    phone.send("Join", character="")
    assert phone.now()["type"] == "Asking"
    table.gm("admit")
    assert phone.now()["type"] == "Watching"


def test_a_device_is_remembered_for_another_evening_outside_the_campaign(share, path, home):
    first = share(PARTY, path)
    token, links = first.phone("Ann").token, first.links
    first.close()
    table = share("", path, "127.0.0.1")
    assert [link.split("/")[3] for link in table.links.values()] == [link.split("/")[3] for link in links.values()]
    assert table.phone(token=token).now()["row"]["name"] == "Ann"
    (stored,) = (home / "Phones").iterdir()
    assert token not in stored.read_text()
    assert not any(link.split("/")[3].encode() in path.read_bytes() for link in links.values())


def test_a_damaged_list_of_devices_admits_nobody(share, path, home):
    first = share(PARTY, path)
    token, links = first.phone("Ann").token, first.links
    first.close()
    next((home / "Phones").iterdir()).write_text('{"join_key": ""}')
    table = share("", path)
    assert table.phone(token=token).now()["type"] == "Choosing"
    assert len(table.links["join"].split("/")[3]) == len(links["join"].split("/")[3])


def test_undo_does_not_readmit_a_removed_device(share):
    table = share(PARTY)
    ann = table.phone("Ann")
    table.gm("damage Ann 1; share remove Ann; undo; undo")
    assert (ann.now()["type"], ann.view["note"]) == ("Choosing", "The GM has removed this phone.")


def test_a_phone_follows_a_new_name_but_not_a_new_character_with_the_same_id(share):
    table = share("new Ann pc")
    ann, number = table.phone("Ann"), table.table.who("Ann").id
    table.gm("set Ann name=Anna")
    assert ann.now()["row"]["name"] == "Anna"
    table.gm("undo; undo; new Cy pc")
    assert (table.table.who("Cy").id, ann.now()["type"]) == (number, "Choosing")


def test_opening_another_campaign_stops_sharing(share, path):
    table = share(PARTY)
    table.do(lambda: table.session.open(Campaign(path)))
    assert (table.links, "another campaign" in table.told[0]) == ({}, True)


def test_a_request_can_be_taken_back_and_one_browser_can_hold_both_links(share):
    table = share(PARTY)
    phone = table.phone()
    phone.join("Ann")
    assert table.phone(link="watch", token=phone.token).now()["type"] == "Watching"
    phone.send("ChooseAgain")
    assert (phone.now()["type"], table.asked) == ("Choosing", [])
