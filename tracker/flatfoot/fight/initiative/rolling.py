"""Rolling and setting initiative, surprise, and the GM's own order among ties."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command, Swap, swapped
from flatfoot.fight.d20_rolls import check_request, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import D20Roll, DiceSum
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.combat.save_modifiers import initiative_roll
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import die
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.refusal import Refusal

SIDES = {True: "The characters", False: "The enemies"}


class SetInitiative(Command, frozen=True):
    """Sets initiatives. Whoever shares a roll, as a side or a group, shares the number."""

    numbers: tuple[tuple[int, int | None], ...]

    def apply(self, draft: FightDraft) -> str:
        named = {who for who, _ in self.numbers}
        moved = set()
        with logging_ties(draft):
            for who, number in self.numbers:
                if number is not None:
                    request = RollRequest("typed initiative", draft[who], f"{draft[who].name}: initiative", None)
                    number = draft.dice.stated(request, number)
                sharing = [c for c in _sharing(draft, draft[who]) if c.id == who or c.id not in named]
                for other in sharing:
                    draft.change(other.id, initiative=number, rank=0)
                    moved.add(other.id)
                ids = tuple(other.id for other in sharing)
                draft.log(events.InitiativeSet(ids, number, side=_side_of(draft, draft[who])))
        place_newcomers(draft, moved)
        return f"initiative of {draft.names(tuple(who for who, _ in self.numbers))}"

    def with_targets(self, swap: Swap) -> Self:
        swapped(tuple(who for who, _ in self.numbers), swap)
        return replace(self, numbers=tuple((new, n) for who, n in self.numbers if (new := swap(who)) is not None))


class RollInitiative(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        if not self.who:
            raise Refusal("Everyone has an initiative already.")
        for who in self.who:
            draft.change(who, initiative=None, rank=0)
        roll_missing(draft, self.who)
        place_newcomers(draft, self.who)
        return "rolling initiative"


class Surprise(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        for who in self.who:
            draft.change(who, surprised=max(draft.round, 1))
        draft.log(events.Surprised(self.who))
        return f"surprise of {draft.names(self.who)}"


class MoveInOrder(Command, frozen=True):
    """Puts a combatant just before or after another, at that one's initiative."""

    who: int
    beside: int
    after: bool = False

    def apply(self, draft: FightDraft) -> str:
        who, other = draft[self.who], draft[self.beside]
        if other.initiative is None or who is other:
            raise Refusal(f"{who.name} can only move beside someone else who has an initiative.")
        if initiative_of(draft.rules).by_side and who.friendly != other.friendly:
            raise Refusal("Under side initiative a combatant stays with its side.")
        move(draft, who.id, other.id, after=self.after)
        place_newcomers(draft, (who.id,))
        draft.log(events.MovedInOrder(who.id, other.id, self.after))
        return f"moving {who.name}"


def move(draft: FightDraft, who: int, beside: int, *, after: bool) -> None:
    number = draft[beside].initiative
    tied = [c.id for c in draft.order() if c.initiative == number and c.id != who]
    place = tied.index(beside)
    tied.insert(place + 1 if after else place, who)
    for rank, other in enumerate(tied, -len(tied)):
        draft.change(other, initiative=number, rank=rank)


@contextmanager
def logging_ties(draft: FightDraft) -> Iterator[None]:
    """Log a tie between the sides, if the block makes one."""
    before = _tied(draft)
    yield
    if not before:
        log_if_tied(draft)


def log_if_tied(draft: FightDraft) -> None:
    if _tied(draft):
        draft.log(events.SidesTied())


def _tied(draft: FightDraft) -> bool:
    return initiative_of(draft.rules).by_side and bool(draft.order()) and draft.fight.tied


def roll_missing(draft: FightDraft, ids: tuple[int, ...]) -> None:
    """Roll for those who have no initiative: in order of adding, or by side with the characters first."""
    rollers = sorted(ids)
    if initiative_of(draft.rules).by_side:
        rollers.sort(key=lambda who: (not draft[who].friendly, not draft[who].character))
    followers = {who: owner for who in rollers if (owner := _followed_by(draft, draft[who]))}
    with logging_ties(draft):
        _roll_each(draft, [who for who in rollers if who not in followers])
    for who, owner in followers.items():
        draft.change(who, initiative=draft[owner].initiative, rank=rank_after(draft, draft[owner]))
    _roll_each(draft, list(followers))  # whose owner has no place in the order


