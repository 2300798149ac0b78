import pytest
from PySide6.QtWidgets import QApplication

from flatfoot.commands.parser import parse
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import forecast
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.rules.attack import Attack
from flatfoot_ui.forecast.charts import binned
from flatfoot_ui.forecast.forecast_board import ForecastBoard
from flatfoot_ui.forecast.worker_client import post

FIGHTER = 'new Fighter pc ac=16 hp=28 dex=14 attack="Longsword +5 1d8+3 slashing"'
SKIRMISH = f"{FIGHTER}; add 2 goblins"
PATIENCE = 60_000


def settled(gm, part):
    gm.qtbot.waitUntil(lambda: not part.asker.busy, timeout=PATIENCE)
    return part


def opened(gm):
    return settled(gm, gm.press("Ctrl+F").window.panel.board)


def pick(chip, text):
    """Opening the menu by a click would wait in its own event loop."""
    menu = chip.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()


def run(gm, line):
    assert gm.session.perform(parse(line, gm.fight, gm.session.library))


def test_the_panel_gives_the_figures_of_the_command(open_window):
    gm = open_window(SKIRMISH)
    board = settled(gm, gm.press("/").type("forecast 300 targets=weakest area=7\n").window.panel.board)
    assert board.found == forecast(gm.fight, Assumptions("weakest", 7), 300, gm.campaign.dice.seed)
    assert board.chips.area.text() == "An area catches 7"
    assert f"party wins: {board.found.chance_text(board.found.win)}" in board.headline.accessibleDescription()
    assert sum(bar.shares[0] for bar in board.rounds.items) == pytest.approx(1)
    assert "Left out for Goblin" in board.left_out.text()
    assert board.grab()
    assert gm.press("Esc").window.panel is None


def test_it_follows_the_fight_and_rests_the_party_when_told(open_window):
    gm = open_window(SKIRMISH)
    board = opened(gm)
    whole = board.found
    run(gm, "hp Fighter 3")
    assert settled(gm, board).found.win < whole.win
    pick(board.chips.rested, "The party is rested")
    assert settled(gm, board).found == whole
    assert gm["Fighter"]["hp"] == 3


def test_surprise_favors_the_other_side(open_window):
    gm, wins = open_window(SKIRMISH), []
    board = opened(gm)
    for choice in ("The party is surprised", "Nobody is surprised", "The enemies are surprised"):
        pick(board.chips.surprised, choice)
        wins.append(settled(gm, board).found.win)
    assert wins[0] < wins[1] < wins[2]


def test_a_rest_leaves_the_enemies_as_they_are(open_window):
    gm = open_window(f"{SKIRMISH}; hp g1 2")
    assert ForecastJob(gm.fight, rested=True).prepared_fight().combatants[gm.who("g1").id].lost == 5


@pytest.mark.parametrize(
    ("script", "said"),
    [("add goblin", "no party"), (FIGHTER, "no enemy"), ("new Bard pc hp=5; new Door hp=5", "able to do harm")],
)
def test_it_says_why_there_are_no_figures(open_window, script, said):
    board = opened(open_window(script))
    assert said in board.message.text()
    assert not board.headline.isVisible()


def test_a_guess_gives_bands_until_it_is_kept(open_window):
    gm = open_window("new Rogue pc class=rogue level=3; add goblin")
    board = opened(gm)
    assert "%" not in board.headline.accessibleDescription() + board.risks.accessibleDescription()
    gm.click("Keep the guess for Rogue")
    assert "%" in settled(gm, board).headline.accessibleDescription()
    gm.press("Ctrl+Z")
    settled(gm, board)
    gm.click("Edit the guess for Rogue")
    assert QApplication.focusWidget().text() == "Rapier +5 1d8+2d6+3 piercing"


def test_rule_sets_are_compared_with_those_in_force_first(open_window):
    gm = open_window(f"rules evasion; {SKIRMISH}")
    board = opened(gm)
    gm.click("Compare rule sets")
    rows = settled(gm, board).comparison.items
    assert [row.name for row in rows[:3]] == ["Evasion & Armor", "House rules", "Scaling DR"]
    run(gm, "rules scaling")
    assert rows[2].share == forecast(gm.fight, Assumptions(), None, gm.campaign.dice.seed).win
    assert settled(gm, board).comparison.items[0].name == "Scaling DR"
    assert board.grab()


def test_a_long_run_shows_progress_and_is_cancelled(open_window):
    gm = open_window(SKIRMISH)
    board = opened(gm)
    pick(board.chips.fights, "10,000,000 fights")
    gm.qtbot.waitUntil(board.progress.isVisible, timeout=PATIENCE)
    gm.click("Cancel")
    assert not board.asker.busy
    assert not board.progress.isVisible()
    assert board.found.fights < 10_000_000


def test_a_hidden_board_waits_and_the_newest_fight_wins(open_window):
    gm = open_window(SKIRMISH)
    board = ForecastBoard(gm.window)
    gm.qtbot.addWidget(board)
    board.show_fight(gm.fight)
    assert not board.asker.busy
    board.show()
    run(gm, "add ogre")
    board.show_fight(gm.fight)
    assert settled(gm, board).found == forecast(gm.fight, Assumptions(), None, gm.campaign.dice.seed)
    board.show_fight(None)
    assert board.message.isVisible()


def test_a_dead_worker_is_replaced(open_window):
    gm = open_window(SKIRMISH)
    board = opened(gm)
    first = post().worker.process
    first.kill()
    run(gm, "add ogre")
    assert settled(gm, board).found.fights == board.found.planned
    assert post().worker.process is not first


def test_the_damage_chart_is_exact_and_follows_the_fight(open_window):
    gm = open_window("rules 5e-2014; new Door ac=11 hp=5")
    gm.view.show_chart(MakeAttack(None, gm.who("Door").id, Attack(bonus=0, given="1d4")))
    panel = settled(gm, gm.window.panel)
    # 9 faces hit for 1d4 and one for 2d4, of which 10 sums in 16 reach 5.
    assert [figure.text for figure in panel.figures.items] == ["50%", "5%", "1.4", "3%"]
    assert panel.bars.items[0].shares == pytest.approx((0.45 / 4,))
    assert panel.grab()
    run(gm, "set Door ac=16")
    assert settled(gm, panel).figures.items[0].text == "25%"
    run(gm, "remove Door")
    assert "left the fight" in panel.error.text()


def test_a_question_too_heavy_is_refused_in_the_panel(open_window):
    gm = open_window("new Door ac=11 hp=5")
    gm.view.show_chart(MakeAttack(None, gm.who("Door").id, Attack(bonus=0, given="99d100 fire + 99d100 cold")))
    assert "outcomes" in settled(gm, gm.window.panel).error.text()


def test_bins_lose_nothing_from_the_first_value_up():
    spread = {0: 0.2, **dict.fromkeys(range(1, 101), 0.00799), 900: 0.001}
    bins = binned([spread], 1, 20)
    assert (len(bins), bins[-1][0]) == (20, range(96, 901))
    assert sum(shares[0] for _, shares in bins) == pytest.approx(0.8)
