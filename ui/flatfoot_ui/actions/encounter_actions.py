"""What can be done with encounters and parked fights from anywhere in the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from flatfoot.encounters.parking import Park, can_park, free_slot
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec

if TYPE_CHECKING:
    from flatfoot_ui.prep.prep_view import PrepView


def _park(window: ActionContext) -> None:
    window.session.perform(Park(free_slot(window.session.library)))


def _in_prep(window: ActionContext) -> bool:
    return window.view is window.views.get("Prep")


def _act(name: str, text: str, key: str, run: Callable[["PrepView"], object], *, anywhere: bool = False) -> ActionSpec:
    def in_prep(window: ActionContext) -> None:
        # Showing it again would send the focus back to the search.
        run(cast("PrepView", window.view if _in_prep(window) else window.show_view("Prep")))

    shown = None if anywhere else _in_prep
    return ActionSpec(name, "Encounter", text, in_prep, (key,), shown=shown)


ACTIONS = (
    _act("new-encounter", "New encounter", "Ctrl+Shift+E", lambda prep: prep.new(), anywhere=True),
    _act("bestiary", "Search the bestiary", "Ctrl+B", lambda prep: prep.start_search(), anywhere=True),
    _act("to-squad", "Go to the creature last added", "Ctrl+G", lambda prep: prep.editor.go_to_squad()),
    _act("conceal-squad", "Conceal or reveal it", "Ctrl+Shift+P", lambda prep: prep.editor.conceal()),
    _act("add-wave", "Add a wave", "Ctrl+Shift+W", lambda prep: prep.editor.add_wave()),
    _act("ambush", "Ambush on or off", "Ctrl+Shift+A", lambda prep: prep.editor.switch("ambush")),
    _act("run", "Run this fight", "Ctrl+Return", lambda prep: prep.run()),
    _act("print", "Print the encounter…", "Ctrl+P", lambda prep: prep.print_sheet()),
)
PARK = ActionSpec("park", "Fight", "Park the fight", _park, enabled=lambda window: can_park(window.session.fight))
