"""The last hit and the worn armor that the devices announce."""

import time

from msgspec.structs import replace

from flatfoot.fight.state import Fight
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.views.armor_steps_lost import StepLost, steps_lost, still_lost
from flatfoot.views.last_hit import EVENT_SECONDS, LastHit, witnessed_hit


class RecentNews:
    def __init__(self) -> None:
        self.hit: LastHit | None = None
        self.lost: list[StepLost] = []
        self._since = 0.0
        self._told_by: Update | None = None  # of the hit

    def follow(self, update: Update, before: Fight, campaign: Campaign) -> None:
        """Taking back some other step leaves the news, or its going would tell of a step that nobody saw."""
        after = campaign.fight
        if self.hit and self._told_by and campaign.outdates(update, self._told_by):
            self.hit = None
        if entry := update.plain_entry:
            hit, lost = witnessed_hit(entry.events, after), steps_lost(before, after)
            if hit:
                self.hit, self._told_by = hit, update
            if hit or lost:
                self.lost, self._since = lost, time.monotonic()
        self.lost = still_lost(self.lost, after)

    def end_old_event(self) -> bool:
        """Make an old critical hit only the last hit, and forget old wear. Return whether there was either."""
        is_event = self.lost or (self.hit and self.hit.critical)
        if not is_event or time.monotonic() - self._since < EVENT_SECONDS:
            return False
        self.hit, self.lost = self.hit and replace(self.hit, critical=False), []
        return True
