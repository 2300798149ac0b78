"""The Fight tab: the notes, the grid, the log, the prompt and the command bar, with the pane at their right."""

from functools import cached_property

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from flatfoot.commands.hit_point_shorthand import UsualKinds
from flatfoot.commands.requests import AskForecast
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.events import FightEnded
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.storage.campaign import Update
from flatfoot_ui.fight.command_bar import CommandBar
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.grid.cell_editing import CellEditing
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.grid.pinned_notes import PinnedNotes
from flatfoot_ui.fight.grid.selection_line import SelectionLine
from flatfoot_ui.fight.log_view import LogView
from flatfoot_ui.fight.pane.side_pane import SidePane
from flatfoot_ui.fight.prompts.hit_point_editor import HitPointEditor
from flatfoot_ui.fight.prompts.prompt import Prompt
from flatfoot_ui.fight.round_heading import RoundHeading
from flatfoot_ui.fight.shortcut_bar import FightButtons, ShortcutBar
from flatfoot_ui.shell.panel import NARROW, View
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.give_picture import PictureDrops
from flatfoot_ui.widgets.basics import column, frame, holder, row
from flatfoot_ui.widgets.buttons import action_button

LOG_HEIGHT = 216  # with what lies between the log and the command bar
PANE_SHARE = 38  # percent of the width


