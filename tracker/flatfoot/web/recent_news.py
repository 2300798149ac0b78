"""The last hit and the worn armor that the devices announce."""

import time

from msgspec.structs import replace

from flatfoot.fight.state import Fight
from flatfoot.storage.journal import LogEntry
from flatfoot.views.armor_steps_lost import StepLost, steps_lost, still_lost
from flatfoot.views.last_hit import EVENT_SECONDS, LastHit, witnessed_hit


class RecentNews:
    def __init__(self) -> None:
        self.hit: LastHit | None = None
        self.lost: list[StepLost] = []
        self._since = 0.0

    def follow(self, entry: LogEntry, before: Fight, after: Fight) -> None:
        hit, lost = witnessed_hit(entry.events, after), steps_lost(before, after)
        if hit or lost:
            self.hit, self.lost, self._since = hit or self.hit, lost, time.monotonic()
        self.lost = still_lost(self.lost, after)

    def end_old_event(self) -> bool:
        """Make an old critical hit only the last hit, and forget old wear. Return whether there was either."""
        is_event = self.lost or (self.hit and self.hit.critical)
        if not is_event or time.monotonic() - self._since < EVENT_SECONDS:
            return False
        self.hit, self.lost = self.hit and replace(self.hit, critical=False), []
        return True
