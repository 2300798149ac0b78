"""What the Fight tab and its panels may ask of the main window."""

from abc import abstractmethod
from typing import Protocol

from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.log_view import LogView
from flatfoot_ui.fight.pane.side_pane import SidePane
from flatfoot_ui.fight.prompts.prompt import Prompt
from flatfoot_ui.shell.window_context import WindowContext


class FightTab(Protocol):
    """The parts of the Fight tab that its panels work with."""

    grid: FightGrid
    pane: SidePane
    log: LogView
    prompt: Prompt


class FightContext(WindowContext):
    fight: FightTab

    @abstractmethod
    def offer_hit_dice(self) -> None:
        """Switch to the Party tab, with the first character who may spend a hit die selected."""
