"""What views, panels and tool windows may ask of the main window."""

from abc import abstractmethod
from typing import Protocol

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from flatfoot_ui.shell.panel import Panel, View
from flatfoot_ui.shell.qt_session import QtSession

AT_REST = 500  # ms after the last drag, when the layout is written down


class ActionMenus(Protocol):
    """The window's actions, for the buttons and menus that offer them."""

    actions: dict[str, QAction]  # by id
    on_grid: list[QAction]  # those whose keys work only in the fight's grid

    def refresh(self) -> None:
        """Enable and show the actions that apply now."""

    def combatant_menu(self) -> QMenu:
        """Return a new menu of the actions for the selected combatants."""


class WindowContext(QWidget):
    """The main window as its parts see it. It is a widget so that it can be the parent of their dialogs."""

    session: QtSession
    settings: QSettings
    menus: ActionMenus
    view: View  # the tab that is shown
    panel: Panel | None
    tool_windows: dict[str, QWidget]  # other top-level windows, which close with this one

    def selected(self) -> tuple[int, ...]:
        """Return the ids of the combatants that are selected in the tab that is shown."""
        return self.view.selected()

    def remembered(self, key: str) -> QByteArray:
        """Return a saved state of the layout, or an empty one."""
        state = self.settings.value(key)
        return state if isinstance(state, QByteArray) else QByteArray()

    def retitle(self) -> None:
        """Put the open campaign's name in the title bar."""
        path = self.session.campaign.store.path
        self.setWindowTitle(f"{path.stem} – Flatfoot" if path else "Flatfoot")

    @abstractmethod
    def remember_soon(self) -> None:
        """Save the layout once it has stopped changing."""

    @abstractmethod
    def show_view(self, name: str) -> View:
        """Switch to the tab "Fight", "Prep" or "Party", and return it."""

    @abstractmethod
    def show_panel(self, panel: Panel) -> None:
        """Open a panel beside the tab, in place of any other."""

    @abstractmethod
    def close_panel(self) -> None:
        """Close the panel, if one is open."""

    @abstractmethod
    def hide_toast(self) -> None:
        """Take away the floating message."""
