"""Setting a fight aside, and putting it back around the characters as they now are."""

from msgspec.structs import replace

from flatfoot.encounters.end_fight import FIGHT_ONLY_FIELDS, clear_field
from flatfoot.fight import events
from flatfoot.fight.change_rules import under_new_rules, wave_under_new_rules
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import end_effects
from flatfoot.fight.effects.durations import Duration, rounds_left
from flatfoot.fight.effects.remove_effects import set_effects
from flatfoot.fight.effects.revealing import decide_old_effects
from flatfoot.fight.initiative.rolling import place_newcomers, roll_missing
from flatfoot.fight.public_names import numbers_on_resuming
from flatfoot.fight.remove_combatants import Remove
from flatfoot.fight.roster.add_combatants import name_copies
from flatfoot.fight.state import Fight, check_room
from flatfoot.fight.turns.passing_time import aged
from flatfoot.library.encounter import Parked
from flatfoot.library.shelves import PARKED, Library
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect, Secrecy
from flatfoot.rules.refusal import Refusal


class Park(Command, frozen=True):
    slot: str  # from `free_slot`

    def apply(self, draft: FightDraft) -> str:
        if not can_park(draft.fight):
            raise Refusal("There is no fight to park.")
        settle_pending_damage(draft)
        decide_old_effects(draft)
        parked_fight = replace(draft.fight, combatants={who.id: who for who in draft.order()})
        said = len(draft.events)
        clear_field(draft)
        draft.set(questions=())
        del draft.events[said:]
        party = [(parked_fight.combatants[who.id], who) for who in draft.order()]
        taken = {now.id: _taken_off(then, now) for then, now in party}
        lapsed = tuple(now.id for then, now in party if then.concentration and not now.concentration)
        parked = Parked(parked_fight, {who: effects for who, effects in taken.items() if effects}, lapsed)
        draft.stored[PARKED.kind, self.slot] = parked
        draft.log(events.FightParked(parked.title))
        return f"parking {parked.title}"


class Resume(Command, frozen=True):
    """Puts a parked fight back. The open fight, if there is one, is parked in `slot` first."""

    key: str
    parked: Parked
    slot: str

    def apply(self, draft: FightDraft) -> str:
        if can_park(draft.fight):
            Park(self.slot).apply(draft)
        parked_fight, now, here = self.parked.fight, draft.fight, set(draft.combatants)
        check_room(len(here | parked_fight.combatants.keys()))
        draft.stored[PARKED.kind, self.key] = None
        draft.closes_fight = True
        waited = max(0, now.time - parked_fight.time)
        draft.log(events.FightResumed(self.parked.title, parked_fight.round))
        draft.fight = replace(
            parked_fight,
            combatants=draft.combatants,
            rules=now.rules,
            clock=parked_fight.clock + waited,
            waves=tuple(wave_under_new_rules(wave, parked_fight.rules, now.rules) for wave in parked_fight.waves),
            next_id=max(now.next_id, parked_fight.next_id),
            numbers=_highest(now.numbers, parked_fight.numbers),
            letters=_highest(now.letters, parked_fight.letters),
            public_numbers=numbers_on_resuming(now, parked_fight),
            secret_labels=_secret_labels(now.secret_labels, parked_fight.secret_labels),
            veils=now.veils | parked_fight.veils,
            questions=(*parked_fight.questions, *(q for q in now.questions if q not in parked_fight.questions)),
        )
        self._put_back(draft)
        _retime_effects(draft, here)
        self._restore_effects(draft, here, rounds_in(waited, now.rules.game))
        decide_old_effects(draft)
        if gone := tuple(who.id for who in parked_fight.combatants.values() if who.in_party and who.id not in here):
            Remove(gone).apply(draft)
        _renumber_allies(draft)
        _place_latecomers(draft, parked_fight)
        return f"resuming {self.parked.title}"

    def _put_back(self, draft: FightDraft) -> None:
        parked_fight = self.parked.fight
        for then in parked_fight.combatants.values():
            if now := draft.combatants.get(then.id):
                away = now.away if "absent" in (now.away, then.away) else then.away
                back = draft.change(now.id, away=away, **{name: getattr(then, name) for name in FIGHT_ONLY_FIELDS})
                if back.side != then.side:
                    draft.change(now.id, turned=False, won_over=False)
            else:
                draft.put(under_new_rules(then, parked_fight.rules, draft.rules))

    def _restore_effects(self, draft: FightDraft, here: set[int], waited: int) -> None:
        """Restore the parked effects, `waited` rounds older, except those whose time or concentration is over."""
        then = self.parked.fight.combatants
        for who in (draft[who] for who in self.parked.lapsed):
            if who.up and not who.concentration:
                old = then[who.id]
                draft.change(who.id, concentration=old.concentration, concentration_secrecy=old.concentration_secrecy)
        broken = {who.id for who in then.values() if who.concentration != draft[who.id].concentration}
        for who in (draft[who] for who in then):
            kept, back = (who.effects, self.parked.effects.get(who.id, ())) if who.id in here else ((), who.effects)
            active_effects = [effect.plain for effect in kept]
            back = tuple(
                aged(effect, waited)
                for effect in back
                if effect.holder not in broken and effect.plain not in active_effects
            )
            if (*kept, *back) != who.effects:
                set_effects(draft, who.id, (*kept, *back))
        if waited:
            end_effects(draft, lambda effect: rounds_left(effect, draft.fight) == 0)


