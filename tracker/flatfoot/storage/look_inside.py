"""A look into a backup or another campaign file, which leaves the file as it is."""

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, cast

from msgspec import Struct

from flatfoot.fight.state import Fight
from flatfoot.phrases import counted
from flatfoot.storage.backups.backup import date_and_time
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import StorageError
from flatfoot.views.fight_report import state_of
from flatfoot.views.styled_text import plain

STEPS_SHOWN = 8


class Preview(Struct, frozen=True):
    summary: str
    changed: str = ""  # the date and time of the last change
    stage: str = ""
    party: tuple[tuple[str, str], ...] = ()  # each name, with its hit points and conditions
    enemies: tuple[tuple[str, str], ...] = ()
    steps: tuple[str, ...] = ()  # the last ones as the log has them, newest first
    error: str = ""


def preview(path: Path) -> Preview:
    try:
        with closing(Campaign(path, create=False, read_only=True)) as campaign:
            fight, store = campaign.fight, campaign.store
            steps = [". ".join(map(plain, e.lines)) or e.title for _, e in islice(campaign.log(), STEPS_SHOWN)]
    except StorageError as error:
        return Preview("Damaged" if error.cause in ("damaged", "unknown") else "Cannot be read", error=str(error))
    stage = f"Round {fight.round}" if fight.round else "Between fights"
    summary = [stage, counted(len(fight.combatants), "combatant")]
    if last := store.title(redo=False):
        summary.append(f"after {last}")
    if fight.title:
        stage = f"{fight.title} · {stage}"
    if turn := state_of(fight)["turn"]:
        stage += f" · {turn}'s turn"
    party, enemies = _roster(fight, in_party=True), _roster(fight, in_party=False)
    return Preview(" · ".join(summary), date_and_time(store.revision), stage, party, enemies, tuple(steps))


def _roster(fight: Fight, *, in_party: bool) -> tuple[tuple[str, str], ...]:
    names = {who.name for who in fight.combatants.values() if who.in_party == in_party}
    roster = []
    for who in cast("list[dict[str, Any]]", state_of(fight)["combatants"]):
        if who["name"] in names:
            facts = [] if who["hp"] is None else [f"{who['hp']}/{who['max_hp']} hp"]
            facts += who["conditions"] if who["state"] == "up" else [who["state"]]
            roster.append((who["name"], ", ".join(facts)))
    return tuple(roster)
