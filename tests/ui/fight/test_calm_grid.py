"""The grid's tokens, its line for the dead, its chips and its pinned notes."""

from contextlib import suppress
from random import Random
from unittest.mock import patch

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from flatfoot.commands.parser import parse
from flatfoot.encounters.run_encounter import RunEncounter
from flatfoot.fight.state import Squad
from flatfoot.fight.turns.next_turn import NextTurn
from flatfoot.fight.turns.previous_turn import PreviousTurn
from flatfoot.library.encounter import Encounter
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.refusal import Refusal
from flatfoot.views.tokens import token_icons
from flatfoot_ui.fight.grid import row_pixmaps
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, FLAT, STATUS, TOUCH
from flatfoot_ui.fight.grid.row_view import row_view_of
from flatfoot_ui.theme import icons
from flatfoot_ui.theme.current import theme
from window_driver import LEFT

PACK = (
    "rules house; new Fighter pc class=fighter level=3 hp=40 armor=plate; new Cleric pc hp=30; add 3 wolves;"
    "init Fighter 20 w1 15 w2 12 Cleric 9 w3 5; start"
)


def names(gm):
    return [gm.grid.rows.row_view(n).name for n in range(gm.grid.rows.rowCount())]


def view(gm, name):
    return gm.grid.rows.row_view(gm.index(name).row())


def chip_point(gm, name, start):
    return next(place for chip, place in gm.grid.chips.places(gm.index(name).row()) if start in chip.text).center()


def click_at(gm, point, click=QTest.mouseClick):
    click(gm.grid.viewport(), LEFT, pos=point)
    gm.steps += 1


def test_a_token_goes_by_class_then_by_type_then_by_initials(open_window):
    gm = open_window(PACK + '; add "swarm of rats"; add vampire; new "Old Tom"; set Vampire class=wizard')
    tokens = [view(gm, name).token for name in ("Fighter", "w1", "Swarm of Rats", "Vampire", "Old Tom")]
    assert [token.icon or token.initials for token in tokens] == ["sword", "paw-print", "bug", "wand-sparkles", "OT"]


def test_every_class_has_an_icon_and_every_icon_can_be_drawn(qapp):
    assert token_icons().classes.keys() == classes().keys()
    for name in (*token_icons().classes.values(), *token_icons().types.values()):
        assert not icons.pixmap(name, "#000000", 16, 1).isNull()


def test_the_dead_and_the_fled_fold_and_the_dying_do_not(open_window):
    gm = open_window(PACK + "; hp w1 0; hp Cleric 0")
    line = gm.view.selection_line.fallen
    assert (names(gm), line.words) == (["Fighter", "Wolf 2", "Cleric", "Wolf 3"], "1 dead: Wolf 1")
    assert gm.cell("Cleric", STATUS).startswith("Dying: 0 saved, 0 failed")
    gm.pick("w3").window.menus.actions["flee"].trigger()
    assert (names(gm), line.words) == (["Fighter", "Wolf 2", "Cleric"], "1 dead, 1 fled: Wolf 1, Wolf 3")
    assert names(gm.click(line)) == ["Fighter", "Wolf 1", "Wolf 2", "Cleric", "Wolf 3"]
    assert names(gm.press("Shift+G")) == ["Fighter", "Wolf 2", "Cleric"]
    assert not line.isChecked()


def test_one_who_dies_on_its_own_turn_keeps_its_row_until_the_turn_passes(open_window):
    gm = open_window(PACK + "; next; hp w1 0")
    assert "Wolf 1" in names(gm)
    assert "Wolf 1" not in names(gm.press("Space"))


def test_the_dead_leave_the_selection_and_undo_puts_them_back(open_window):
    gm = open_window(PACK).pick("w1", "Cleric").type("12\n")
    assert gm.view.selected() == (gm.who("Cleric").id,)
    assert gm.press("Ctrl+Z").view.selected() == (gm.who("w1").id, gm.who("Cleric").id)
    gm.press("Ctrl+Y").pick("w2").press("Ctrl+Z")
    assert gm.view.selected() == (gm.who("w2").id,)


def test_a_grid_of_only_the_dead_is_no_empty_tab(open_window):
    gm = open_window("add ogre; hp Ogre 0")
    assert (names(gm), gm.view.welcome, gm.view.selection_line.isVisible()) == ([], None, True)


