"""The adventuring day, Suggest and Scale, through the window."""

import pytest
from PySide6.QtWidgets import QApplication

from flatfoot.fight.command import StoreRecords
from flatfoot.library.day import Day
from flatfoot.library.shelves import DAYS
from flatfoot.views.styled_text import plain
from flatfoot_ui.creatures.creature_editor import show_creature_editor
from layout_checks import flaws

PARTY = "; ".join(f'new {name} pc hp=24 ac=15 attack="Sword +5 1d8+3 slashing"' for name in ("Ann", "Bo", "Cy"))


def open_prep(open_window, script=PARTY):
    gm = open_window(script).press("F6")
    gm.window.view.verdict.board.chips.fights.show_value(20, "20 fights")
    return gm, gm.window.view


def settled(gm, part):
    gm.qtbot.waitUntil(lambda: not part.asker.busy, timeout=60_000)
    return part


def choose(button, text):
    menu = button.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    QApplication.processEvents()


def titles(view):
    return [card.stop.title for card in view.verdict.day.board.cards if card.isVisible()]


def squads(view):
    return [(squad.creature.name, squad.count) for squad in view.open_encounter.encounter.squads]


@pytest.fixture
def day(open_window):
    gm, view = open_prep(open_window)
    for name, creatures in (("Crypt", "3 zombies"), ("Gate", "3 wolves")):
        gm.press("Ctrl+Shift+E").type(f"{name}\n{creatures}\n")
    choose(view.verdict.day.add, "Crypt")
    return gm, view, view.verdict.day


def test_a_day_is_lined_up_reordered_undone_and_kept(day, open_window):
    gm, view, strip = day
    choose(strip.add, "Short rest")
    choose(strip.board.cards[2], "Move earlier")
    assert titles(view) == ["Gate", "Short rest", "Crypt"]
    gate, _, crypt = settled(gm, strip.board).found.stops
    assert crypt.left.hp < gate.left.hp < 1
    assert "Left: hit points" in strip.board.cards[0].accessibleDescription()
    assert not flaws(gm.window)
    choose(strip.board.cards[1], "Take it out")
    assert titles(view) == ["Gate", "Crypt"]
    gm.press("Ctrl+Z").close()
    assert titles(open_prep(open_window, "")[1]) == ["Gate", "Short rest", "Crypt"]


def test_a_fight_is_forecast_and_read_as_the_day_leaves_the_party(day):
    gm, view, strip = day
    choose(strip.board.cards[1], "Open this")
    board = view.verdict.board
    choose(board.chips.state, "They arrive worn")
    assert settled(gm, board).found.any_down == settled(gm, strip.board).found.stops[1].found.any_down
    story = settled(gm, gm.click(board.read).window.tool_windows["story"]).story
    story = " ".join(map(plain, story.lines))
    assert "Zombie" in story
    assert "Wolf" not in story


def test_another_encounter_joins_a_day_and_a_deleted_one_leaves_it(day):
    gm, view, strip = day
    gm.press("Ctrl+Shift+E").type("Hall\nogre\n")
    assert not titles(view)
    choose(strip.add, "Put this at the end of the day that starts with Gate")
    assert titles(view) == ["Gate", "Crypt", "Hall"]
    choose(strip.board.cards[1], "Open this")
    view.open_encounter.delete()
    assert titles(view) == ["Gate", "Hall"]


def test_a_day_takes_no_more_than_twenty_encounters(day):
    gm, view, strip = day
    (key,) = gm.session.library.all(DAYS)
    gm.session.perform(StoreRecords("a long day", {(DAYS.kind, key): Day((view.open_encounter.key,) * 20)}))
    choose(strip.add, "Crypt")
    assert (gm.told[-1], len(titles(view))) == ("A day has at most 20 encounters.", 20)


def test_a_typed_day_opens_in_a_window(day):
    gm, *_ = day
    window = gm.press("F5", "/").type("forecast 5 day=Gate,rest,Crypt\n").window.tool_windows["day"]
    assert [stop.title for stop in settled(gm, window.board).found.stops] == ["Gate", "Short rest", "Crypt"]
    assert "a defeat ends the day" in window.notes.text()


def test_a_suggestion_starts_an_encounter_and_again_replaces_it(open_window):
    gm, view = open_prep(open_window)
    view.suggest.words.setFocus()
    settled(gm.type("Fair, undead\n"), view.suggest)
    first = squads(view)
    assert (view.suggest.choices["fair"].isChecked(), view.suggest.words.text()) == (True, "undead")
    settled(gm.click("Suggest another"), view.suggest)
    assert squads(view) != first
    assert len(squads(view)) <= 2
    gm.press("Ctrl+Z")
    assert squads(view) == first
    gm.press("Ctrl+Shift+E")
    assert not view.suggest.choices["fair"].isChecked()