def _taken_off(then: Combatant, now: Combatant) -> tuple[Effect, ...]:
    """Return the effects that wait with a parked fight. Those of over a minute go on with the party."""

    def untimed(effect: Effect) -> Effect:
        return replace(effect, ends=None, first_save=0)

    staying = list(map(untimed, now.effects))
    return tuple(effect for effect in then.effects if untimed(effect) not in staying)


def can_park(fight: Fight) -> bool:
    return bool(fight.round or fight.waves) or any(not who.friendly for who in fight.combatants.values())


def parked_fights(library: Library) -> list[tuple[str, Parked]]:
    """Return the parked fights with their keys, the latest first."""
    return sorted(library.all(PARKED).items(), key=lambda item: -int(item[0]))


def free_slot(library: Library) -> str:
    return str(max(map(int, library.all(PARKED)), default=0) + 1)


def resuming(key: str, library: Library) -> Resume:
    return Resume(key, library.all(PARKED)[key], free_slot(library))


def _highest(ours: dict[str, int], theirs: dict[str, int]) -> dict[str, int]:
    return {name: max(ours.get(name, 0), theirs.get(name, 0)) for name in {**ours, **theirs}}


def _secret_labels(ours: dict[str, Secrecy], theirs: dict[str, Secrecy]) -> dict[str, Secrecy]:
    return {label: ours.get(label, Secrecy()) | theirs.get(label, Secrecy()) for label in {**ours, **theirs}}


def _retime_effects(draft: FightDraft, bearers: set[int]) -> None:
    """Count the durations that began while the fight was parked, at round 0, from the resumed turn."""
    if not draft.round:
        return

    def retimed(effect: Effect, bearer: int) -> Effect:
        ends = effect.ends
        if not ends:
            return effect
        left = Duration(ends.round - 1) if ends.anchor is None else Duration(0, ends.edge, ends.anchor)
        return replace(effect, ends=left.ending(draft.fight, bearer) or ends)

    for who in [draft[who] for who in bearers if draft[who].effects]:
        draft.change(who.id, effects=tuple(retimed(effect, who.id) for effect in who.effects))


def _renumber_allies(draft: FightDraft) -> None:
    """Renumber an ally that has taken a parked enemy's name. The enemy keeps it, as its miniature is marked."""
    taken = {who.name for who in draft.order() if not who.in_party}
    for who in draft.order():
        if who.side == "ally" and not who.nickname and who.name in taken:
            name_copies(draft, [draft.change(who.id, number=0).id])


def _place_latecomers(draft: FightDraft, parked_fight: Fight) -> None:
    """Roll initiative for whoever has joined the party, or come back to the table, since the fight was parked."""
    if draft.round:
        placed = {who.id for who in parked_fight.combatants.values() if who.initiative is not None}
        late = tuple(who.id for who in draft.order() if who.id not in placed and not who.away)
        for newcomer in late:
            draft.change(newcomer, joined=draft.round)
        roll_missing(draft, late)
        place_newcomers(draft, late)
