"""Joining the fight: from the bestiary, typed in, duplicated, or as a wave."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from flatfoot.fight.facts import Facts, checked_name, with_facts
from flatfoot.fight.initiative import place_newcomers, roll_missing
from flatfoot.fight.numbering import letter, number
from flatfoot.fight.rolls import Ask
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.state import MAX_COMBATANTS, Squad, Wave, check_room, unnumbered
from flatfoot.rules.combatant import Combatant, Side
from flatfoot.rules.creature import Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal, quoted, within


class Add(Command, frozen=True):
    squad: Squad
    roll_initiative: bool = False  # at once, even before the start

    def apply(self, scene: Scene) -> str:
        ids = add_squad(scene, self.squad)
        if self.roll_initiative:
            roll_missing(scene, ids)
        return f"adding {scene.names(ids)}"


class New(Command, frozen=True):
    name: str
    facts: Facts = ()

    def apply(self, scene: Scene) -> str:
        who = with_facts(Combatant(0, Creature(checked_name(self.name))), self.facts, scene.rules)
        check_free(scene, who, copy=True)
        return f"adding {scene.names(join(scene, [who]))}"


class Duplicate(Command, frozen=True):
    """A fresh copy, with none of the wounds."""

    who: tuple[int, ...]

    def apply(self, scene: Scene) -> str:
        title = f"duplicating {scene.names(self.who)}"
        models = sorted((scene[who] for who in self.who), key=lambda model: model.creature.name)
        for squad, alike in groupby(map(_copy_of, models)):
            add_squad(scene, replace(squad, count=len(list(alike))))
        return title


class CallWave(Command, frozen=True):
    wave: Wave

    def apply(self, scene: Scene) -> str:
        arrive(scene, self.wave)
        return f"calling {self.wave.label}"


def _copy_of(model: Combatant) -> Squad:
    """Return a squad of one, which the players know as they know its model."""
    side: Side = "ally" if model.friendly else "enemy"
    return Squad(model.creature, 1, side, model.concealed, unnumbered(model.alias or model.nickname))


def arrive(scene: Scene, wave: Wave) -> None:
    waves = list(scene.fight.waves)
    if wave not in waves:
        raise Refusal(f"The wave {quoted(wave.label)} has arrived already.")
    waves.remove(wave)
    scene.set(waves=tuple(waves))
    scene.say("wave", label=wave.label)
    for squad in wave.squads:
        add_squad(scene, squad)


def add_squad(scene: Scene, squad: Squad) -> tuple[int, ...]:
    within("The number of copies", squad.count, 1, MAX_COMBATANTS)
    copy = Combatant(0, squad.creature, squad.side, concealed=squad.concealed, alias=squad.alias)
    if not squad.rolled or not squad.creature.hit_dice:
        return join(scene, [copy] * squad.count)
    dice = parse_dice(squad.creature.hit_dice)
    rolls = [scene.dice.roll(Ask("hit points", None, f"{dice} hit points", dice)) for _ in range(squad.count)]
    return join(scene, [replace(copy, creature=replace(copy.creature, hp=max(1, r.value(dice)))) for r in rolls])


def join(scene: Scene, copies: Sequence[Combatant]) -> tuple[int, ...]:
    """Adds copies of one creature. After the start they roll initiative at once."""
    first = copies[0]
    check_room(len(scene.combatants) + len(copies))
    if first.character and len(copies) > 1:
        raise Refusal("A character exists only once.")
    if first.character:
        check_free(scene, first)
    ids = tuple(range(scene.fight.next_id, scene.fight.next_id + len(copies)))
    scene.set(next_id=ids[-1] + 1)
    for who, copy in zip(ids, copies, strict=True):
        scene.put(replace(copy, id=who, joined=scene.round))
    name_copies(scene, ids)
    what = "party" if first.character and not scene.round else "fight"
    scene.say("joins", who=scene.names(ids), joins="joins" if len(ids) == 1 else "join", what=what)
    if scene.round:
        roll_missing(scene, ids)
        place_newcomers(scene, ids)
    return ids


def name_copies(scene: Scene, ids: Sequence[int]) -> None:
    first = scene[ids[0]]
    if first.character:
        return
    if first.concealed:
        letter(scene, ids)
    else:
        number(scene, ids)


def check_free(scene: Scene, who: Combatant, *, copy: bool = False) -> None:
    """Only a new copy may share a name, since it gets a number."""
    for other in scene.combatants.values():
        copies = copy and other.creature.name == who.name and not (who.character or other.character or other.nickname)
        if other.id != who.id and other.name.casefold() == who.name.casefold() and not copies:
            raise Refusal(f"There is already someone called {quoted(other.name)}.")
