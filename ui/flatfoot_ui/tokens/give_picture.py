"""Giving combatants a picture, by a drop on a row, a paste or a file chooser, and taking it away."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QStandardPaths, Qt
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QTableView

from flatfoot.library.pictures import combatant_owner, giving_picture, shown_owner, usual_owner
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.tokens.picture_file import SUFFIXES, offers_picture, picture_from_file, picture_in


def give_picture(session: QtSession, ids: tuple[int, ...], read: Callable[[], bytes], *, own: bool = False) -> None:
    """Store what `read` returns as one step, or tell the GM why not. With `own`, other copies do not share it."""
    pictures: list[bytes] = []
    if refusal := session.guarded(lambda: pictures.append(read())):
        session.told.emit(refusal, True)
        return
    picked = _combatants(session, ids)
    owners = {combatant_owner(who) if own else usual_owner(who, session.library): who for who in picked}
    if not owners:
        session.told.emit("Whoever the picture was for has left the fight.", True)
        return
    names = _names(owners)
    if session.perform(giving_picture(owners, pictures[0], f"the picture for {names}", session.fight, session.library)):
        session.told.emit(f"This is now the picture for {names}.", False)


def remove_picture(window: WindowContext) -> None:
    session = window.session
    owners = pictured(window)
    title = f"removing the picture for {_names(owners)}"
    session.perform(giving_picture(owners, None, title, session.fight, session.library))


def pictured(window: WindowContext) -> dict[str, Combatant]:
    """Return those of the selected who show a picture, by its owner."""
    picked = _combatants(window.session, window.selected())
    return {owner: who for who in picked if (owner := shown_owner(who, window.session.library))}


def paste_picture(window: WindowContext) -> None:
    if window.selected():
        data = QGuiApplication.clipboard().mimeData() or QMimeData()
        give_picture(window.session, window.selected(), lambda: picture_in(data))
    else:
        window.session.told.emit("To paste a picture, first select whoever it is for.", True)


def choose_picture(window: WindowContext, *, own: bool = False) -> None:
    """Open a file chooser that does not stop the fight."""
    ids = window.selected()
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
    chooser = QFileDialog(window, "Choose a picture", folder, f"Pictures ({patterns});;All files (*)")
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.fileSelected.connect(
        lambda name: give_picture(window.session, ids, lambda: picture_from_file(Path(name)), own=own)
    )
    window.session.rewound.connect(chooser.reject)  # after an undo, or in another campaign, the ids may be others'
    chooser.show()


class PictureDrops(QObject):
    """Lets a table's rows take a dropped picture. Any other drop goes on to the window, which imports it."""

    def __init__(self, session: QtSession, table: QTableView, who_in: Callable[[int], Combatant]) -> None:
        super().__init__(table)
        self._session, self._table, self._who_in = session, table, who_in
        table.viewport().setAcceptDrops(True)
        table.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        if not offers_picture(event.mimeData()):
            event.ignore()
            return True
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the other program delete it
        event.accept()
        row = self._table.rowAt(event.position().toPoint().y())
        if isinstance(event, QDragMoveEvent):
            if row >= 0:
                self._table.selectRow(row)
        elif row < 0:
            self._session.told.emit("Drop the picture on the row of whoever it is for.", True)
        else:
            give_picture(self._session, (self._who_in(row).id,), lambda: picture_in(event.mimeData()))
        return True


def _combatants(session: QtSession, ids: tuple[int, ...]) -> list[Combatant]:
    return [session.fight.combatants[who] for who in ids if who in session.fight.combatants]


def _names(owners: dict[str, Combatant]) -> str:
    names = [who.name if key == combatant_owner(who) else f"every {who.creature.name}" for key, who in owners.items()]
    return listed(names)
