"""Exports creatures, encounters and the party."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from flatfoot.exchange.export_creatures import to_json, to_markdown
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.files.saving import Writers, save

if TYPE_CHECKING:
    from flatfoot_ui.window import Window


def export_creatures(window: "Window", creatures: Iterable[Creature]) -> None:
    chosen = list(creatures)
    writers = {".json": lambda: to_json(chosen, (), ()), ".md": lambda: "\n".join(map(to_markdown, chosen))}
    _export(window, chosen[0].name if len(chosen) == 1 else "Creatures", writers if chosen else {})


def export_encounters(window: "Window", encounters: Iterable[Encounter]) -> None:
    chosen = list(encounters)
    name = chosen[0].name if len(chosen) == 1 else "Encounters"
    _export(window, name, {".json": lambda: to_json((), (), chosen)} if chosen else {})


def export_campaign(window: "Window") -> None:
    desk, path = window.desk, window.desk.campaign.store.path
    creatures, encounters = desk.library.all(CREATURES).values(), desk.library.all(ENCOUNTERS).values()
    party = [who for who in desk.fight.combatants.values() if who.character or who.retainer]
    writers = {".json": lambda: to_json(creatures, party, encounters, desk.fight.rules)}
    _export(window, path.stem if path else "Campaign", writers if creatures or party or encounters else {})


def _export(window: "Window", name: str, writers: Writers) -> None:
    if writers:
        save(window, "Export", name, writers)
    else:
        window.desk.told.emit("There is nothing to export yet.", True)
