import pytest
from PySide6.QtWidgets import QApplication, QLabel

from flatfoot.commands.parser import parse
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.state import Squad
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import forecast
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.rules.attack import Attack
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.forecast.charts import binned
from flatfoot_ui.forecast.forecast_board import ForecastBoard
from flatfoot_ui.forecast.worker_client import post

FIGHTER = 'new Fighter pc ac=16 hp=28 dex=14 attack="Longsword +5 1d8+3 slashing"'
SKIRMISH = f"{FIGHTER}; add 2 goblins"
PATIENCE = 60_000


def settled(gm, part):
    gm.qtbot.waitUntil(lambda: not part.asker.busy, timeout=PATIENCE)
    return part


def opened(gm, typed="150"):
    return settled(gm, gm.press("/").type(f"forecast {typed}\n").window.panel.board)


def pick(chip, text):
    """Opening the menu by a click would wait in its own event loop."""
    menu = chip.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()


def run(gm, line):
    assert gm.session.perform(parse(line, gm.fight, gm.session.library))


def test_the_panel_gives_the_figures_of_the_command(open_window):
    gm = open_window(SKIRMISH)
    board = settled(gm, gm.press("/").type("forecast 60 targets=weakest area=7\n").window.panel.board)
    assert board.found == forecast(gm.fight, Assumptions("weakest", 7), 60, gm.campaign.dice.seed)
    assert board.chips.area.text() == "An area catches 7"
    assert f"party wins: {board.found.chance_text(board.found.win)}" in board.headline.accessibleDescription()
    assert board.verdict.accessibleName() == f"{board.found.verdict_text.capitalize()}. {board.found.outlook}"
    gm.click("All the figures")
    assert sum(bar.shares[0] for bar in board.rounds.items) == pytest.approx(1)
    assert "There is no map" in board.notes.text()
    assert board.grab()
    assert gm.press("Esc").window.panel is None


def test_it_follows_the_fight_and_rests_the_party_when_told(open_window):
    gm = open_window(SKIRMISH)
    board = opened(gm)
    whole = board.found
    run(gm, "hp Fighter 3")
    assert settled(gm, board).found.win < whole.win
    pick(board.chips.state, "The party is rested")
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
    board = settled(gm := open_window(script), gm.press("Ctrl+F").window.panel.board)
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
    assert QApplication.focusWidget().text() == "Rapier +5 1d8+3 piercing"


def test_rule_sets_are_compared_with_those_in_force_first(open_window):
    gm = open_window(f"rules evasion; {SKIRMISH}")
    board = opened(gm, "20")
    gm.click("Compare rule sets")
    rows = settled(gm, board).comparison.items
    assert [row.name for row in rows[:3]] == ["Evasion & Armor", "House rules", "Scaling DR"]
    run(gm, "rules scaling")
    assert rows[2].share == forecast(gm.fight, Assumptions(), 20, gm.campaign.dice.seed).win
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


def test_a_stepwise_run_says_how_far_it_is(open_window):
    gm = open_window(SKIRMISH)
    board = gm.press("/").type("forecast 100000 stepwise\n").window.panel.board
    gm.qtbot.waitUntil(lambda: board.caption.text().endswith(" of 100,000"), timeout=PATIENCE)
    assert board.found.stepwise and board.progress.isVisible()
    gm.click("Cancel")
    assert board.caption.text().endswith("under your rules")


def test_what_is_left_out_is_named_and_makes_bands(open_window):
    gm = open_window(SKIRMISH)
    odd = Action("Gloom", "trait", text="Whoever meets her gaze must forget how to hold a sword.")
    witch = Creature("Crone", hp=30, ac=10, actions=(odd,))
    gm.session.perform(AddCreatures(Squad(witch)))
    board = opened(gm)
    assert board.limits.text() == "Left out: Crone's Gloom, which could make the fight harder."
    assert "forget how to hold a sword" in board.limits.toolTip()
    assert "%" not in board.headline.accessibleDescription()


def test_typical_spells_are_shown_and_can_be_changed(open_window):
    gm = open_window("new Wizard pc class=wizard level=5 hp=27 ac=12 int=16 attack=dagger; add goblin")
    board = opened(gm, "20")
    assert any("fireball" in one.text() for one in board.guesses.findChildren(QLabel))
    gm.click("Edit the guess for Wizard")
    assert "fireball" in QApplication.focusWidget().text().lower()
    assert "fireball" in [action.name.lower() for action in gm.who("Wizard").creature.actions]


def test_a_defeat_can_be_read_and_changes_nothing(open_window):
    gm = open_window(f"{FIGHTER}; add 2 ogres")
    before, _ = gm.fight, opened(gm, "20")
    window = settled(gm, gm.click("Read a defeat").window.tool_windows["story"])
    gm.qtbot.waitUntil(lambda: window.text.document().blockCount() == len(window.story.lines))
    first = window.text.toPlainText()
    assert window.summary.text().startswith("The party loses in round")
    assert "Greatclub" in first
    assert settled(gm, gm.click("Another defeat").window.tool_windows["story"]).text.toPlainText() != first
    assert gm.fight is before


def test_a_hidden_board_waits_and_the_newest_fight_wins(open_window):
    gm = open_window(SKIRMISH)
    board = ForecastBoard(gm.window)
    gm.qtbot.addWidget(board)
    board.chips.fights.show_value(20, "20 fights")
    board.show_fight(gm.fight)
    assert not board.asker.busy
    board.show()
    run(gm, "add ogre")
    board.show_fight(gm.fight)
    assert settled(gm, board).found == forecast(gm.fight, Assumptions(), 20, gm.campaign.dice.seed)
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
