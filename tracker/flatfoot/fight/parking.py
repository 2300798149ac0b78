"""Setting a fight aside, and putting it back around the characters as they now are."""

from msgspec.structs import replace

from flatfoot.fight.arrival import name_copies
from flatfoot.fight.effects import set_effects
from flatfoot.fight.encounter import Parked
from flatfoot.fight.ending import FLEETING, clear_field
from flatfoot.fight.initiative import place_newcomers, roll_missing
from flatfoot.fight.landing import settle
from flatfoot.fight.library import PARKED, Library
from flatfoot.fight.public_names import numbers_on_resuming
from flatfoot.fight.revealing import decide_old_effects
from flatfoot.fight.roster import Remove
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.state import Fight, check_room
from flatfoot.fight.table import under_new_rules
from flatfoot.rules.effect import Secrecy
from flatfoot.rules.refusal import Refusal


class Park(Command, frozen=True):
    slot: str  # from `free_slot`

    def apply(self, scene: Scene) -> str:
        if not can_park(scene.fight):
            raise Refusal("There is no fight to park.")
        settle(scene)
        decide_old_effects(scene)
        stood = replace(scene.fight, combatants={who.id: who for who in scene.order()}, last_hit=None)
        said = len(scene.events)
        clear_field(scene)
        scene.set(questions=())
        del scene.events[said:]
        party = [(stood.combatants[who.id], who) for who in scene.order()]
        taken = {now.id: tuple(e for e in then.effects if e not in now.effects) for then, now in party}
        lapsed = tuple(now.id for then, now in party if then.concentration and not now.concentration)
        parked = Parked(stood, {who: effects for who, effects in taken.items() if effects}, lapsed)
        scene.stored[PARKED.kind, self.slot] = parked
        scene.say("about", who=parked.title, what="parked, to be resumed from the Fight menu or Prep")
        return f"parking {parked.title}"


class Resume(Command, frozen=True):
    """The open fight, if there is one, is parked in `slot` first."""

    key: str
    parked: Parked
    slot: str

    def apply(self, scene: Scene) -> str:
        if can_park(scene.fight):
            Park(self.slot).apply(scene)
        stood, now, here = self.parked.fight, scene.fight, set(scene.combatants)
        check_room(len(here | stood.combatants.keys()))
        scene.stored[PARKED.kind, self.key] = None
        scene.say("about", who=self.parked.title, what=f"resumed in round {stood.round}" if stood.round else "resumed")
        scene.fight = replace(
            stood,
            combatants=scene.combatants,
            rules=now.rules,
            next_id=max(now.next_id, stood.next_id),
            numbers=_highest(now.numbers, stood.numbers),
            letters=_highest(now.letters, stood.letters),
            public_numbers=numbers_on_resuming(now, stood),
            secret_labels=_secret_labels(now.secret_labels, stood.secret_labels),
            veils=now.veils | stood.veils,
            questions=(*stood.questions, *(q for q in now.questions if q not in stood.questions)),
        )
        self._put_back(scene)
        self._restore_effects(scene, here)
        decide_old_effects(scene)
        if gone := tuple(who.id for who in stood.combatants.values() if who.in_party and who.id not in here):
            Remove(gone).apply(scene)
        _tell_apart(scene)
        _seat_newcomers(scene, stood)
        return f"resuming {self.parked.title}"

    def _put_back(self, scene: Scene) -> None:
        stood = self.parked.fight
        for then in stood.combatants.values():
            if now := scene.combatants.get(then.id):
                away = now.away if "absent" in (now.away, then.away) else then.away
                back = scene.change(now.id, away=away, **{name: getattr(then, name) for name in FLEETING})
                if back.side != then.side:
                    scene.change(now.id, turned=False, won_over=False)
            else:
                scene.put(under_new_rules(then, stood.rules, scene.rules))

    def _restore_effects(self, scene: Scene, here: set[int]) -> None:
        """What depended on a concentration that has since ended, or turned to something else, stays away."""
        then = self.parked.fight.combatants
        for who in (scene[who] for who in self.parked.lapsed):
            if who.up and not who.concentration:
                old = then[who.id]
                scene.change(who.id, concentration=old.concentration, concentration_secrecy=old.concentration_secrecy)
        broken = {who.id for who in then.values() if who.concentration != scene[who.id].concentration}
        for who in (scene[who] for who in then):
            kept, back = (who.effects, self.parked.effects.get(who.id, ())) if who.id in here else ((), who.effects)
            borne = [effect.plain for effect in kept]
            back = tuple(effect for effect in back if effect.holder not in broken and effect.plain not in borne)
            if (*kept, *back) != who.effects:
                set_effects(scene, who.id, (*kept, *back))


def can_park(fight: Fight) -> bool:
    return bool(fight.round or fight.waves) or any(not who.friendly for who in fight.combatants.values())


def parked_fights(library: Library) -> list[tuple[str, Parked]]:
    """The latest first."""
    return sorted(library.all(PARKED).items(), key=lambda item: -int(item[0]))


def free_slot(library: Library) -> str:
    return str(max(map(int, library.all(PARKED)), default=0) + 1)


def resuming(key: str, library: Library) -> Resume:
    return Resume(key, library.all(PARKED)[key], free_slot(library))


def _highest(ours: dict[str, int], theirs: dict[str, int]) -> dict[str, int]:
    return {name: max(ours.get(name, 0), theirs.get(name, 0)) for name in {**ours, **theirs}}


def _secret_labels(ours: dict[str, Secrecy], theirs: dict[str, Secrecy]) -> dict[str, Secrecy]:
    return {label: ours.get(label, Secrecy()) | theirs.get(label, Secrecy()) for label in {**ours, **theirs}}


def _tell_apart(scene: Scene) -> None:
    """An ally may have taken a parked enemy's name. The enemy keeps it, as its miniature is still marked."""
    taken = {who.name for who in scene.order() if not who.in_party}
    for who in scene.order():
        if who.side == "ally" and not who.nickname and who.name in taken:
            name_copies(scene, [scene.change(who.id, number=0).id])


def _seat_newcomers(scene: Scene, stood: Fight) -> None:
    """Whoever has joined the party since, or is back at the table, comes in as a latecomer."""
    if scene.round:
        seated = {who.id for who in stood.combatants.values() if who.initiative is not None}
        late = tuple(who.id for who in scene.order() if who.id not in seated and not who.away)
        for newcomer in late:
            scene.change(newcomer, joined=scene.round)
        roll_missing(scene, late)
        place_newcomers(scene, late)
