"""Exports creatures, encounters and the party."""

from collections.abc import Iterable

from flatfoot.exchange.export_creatures import to_json, to_markdown
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.shell.save_file import Writers, save
from flatfoot_ui.shell.window_context import WindowContext


def export_creatures(window: WindowContext, creatures: Iterable[Creature]) -> None:
    chosen = list(creatures)
    writers = {".json": lambda: to_json(chosen, (), ()), ".md": lambda: "\n".join(map(to_markdown, chosen))}
    _export(window, chosen[0].name if len(chosen) == 1 else "Creatures", writers if chosen else {})


def export_encounters(window: WindowContext, encounters: Iterable[Encounter]) -> None:
    chosen = list(encounters)
    name = chosen[0].name if len(chosen) == 1 else "Encounters"
    _export(window, name, {".json": lambda: to_json((), (), chosen)} if chosen else {})


def export_campaign(window: WindowContext) -> None:
    session, path = window.session, window.session.campaign.store.path
    creatures, encounters = session.library.all(CREATURES).values(), session.library.all(ENCOUNTERS).values()
    party = [who for who in session.fight.combatants.values() if who.character or who.retainer]
    writers = {".json": lambda: to_json(creatures, party, encounters, session.fight.rules)}
    _export(window, path.stem if path else "Campaign", writers if creatures or party or encounters else {})


def _export(window: WindowContext, name: str, writers: Writers) -> None:
    if writers:
        save(window, "Export", name, writers)
    else:
        window.session.told.emit("There is nothing to export yet.", True)
