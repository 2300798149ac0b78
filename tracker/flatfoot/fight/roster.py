"""Changing who is in the fight, and the facts about them."""

from msgspec.structs import replace

from flatfoot.fight.arrival import check_free, name_copies
from flatfoot.fight.effects import distract
from flatfoot.fight.facts import Facts, with_facts
from flatfoot.fight.fields import FIELDS, field_named
from flatfoot.fight.initiative import place_newcomers, roll_missing
from flatfoot.fight.landing import settle
from flatfoot.fight.morale import shake_sides
from flatfoot.fight.revealing import decide_old_effects
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.sides import SIDING, seat
from flatfoot.fight.table import say_hit_points
from flatfoot.fight.trail import remembered
from flatfoot.fight.turns import begin_next
from flatfoot.fight.values import switch
from flatfoot.fight.vitals import drop
from flatfoot.rules.combatant import Away, Combatant
from flatfoot.rules.creature import Creature
from flatfoot.rules.effect import Effect, Ending
from flatfoot.rules.health import max_hp

_AWAY = {"": "is back", "out": "sits out", "absent": "is absent", "fled": "flees", "surrendered": "surrenders"}
_GOING = {
    "": "coming back",
    "out": "sitting out",
    "absent": "being absent",
    "fled": "fleeing",
    "surrendered": "surrendering",
}
_SIDES = {"character": "now a character", "ally": "now an ally", "enemy": "now an enemy"}


class Edit(Command, frozen=True):
    who: int
    facts: Facts = ()
    creature: Creature | None = None  # a whole new stat block, to which the facts are then added

    def apply(self, scene: Scene) -> str:
        old = scene[self.who]
        new = with_facts(replace(old, creature=self.creature) if self.creature else old, self.facts, scene.rules)
        if new.name != old.name or new.character != old.character:
            check_free(scene, new)
        seat(scene, new)
        if new.concealed != old.concealed:
            name_copies(scene, [new.id])
        said = ", ".join(_fact(key, text, new) for key, text in self.facts if key != "name")
        if scene[new.id].name != old.name:
            scene.say("becomes", old=old.name, who=scene[new.id].name)
        else:
            scene.say("name", who=old.name)
        if said or self.creature:
            scene.add("note", text=said or "a new stat block")
        if new.character != old.character:
            say_hit_points(scene, [old], scene.rules)
        most = max_hp(new, scene.rules)
        if new.up and most is not None and new.lost >= most and max_hp(old, scene.rules) is None:
            drop(scene, new.id)
        return f"editing {old.name}"


class Conceal(Command, frozen=True):
    """Keeps them off the players' screen, or shows them."""

    who: tuple[int, ...]
    concealed: bool = True

    def apply(self, scene: Scene) -> str:
        names = scene.names(self.who)
        kinds: dict[str, list[int]] = {}
        for who in sorted(self.who):
            if scene[who].concealed != self.concealed and not scene[who].character:
                kinds.setdefault(scene[who].creature.name, []).append(who)
            scene.change(who, concealed=self.concealed)
        for copies in kinds.values():
            name_copies(scene, copies)
        scene.say("about", who=names, what="concealed" if self.concealed else "revealed")
        if (now := scene.names(self.who)) != names:
            scene.add("note", text=f"now {now}")
        return f"{'concealing' if self.concealed else 'revealing'} {names}"


class Remove(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, scene: Scene) -> str:
        names = scene.names(self.who)
        scene.say("leaves", who=names, leaves="leaves" if len(self.who) == 1 else "leave")
        turn = scene.fight.turn
        if turn in self.who:
            settle(scene)
        teammates = [c.id for c in scene.order() if scene.fight.acting(c) and c.id not in self.who]
        scene.set(earned=scene.fight.earned + sum(xp_for(scene[who]) for who in self.who))
        remove(scene, self.who)
        if turn in self.who and teammates:
            scene.set(turn=teammates[0])
        elif turn in self.who:
            with remembered(scene):
                begin_next(scene)
        return f"removing {names}"


class SetAway(Command, frozen=True):
    """Sitting out, being absent tonight, fleeing or surrendering; or coming back."""

    who: tuple[int, ...]
    away: Away

    def apply(self, scene: Scene) -> str:
        for who in self.who:
            scene.change(who, away=self.away)
            scene.say("away", who=scene[who].name, goes=_AWAY[self.away])
        if self.away in ("fled", "surrendered"):
            shake_sides(scene, self.who)
        if scene.round and not self.away:
            for who in self.who:
                if scene[who].initiative is None:
                    scene.change(who, joined=scene.round)
            roll_missing(scene, self.who)
            place_newcomers(scene, self.who)
        return f"{scene.names(self.who)} {_GOING[self.away]}"


def _fact(key: str, text: str, who: Combatant) -> str:
    phrases = {
        "side": _SIDES[who.side],
        "turned": SIDING[who.friendly],
        "color": f"tagged {who.color}" if who.color else "no color tag",
        "alias": f"shown as {who.alias}" if who.alias else "no alias",
    }
    if phrase := phrases.get(field_named(key)):
        return phrase
    if FIELDS[field_named(key)].kind != "switch":
        return f"{key} {text or 'not stated'}"
    if switch(key, text):
        return key
    return "revealed" if key == "concealed" else f"{key} off"


def xp_for(who: Combatant) -> int:
    defeated = not who.up or who.away in ("fled", "surrendered")
    return (who.creature.xp or 0) if defeated and not who.in_party else 0


def remove(scene: Scene, ids: tuple[int, ...]) -> None:
    """An effect whose anchor leaves ends when that place in the order comes up."""
    gone = set(ids)
    for who in ids:
        distract(scene, who)
    heirs: dict[int | None, int | None] = {}  # who comes next after each that leaves; None after the last
    heir = None
    if any(scene[who].concealed or scene[who].alias for who in ids):
        decide_old_effects(scene)
    for other in reversed(scene.order()):
        if other.id in gone:
            heirs[other.id] = heir
            del scene.combatants[other.id]
        else:
            heir = other.id

    def inherited(effect: Effect) -> Effect:
        ends = effect.ends
        if not ends or ends.anchor not in heirs:
            return effect
        heir = heirs[ends.anchor]
        moved = Ending(ends.round + 1) if heir is None else Ending(ends.round, heir)
        return replace(effect, ends=moved)

    for other in [c for c in scene.combatants.values() if c.effects or c.exposed_by]:
        effects = tuple(map(inherited, other.effects))
        exposed_by = tuple(filter(None, (heirs.get(by, by) for by in other.exposed_by)))
        if (effects, exposed_by) != (other.effects, other.exposed_by):
            scene.change(other.id, effects=effects, exposed_by=exposed_by)
