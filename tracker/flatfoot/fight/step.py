"""Runs one command against a fight. Nothing is stored here, and the fight that was given never changes."""

from msgspec import Struct

from flatfoot.fight.public_names import numbers_seen
from flatfoot.fight.questions import Answer, stands
from flatfoot.fight.revealing import follow_disguises
from flatfoot.fight.rolls import DiceSource, Line, Unanswered
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.state import Fight
from flatfoot.fight.upkeep import close_offers
from flatfoot.fight.wording import lines_of


class Step(Struct, frozen=True):
    fight: Fight
    title: str
    lines: list[Line]
    stored: dict[tuple[str, str], object | None] = {}


def run(fight: Fight, command: Command, dice: DiceSource) -> Step:
    scene = Scene(fight, dice)
    if isinstance(command, Answer):
        scene.source = command.question.by
    try:
        title = command.apply(scene)
    except Unanswered as stop:
        stop.lines = lines_of(scene.events)
        raise
    follow_disguises(scene, fight)
    scene.order()
    scene.withdraw_all(lambda question: not stands(question, scene.fight))
    close_offers(scene, fight)
    if (numbers := numbers_seen(fight, scene.fight)) != scene.fight.public_numbers:
        scene.set(public_numbers=numbers)
    return Step(scene.fight, title, lines_of(scene.events), scene.stored)
