"""Opens Flatfoot, or a bare window with a table, and prints a line at the table's first paint. Then it waits.

usage: first_paint.py [CAMPAIGN]
"""

import gc
import sys

if sys.argv[1:]:
    gc.disable()  # as the program does before it loads anything
    import flatfoot_ui.app.launch  # noqa: F401  (it loads the core, and then Qt)

from PySide6.QtWidgets import QApplication


def announcing(view):
    paint = view.paintEvent

    def paint_once(self, event):
        paint(self, event)
        print("painted", flush=True)

    view.paintEvent = paint_once
    return view


if sys.argv[1:]:
    from flatfoot.cli import main

    run = QApplication.exec
    QApplication.exec = lambda _: announcing(sys.modules["flatfoot_ui.fight.grid.fight_grid"].FightGrid) and run()
    main()
else:
    from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

    app = QApplication([])
    table = announcing(type("Table", (QTableWidget,), {}))(10, 8)
    for cell in range(80):
        table.setItem(*divmod(cell, 8), QTableWidgetItem(str(cell)))
    table.resize(1366, 768)
    table.show()
    app.exec()
