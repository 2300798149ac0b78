"""The actions that select and arrange the grid's rows."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, fighting, in_fight
from flatfoot_ui.fight.grid.grid_model import NAME
from flatfoot_ui.fight.grid.row_view import gone
from flatfoot_ui.keyboard.mac_keys import key_name


def _select_side(side: str, friendly: bool, key: str) -> ActionSpec:
    """Return the action that selects a side, with its dying, whom an area does not spare."""

    def run(window: ActionContext) -> None:
        present = (who for who in window.session.fight.combatants.values() if not gone((who,)))
        window.fight.grid.select(*(who.id for who in present if who.friendly == friendly))

    return ActionSpec(f"select-{side}", "Edit", f"Select the {side}", run, (key,), fighting, apart=friendly)


def _toggle(window: ActionContext) -> None:
    window.fight.grid.toggle(max(window.fight.grid.currentIndex().row(), 0))


def _nudge(text: str, key: str, step: int) -> ActionSpec:
    def run(window: ActionContext) -> None:
        row = window.fight.grid.currentIndex().row()
        window.fight.editing.move(row, row + step, step > 0)

    return ActionSpec(f"move{step:+}", "Its row", text, run, (key,), in_fight)


def _fold(window: ActionContext) -> None:
    grid, fight = window.fight.grid, window.session.fight
    picked = window.selected()
    grid.rows.flip_fold({fight.combatants[who].creature.name for who in picked})
    grid.follow(fight)
    grid.select(*picked[:1])


def _compact(window: ActionContext) -> None:
    """Switch compact rows. Switching back to what the room calls for leaves the choice to the grid again."""
    grid = window.fight.grid
    grid.compact = None if grid.is_compact != grid.is_crowded else not grid.is_compact
    grid.fit()
    window.remember_soon()


def _rename(window: ActionContext) -> None:
    grid = window.fight.grid
    if len(grid.rows.rows[grid.rows.row_of(window.selected()[0])]) > 1:  # copies cannot all take one name
        _fold(window)
    grid.edit_cell(grid.rows.row_of(window.selected()[0]), NAME)


SELECTING = (
    _select_side("party", True, "Shift+P"),
    _select_side("enemies", False, "Shift+E"),
    ActionSpec(
        "toggle",
        "",
        f"Add or drop a target; {key_name('Ctrl+Up')} and {key_name('Ctrl+Down')} go to it",
        _toggle,
        (".", "Ctrl+Space"),
        fighting,
    ),
    ActionSpec(
        "fallen",
        "View",
        "Show the dead and the fled",
        lambda w: w.fight.grid.show_fallen(not w.fight.grid.rows.shows_fallen),
        ("Shift+G",),
        enabled=lambda w: w.fight.grid.rows.fallen,
        checked=lambda w: w.fight.grid.rows.shows_fallen,
    ),
)
ARRANGING = (
    ActionSpec("rename", "Its row", "Rename", _rename, ("F2",), in_fight),
    _nudge("Move up", "Alt+Up", -1),
    _nudge("Move down", "Alt+Down", 1),
    ActionSpec("fold", "Its row", "Fold or unfold its copies", _fold, ("G",), in_fight),
)
COMPACT = ActionSpec("compact", "View", "Compact rows", _compact, checked=lambda w: w.fight.grid.is_compact)
