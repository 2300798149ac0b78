"""Ending an effect from the keyboard: a menu of what the selected bear, with a digit for each."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.grid.grid_model import STATUS
from flatfoot_ui.fight.panels.active_effects import MOST_SHOWN, endable_effects
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import literal


def show_end_effect_menu(session: QtSession, grid: FightGrid) -> None:
    picked = [session.fight.combatants[who] for who in grid.selected()]
    endable = list(endable_effects(picked, session.fight).items())[:MOST_SHOWN]
    if not endable:
        session.told.emit("There is no condition or effect to end on the selected.", True)
        return
    menu = QMenu(grid)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    theme.style(menu)
    for n, (clear, (title, detail, _)) in enumerate(endable, 1):
        words = f"End {title} ({detail})" if detail else f"End {title}"
        action = menu.addAction(f"&{n}   {literal(words)}" if n < 10 else literal(words))
        action.triggered.connect(lambda _=False, clear=clear: session.perform(clear))
    cell = grid.visualRect(grid.rows.index(max(grid.rows.row_of(picked[0].id), 0), STATUS))
    menu.popup(grid.viewport().mapToGlobal(cell.bottomLeft()))
    menu.setActiveAction(menu.actions()[0])