@pytest.mark.parametrize(
    ("given", "chip", "left"),
    [
        ("apply poisoned w2; effect bless w2", "Poisoned", "Flat-footed: hasn't acted, Bless"),
        ("concentrate w2 Howl", "Howl", "Flat-footed: hasn't acted"),
        ("surprise w2", "surprised", "Flat-footed: hasn't acted"),
    ],
)
def test_a_chip_ends_in_two_clicks_and_undo_brings_it_back(open_window, given, chip, left):
    gm = open_window(f"{PACK}; {given}")
    before, point = gm.who("w2"), chip_point(gm, "w2", chip)
    click_at(gm, point)
    assert gm.who("w2") == before
    assert gm.grid.chips.button()[0].text.startswith("End ")
    click_at(gm, point)
    assert (gm.cell("w2", STATUS).partition(" ·")[0], gm.steps) == (left, 2)
    assert gm.press("Ctrl+Z").who("w2") == before


def test_a_chip_does_not_end_by_accident(open_window):
    gm = open_window(PACK + "; apply prone w2")
    point = chip_point(gm, "w2", "Prone")
    click_at(gm, point)
    click_at(gm, point, QTest.mouseDClick)
    gm.pick("w1")
    click_at(gm, point)
    gm.type("2\n")
    click_at(gm, point)
    assert (gm.who("w2").conditions, gm.who("w2").lost) == (["prone"], 2)


def test_the_selections_verbs_are_on_the_line_under_the_grid(open_window):
    gm = open_window(PACK)
    line = gm.view.selection_line
    assert [verb.isEnabled() for verb in (line.verbs["damage"], line.verbs["heal"], line.more)] == [False] * 3
    gm.pick("Fighter").click(line.verbs["damage"]).type("9\n").click(line.verbs["heal"]).type("2\n")
    assert (line.name.words, gm["Fighter"]["hp"]) == ("Fighter", 33)
    assert gm.pick("w1", "w2").click(line.verbs["area"]).window.panel
    assert line.name.words == "2 selected"


@pytest.mark.parametrize(
    ("rules", "shown"), [("house", [TOUCH, FLAT, ARMOR]), ("5e-2014", []), ("bx", [FIGURE, ARMOR])]
)
def test_a_rule_that_is_off_has_no_column(open_window, rules, shown):
    grid = open_window(f"{PACK}; rules {rules}").grid
    assert [column for column in (TOUCH, FLAT, FIGURE, ARMOR) if not grid.isColumnHidden(column)] == shown


def test_marks_given_by_hand_bring_the_armor_column_back(open_window):
    gm = open_window(PACK + "; rules 5e-2014")
    assert not gm.press("/").type("wear Fighter 1\n").grid.isColumnHidden(ARMOR)


def test_the_shield_is_on_the_defense_that_the_actor_rolls_against(open_window):
    gm = open_window(PACK + "; next")
    assert [DEFENSE + view(gm, name).stressed for name in ("Fighter", "Cleric")] == [DEFENSE, FLAT]