class FightView(View):
    grid: FightGrid
    log: LogView
    bar: CommandBar
    editing: CellEditing
    pane: SidePane
    prompt: Prompt
    shortcuts: ShortcutBar

    def __init__(self, window: FightContext) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        session, actions = window.session, window.menus.actions
        self.grid, self.log, self.bar = FightGrid(session.fight), LogView(session), CommandBar(session)
        self._usual_kinds = UsualKinds()
        self.shortcuts, self.prompt = ShortcutBar(session, actions), Prompt(session, self._usual_kinds)
        self.fight_buttons = FightButtons(session, actions, self.bar)
        self.bar.line.addWidget(self.fight_buttons)
        self.editing, self.pane = CellEditing(window, self.grid), SidePane(window, self.grid)
        self.notes, self.selection_line = PinnedNotes(), SelectionLine(self.grid, window.menus)
        self.welcome: QWidget | None = None
        self.heading, self.next = RoundHeading(session), action_button(actions["next"], look="primary")
        self.main = self.next
        self._players = action_button(actions["players"], "Player screen", icon="monitor")
        self.tools = [action_button(actions["add"], "Add", icon="plus"), self._players]
        self.tools.append(action_button(actions["phones"], "", icon="smartphone"))
        theme.changed.connect(self._fit_tools)

        inset = row(self.prompt, margins=(10, 0, 10, 0))
        lower = frame("log", column(self.log, self.shortcuts, inset, gap=2, margins=(0, 4, 0, 2)))
        theme.style(lower)
        self._upper = holder(column(self.notes, self.grid, self.selection_line, gap=0))
        self._down = _splitter(Qt.Orientation.Vertical, self._upper, lower)
        left = column(self.bar, gap=0)
        left.insertWidget(0, self._down, 1)
        self._across = _splitter(Qt.Orientation.Horizontal, holder(left), self.pane)
        self.setLayout(column(self._across))
        self._down.setSizes([470, LOG_HEIGHT])
        self._across.setSizes([(100 - PANE_SHARE) * 100, PANE_SHARE * 100])
        self._across.setStretchFactor(0, 0)  # so that both keep their shares of a wider window
        self._down.restoreState(window.remembered("fight/log-height"))
        self._across.restoreState(window.remembered("fight/pane-width"))
        self._below = LOG_HEIGHT  # the height of what lies under the grid while no prompt is open
        self._prompted = False  # a prompt is open, or has only just closed
        self._settling = QTimer(self, singleShot=True, interval=50)
        self._settling.timeout.connect(self._settle)
        self.grid.resized.connect(self._measure)
        self._down.splitterMoved.connect(lambda: self._measure(dragged=True))
        for splitter in (self._down, self._across):
            splitter.splitterMoved.connect(window.remember_soon)
        self.grid.compact = {"on": True, "off": False}.get(str(window.settings.value("fight/compact")))

        PictureDrops(session, self.grid, self.grid.rows.who)
        self.setFocusProxy(self.grid)
        self.grid.addActions(window.menus.on_grid)
        self.grid.amount.connect(self.edit_amount)
        self.grid.unclaimed.connect(self.shortcuts.explain)
        for signal in (self.bar.left, self.log.left):
            signal.connect(self.setFocus)
        self.prompt.woke.connect(self._give_prompt_the_keys)
        self.prompt.released.connect(self._give_grid_the_keys)
        self.prompt.unclaimed.connect(self._pass_to_grid)
        self.grid.pressed.connect(lambda: self.prompt.leave())
        session.waits.connect(self.prompt.follow)
        session.waits.connect(window.menus.refresh)
        self.log.change_asked.connect(self._change_step)
        self.grid.resized.connect(self.fight_buttons.follow)
        self.prompt.used.connect(self.pane.attacking.use)
        self.pane.attacking.chart.connect(self.show_chart)
        self.pane.attacking.form_wanted.connect(lambda: window.menus.actions["form"].trigger())
        self.bar.forecast.connect(self._forecast)
        self.bar.looked_up.connect(self.pane.show_matches)
        session.changed.connect(self._sum_up)  # first, while the grid still has the fight that ended
        session.changed.connect(self._follow)
        session.changed.connect(self.prompt.follow)
        self._following = False  # the grid is taking in a step, so it is not the GM who changes the selection
        self.prompt.follow()
        self._follow()
        self.grid.picked.connect(self._follow_selection)
        self.grid.picked.connect(self.picked)

    @cached_property
    def amount(self) -> HitPointEditor:
        return HitPointEditor(
            self._session,
            self.grid,
            self,
            lambda: self._session.core.acting_fight,
            self.pane.attacking.option_chips,
            self._usual_kinds,
        )

    def selected(self) -> tuple[int, ...]:
        return tuple(who for who in self.grid.selected() if who in self._session.fight.combatants)

    def make_room(self, panel_open: bool) -> int:
        width = self.pane.width()
        self.pane.setVisible(not panel_open)
        return width

    def edit_amount(self, first: str) -> None:
        self.amount.open(first)

    def show_chart(self, attack: MakeAttack) -> None:
        from flatfoot_ui.forecast.damage_chart_panel import DamageChartPanel

        self._window.show_panel(DamageChartPanel(self._session, attack))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.grid.hasFocus() and not self._window.panel:
            self.grid.clearSelection()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.grid.fit()
        self.grid.show_actor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tools()

    def _fit_tools(self) -> None:
        """In a narrow window, shorten a button to leave room for whose turn it is."""
        narrow = self._window.width() < theme.px(NARROW)
        self._players.setText("" if narrow else "Player screen")

    def arrangement(self) -> dict[str, object]:
        return {
            "fight/log-height": self._down.saveState(),
            "fight/pane-width": self._across.saveState(),
            "fight/compact": {True: "on", False: "off", None: "auto"}[self.grid.compact],
        }

    def _measure(self, *, dragged: bool = False) -> None:
        """Tell the grid its room. A prompt only borrows room, or the rows would change their height with every roll."""
        lower = self._down.height() - self._upper.height()
        if self.prompt.asks:
            self._prompted = True
        elif self._prompted:
            self._settling.start()  # a prompt gives its room back over several passes of the layout
        if dragged or lower < self._below or not self._prompted:
            self._below = lower
        self.grid.allow(self.grid.height() + lower - self._below)

    def _settle(self) -> None:
        self._prompted = False
        self._measure()

    def _change_step(self, step: int, line: int) -> None:
        from flatfoot_ui.fight.panels.change_step_panel import show_change_step

        show_change_step(self._window, step, line)

    def _forecast(self, asked: AskForecast) -> None:
        from flatfoot_ui.forecast.forecast_panel import show_forecast

        show_forecast(self._window, asked)

    def _give_prompt_the_keys(self) -> None:
        """A question does not interrupt typing in the command bar or a panel, where no number is damage."""
        self.setFocusProxy(self.prompt)
        focused, panel = self._window.focusWidget(), self._window.panel
        is_typing = self.bar.entry.hasFocus() or (panel and focused and panel.isAncestorOf(focused))
        if self.isVisible() and (self._session.waiting or not is_typing):
            self.prompt.focus_answer()

    def _give_grid_the_keys(self) -> None:
        self.setFocusProxy(self.grid)
        if self.prompt.has_focus():
            (self._window.panel or self.grid).setFocus()

    def _pass_to_grid(self, event: QKeyEvent) -> None:
        """The fight goes on past the prompt: a key that it has no use for does what it does in the grid."""
        self.grid.setFocus()
        chords = [QKeySequence(event.keyCombination()), QKeySequence(event.key())]
        if event.text().isalpha():
            chords.pop()  # only a sign may have needed Shift to be typed
        actions = [action for chord in chords for action in self.grid.actions() if chord in action.shortcuts()]
        if action := next((action for action in actions if action.isEnabled()), None):
            action.trigger()
        else:
            QApplication.sendEvent(self.grid, event)
        event.accept()
        if self.prompt.is_awake and self.grid.hasFocus():
            self.prompt.focus_answer()

    def _sum_up(self, update: Update) -> None:
        if update.has(FightEnded):
            from flatfoot_ui.fight.panels.summary_panel import show_summary

            show_summary(self._window, self.grid.rows.fight)

    def _follow(self) -> None:
        fight = self._session.fight
        self.grid.rows.library = self._session.library
        self._following = True
        self.grid.follow(fight)
        self._following = False
        self.selection_line.follow()
        self.notes.show_notes(fight.notes)
        self.pane.follow()
        sides = initiative_of(fight.rules).by_side
        self.next.setText(("Next side" if sides else "Next turn") if fight.round else "Start fight")
        empty = not self.grid.rows.rows and not self.grid.rows.fallen
        if empty and not self.welcome:
            from flatfoot_ui.fight.welcome_page import WelcomePage

            self.welcome = WelcomePage(self._window, self.grid)
            self.grid.viewport().setLayout(column(self.welcome))
        if self.welcome:
            self.welcome.setVisible(empty)

    def _follow_selection(self) -> None:
        if self.grid.hasFocus() and not self._following:
            self.prompt.leave()
        if self.grid.rows.fight is self._session.fight:
            self.pane.follow()
            self._window.menus.refresh()


def _splitter(way: Qt.Orientation, growing: QWidget, steady: QWidget) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(growing)
    splitter.addWidget(steady)
    splitter.setStretchFactor(0, 1)
    return splitter