def _followed_by(draft: FightDraft, who: Combatant) -> int | None:
    """Return the owner after whom a summoned creature that has no initiative takes its place."""
    if who.initiative is not None or initiative_of(draft.rules).by_side or not (who.summons and who.summons.follows):
        return None
    return who.summons.owner if who.summons.owner in draft.combatants else None


def rank_after(draft: FightDraft, owner: Combatant) -> int:
    """Fix the order of those on the owner's count, with a gap after each. Return the rank in the owner's gap."""
    tied = [who.id for who in draft.order() if who.initiative == owner.initiative]
    if owner.initiative is None:
        return 0
    for place, who in enumerate(tied, -len(tied)):
        draft.change(who, rank=2 * place)
    return draft[owner.id].rank + 1


def _roll_each(draft: FightDraft, rollers: list[int]) -> None:
    for who in rollers:
        roller = draft[who]
        if roller.initiative is not None or roller.away == "absent":
            continue
        sharing = _sharing(draft, roller)
        number = next((c.initiative for c in sharing if c.initiative is not None), None)
        if number is None:
            number = _roll(draft, roller, sharing)
        for other in sharing:
            if other.initiative is None:
                draft.change(other.id, initiative=number)


def reroll_initiative(draft: FightDraft) -> None:
    """Roll for a new round. A side rolls as a whole; otherwise the dead and those who are away keep their places."""
    by_side = initiative_of(draft.rules).by_side
    rollers = [who for who in draft.order() if by_side or (who.state != "dead" and not who.away)]
    for who in rollers:
        draft.change(who.id, initiative=None, rank=who.rank if by_side else 0)
    roll_missing(draft, tuple(who.id for who in rollers))


def place_newcomers(draft: FightDraft, ids: Iterable[int]) -> None:
    """Make those of these who joined in this round wait for the next, if their place has passed."""
    placed = set(ids)
    passed = draft.fight.turn is not None
    for who in draft.order():
        if who.id == draft.fight.turn:
            passed = False
        if who.id in placed and who.ticked < who.joined == draft.round:
            still_to_act = not passed and not draft.fight.acting(who)
            draft.change(who.id, acted=draft.round - 1 if still_to_act else draft.round)
            if who.creature.turns > 1:
                draft.change(who.id, extra_turns=(draft.round, who.creature.turns - 1 if passed else 0))


def _sharing(draft: FightDraft, who: Combatant) -> list[Combatant]:
    rules = draft.rules
    if who.summons and not initiative_of(rules).by_side:
        kind = who.summons, who.creature.name
        return [other for other in draft.combatants.values() if (other.summons, other.creature.name) == kind]
    if not initiative_of(rules).shares_rolls:
        return [who]
    key = initiative_of(rules).sharing_key(who)
    present = (other for other in draft.combatants.values() if other.away != "absent" or other.id == who.id)
    return [other for other in present if initiative_of(rules).sharing_key(other) == key]


def _side_of(draft: FightDraft, who: Combatant) -> bool | None:
    return who.friendly if initiative_of(draft.rules).by_side else None


def _roll(draft: FightDraft, who: Combatant, sharing: list[Combatant]) -> int:
    """Roll once for all who share the roll, and log it."""
    side = _side_of(draft, who)
    shown: D20Roll | DiceSum | None
    if side is None:
        check = initiative_roll(who, draft.rules, draft.fight.settings)
        result = roll_d20(draft.dice, check_request(who, "initiative", "initiative", check), check.bonus, None)
        total, shown = result.total or 0, result.roll
    else:
        request = RollRequest("initiative", who, f"{SIDES[side]}: d6 for initiative", die(6), ("shown",))
        roll = draft.dice.roll(request)
        total, shown = roll.value(die(6)), roll.for_log(die(6))
    draft.log(events.InitiativeSet(tuple(other.id for other in sharing), total, shown, side))
    return total