def test_thirty_rows_are_as_short_as_can_be_and_the_actor_stays_in_view(open_window):
    gm = open_window("add 30 goblins; start")
    assert (gm.grid.row_height, gm.grid.viewport().height() // 24 >= 14) == (24, True)
    for _ in range(31):
        row = gm.press("Space").grid.visualRect(gm.index(gm.turn))
        assert gm.grid.viewport().rect().contains(row)
        painted = gm.grid.viewport().grab().toImage().pixelColor(QPoint(1, row.center().y()))
        assert painted == theme.color("gold")


def test_a_step_paints_only_the_rows_that_it_changes(open_window, monkeypatch):
    gm = open_window(PACK + "; next" * 5)
    gm.grid.viewport().grab()
    painted = []
    monkeypatch.setattr(row_pixmaps, "paint_ground", lambda _, __, row, ___: painted.append(row.name))
    gm.press("Space").grid.viewport().grab()
    assert set(painted) == {"Fighter", "Wolf 1"}


def test_an_encounters_notes_stay_pinned_until_its_fight_ends(open_window):
    gm = open_window("new Fighter pc hp=40; add ogre")
    text = "He <b>bargains</b> first.\nBelow 20 hit points he runs."
    gm.session.perform(RunEncounter(Encounter("Bridge", squads=(Squad(gm.who("Ogre").creature),), notes=text), "1"))
    gm.press("/").type("init Fighter 9\n").type("start\n").type("next\n").type("park\n")
    assert not gm.view.notes.isVisible()
    gm.type("resume\n").close()
    gm = open_window()
    notes = gm.view.notes
    assert (notes.isVisible(), notes.line.words) == (True, text.replace("\n", " "))
    assert notes.geometry().bottom() < gm.grid.geometry().top()
    gm.click(notes.line)
    assert (notes.whole.toPlainText(), notes.whole.verticalScrollBar().maximum()) == (text, 0)
    assert not gm.press("Ctrl+E").view.notes.isVisible()


def test_under_side_initiative_those_who_have_acted_are_marked(open_window):
    party = "new Thief pc hp=9 attack=dagger; new Elf pc hp=9"
    gm = open_window(f"rules bx; {party}; add 2 orcs; init Thief 6 o1 1; start")

    def marked():
        return [name for name in ("Thief", "Elf", "Orc 1", "Orc 2") if "Acted" in gm.cell(name, STATUS)]

    assert marked() == []
    gm.session.perform(parse("attack o1 by Thief", gm.fight, gm.session.library), "program")
    assert marked() == ["Thief"]
    gm.press("Space")
    assert marked() == ["Thief", "Elf"]
    gm.session.perform(NextTurn(), "program")
    assert (gm.fight.round, marked()) == (2, [])


@pytest.mark.parametrize("rules", ["house", "bx", "scaling"])
def test_cached_cells_look_like_cells_painted_afresh(open_window, rules):
    gm = open_window(f"rules {rules};" + PACK.partition(";")[2] + "; add 2 ogres")
    lines = ["next", "damage {} 3", "temp {} 4", "apply prone {}", "wear {} 1", "conceal {}", "reveal {}", "undo"]
    lines += ["set {} color=red", "set {} alias=Shade", "effect haste {} for 2", "kill {}", "set {} shield"]
    chance = Random(7)
    for _ in range(60):
        who = chance.choice(["Fighter", "Cleric", "w1", "w2", "o1"])
        with suppress(Refusal):
            gm.session.attempt(parse(chance.choice(lines).format(who), gm.fight, gm.session.library), "program")
        gm.grid.select(gm.who(chance.choice(["Fighter", "w1"])).id)
        cached = gm.grid.viewport().grab().toImage()
        kept, gm.grid._pixmaps = gm.grid._pixmaps, row_pixmaps.RowPixmaps()
        with patch.object(row_pixmaps, "_MOST_CELLS", 0):
            assert gm.grid.viewport().grab().toImage() == cached
        gm.grid._pixmaps = kept


def test_a_boss_with_two_turns_says_when_the_second_comes(open_window):
    gm = open_window("rules 5e-2014; new Fighter pc; add ogre; set Ogre turns=2; init Ogre 18 Fighter 12; start")
    screen = gm.press("F8").window.tool_windows["players"]
    seen = []
    for _ in range(4):
        mark = view(gm, "Ogre").turn_mark
        screen.catch_up()
        seen.append((mark and mark.text, gm.cell("Ogre", STATUS), screen.board.view.acting, screen.board.view.next))
        gm.click(gm.view.next)
    assert seen == [
        ("Acting", "Turns on 18 and 8", "Ogre", "Fighter"),
        (None, "Turns on 18 and 8", "Fighter", "Ogre"),
        ("Second turn", "Turns on 18 and 8", "Ogre", ""),
        ("Acting", "Turns on 18 and 8", "Ogre", "Fighter"),
    ]


@pytest.mark.parametrize("kind", ["individual", "side"])
def test_cached_rows_keep_up_with_extra_turns(open_window, kind):
    gm = open_window(f"rules initiative {kind}; add 3 ogres; set o1 turns=3; set o2 turns=2; {PACK.partition(';')[2]}")
    rows = gm.grid.rows
    for command in [*[NextTurn()] * 14, *[PreviousTurn()] * 6]:
        gm.session.perform(command, "program")
        fresh = [row_view_of(row, gm.fight, rows.library, attacker=rows.attacker) for row in rows.rows]
        assert list(map(rows.row_view, range(len(fresh)))) == fresh