def test_the_gms_own_choices_stay_beside_a_suggestion(open_window):
    gm, view = open_prep(open_window)
    gm.type("goblin\n")
    settled(gm.click("Fair"), view.suggest)
    assert squads(view)[0] == ("Goblin", 1)
    assert len(squads(view)) > 1


def test_the_nearest_is_added_only_when_it_is_taken(open_window):
    gm, view = open_prep(open_window)
    view.suggest.words.setText("xyzzy")
    assert "No creature fits" in settled(gm.click("Easy"), view.suggest).message.text()
    view.suggest.words.setText("stone golem")
    assert "Nothing easy was found" in settled(gm.click("Easy"), view.suggest).message.text()
    assert view.open_encounter.encounter is None
    gm.click("Use the nearest")
    assert squads(view) == [("Stone Golem", 1)]


def test_in_a_fight_another_suggestion_takes_the_place_of_the_last(open_window):
    gm = open_window(PARTY)
    panel = gm.press("/").type("suggest fair goblins\n").window.panel
    settled(gm, panel.suggest).words.setText("wolf")
    assert "Goblin" in " ".join(gm.order)
    settled(gm.click("Suggest another"), panel.suggest)
    assert all("Wolf" in name for name in gm.order[3:]) and gm.order[3:]
    assert gm.press("Ctrl+Z").order == ["Ann", "Bo", "Cy"]


def test_a_creature_is_scaled_in_prep_and_back(open_window):
    gm, view = open_prep(open_window)
    gm.type("ogre\n").click("Scale Ogre").press("Right", "Right")
    ogre = view.open_encounter.encounter.squads[0].creature
    assert (ogre.cr, ogre.hp > 59) == (4, True)
    assert f"59\xa0→\xa0{ogre.hp}" in view.editor.groups[0].rows[0].slider.changes.text()
    gm.click("Back to 2")
    assert view.open_encounter.encounter.squads[0].creature.hp == 59


def test_a_wounded_monster_is_scaled_in_mid_fight(open_window):
    gm = open_window(f"{PARTY}; add ogre; start; hp Ogre 30")
    gm.pick("Ogre").window.menus.actions["scale"].trigger()
    ogre = gm.press("Left").who("Ogre").creature
    assert ogre.cr == 1
    assert gm["Ogre"]["hp"] == pytest.approx(ogre.hp / 2, abs=1)


def test_the_editor_estimates_a_rating(open_window):
    gm = open_window("add ogre")
    show_creature_editor(gm.window, gm.who("Ogre").creature)
    assert gm.window.tool_windows["editor"].estimate.text() == "Its numbers suggest challenge 2"


def test_the_open_encounter_starts_an_empty_day_once(open_window):
    gm, view = open_prep(open_window)
    gm.press("Ctrl+Shift+E").type("Gate\nwolf\n")
    strip = view.verdict.day
    choose(strip.add, "Gate")
    assert titles(view) == ["Gate"]
    choose(strip.add, "Gate")
    assert titles(view) == ["Gate", "Gate"]
    for left in (["Gate"], []):
        choose(strip.board.cards[0], "Take it out")
        assert titles(view) == left
    assert not gm.session.library.all(DAYS)


def test_the_list_says_that_its_rating_is_the_books(open_window):
    gm, view = open_prep(open_window, "rules 5e-2014; new Ann pc level=1 hp=12")
    gm.type("ogre\n")
    assert view.shelf.list.encounters.summary(0) == "1 creature · deadly by the book"


def test_with_a_day_its_headline_and_the_books_gauge_are_whole(open_window):
    gm, view = open_prep(open_window, PARTY.replace("pc", "pc level=2"))
    gm.window.resize(1362, 728)
    gm.press("Ctrl+Shift+E").type("The Wonderful Warren of the Mad Wormlord of the Western Wastes\n3 trolls\n")
    choose(view.verdict.day.add, "Short rest")
    summary = settled(gm, view.verdict.day.board).summary
    assert not flaws(gm.window)
    assert summary.fitting_line()[0][1].startswith("The day turns deadly at fight 1.")
    gauge = view.verdict.gauge
    assert gauge.visibleRegion().boundingRect() == gauge.rect()
    assert gauge.height() >= gauge.sizeHint().height()
