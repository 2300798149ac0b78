"""Joining the fight: from the bestiary, typed in, duplicated, or as a wave."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.facts.set_facts import Facts, checked_name, with_facts
from flatfoot.fight.features.interpreter import play
from flatfoot.fight.initiative.rolling import place_newcomers, roll_missing
from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.roster.copy_numbers import letter_copies, number_copies
from flatfoot.fight.roster.roll_hit_points import dice_in, roll_hit_points
from flatfoot.fight.roster.take_out import take_out
from flatfoot.fight.state import MAX_COMBATANTS, Squad, Wave, check_room
from flatfoot.rules.classes.sheet import with_own_features
from flatfoot.rules.combatant import Combatant, Side, unnumbered
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.refusal import Refusal, quoted, within


class AddCreatures(Command, frozen=True):
    squad: Squad
    roll_initiative: bool = False  # at once, even before the start

    def apply(self, draft: FightDraft) -> str:
        ids = add_squad(draft, self.squad)
        if self.roll_initiative:
            roll_missing(draft, ids)
        return f"adding {draft.names(ids)}"


class NewCombatant(Command, frozen=True):
    name: str
    facts: Facts = ()

    def apply(self, draft: FightDraft) -> str:
        who = with_facts(Combatant(0, Creature(checked_name(self.name))), self.facts, draft.rules)
        check_name_is_free(draft, who, copy=True)
        return f"adding {draft.names(add_combatants(draft, [who], dice_in(self.facts)))}"


class Duplicate(Command, frozen=True):
    """Adds a fresh copy of each combatant, with none of its wounds."""

    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        title = f"duplicating {draft.names(self.who)}"
        models = sorted((draft[who] for who in self.who), key=lambda model: model.creature.name)
        for squad, alike in groupby(map(_copy_of, models)):
            add_squad(draft, replace(squad, count=len(list(alike))))
        return title


class CallWave(Command, frozen=True):
    wave: Wave

    def apply(self, draft: FightDraft) -> str:
        bring_in_wave(draft, self.wave)
        return f"calling {self.wave.label}"


def _copy_of(model: Combatant) -> Squad:
    """Return a squad of one, which the players know as they know its model."""
    side: Side = "ally" if model.friendly else "enemy"
    return Squad(model.creature, 1, side, model.concealed, unnumbered(model.alias or model.nickname))


def bring_in_wave(draft: FightDraft, wave: Wave) -> None:
    waves = list(draft.fight.waves)
    if wave not in waves:
        raise Refusal(f"The wave {quoted(wave.label)} has arrived already.")
    waves.remove(wave)
    draft.set(waves=tuple(waves))
    draft.log(events.WaveArrived(wave.label))
    if wave.sent_back:
        ids = _bring_back(draft, wave.sent_back)
    else:
        ids = tuple(who for squad in wave.squads for who in add_squad(draft, squad))
    draft.arrivals.append((wave.label, ids))


def send_back(draft: FightDraft, label: str, ids: tuple[int, ...], round_number: int) -> None:
    """Make a wave that has arrived wait for that round again. Its members keep their numbers and wounds."""
    ids = tuple(who for who in ids if who in draft.combatants)
    if not ids:
        return
    for who in ids:
        end_concentration(draft, who)
    members = tuple(draft[who] for who in ids)
    squads = tuple(replace(squad, count=len(list(alike))) for squad, alike in groupby(map(_copy_of, members)))
    take_out(draft, ids)
    draft.set(waves=(*draft.fight.waves, Wave(label, squads, round_number, members)))
    draft.log(events.WaveSentBack(label, round_number))


def _bring_back(draft: FightDraft, members: tuple[Combatant, ...]) -> tuple[int, ...]:
    """Bring in a wave that was sent back, without the effects whose concentration has ended meanwhile."""
    check_room(len(draft.combatants) + len(members))
    holders = {None, *(who.id for who in draft.combatants.values() if who.concentration)}
    kind = initiative_of(draft.rules)
    for who in members:
        effects = tuple(effect for effect in who.effects if effect.holder in holders)
        initiative = None if kind.rolls_each_round or kind.shares_rolls else who.initiative
        draft.put(replace(who, joined=draft.round, acted=0, extra_turns=(0, 0), initiative=initiative, effects=effects))
    ids = tuple(who.id for who in members)
    draft.log(events.Joined(ids, party=False))
    roll_missing(draft, ids)
    place_newcomers(draft, ids)
    return ids


def add_squad(draft: FightDraft, squad: Squad) -> tuple[int, ...]:
    within("The number of copies", squad.count, 1, MAX_COMBATANTS)
    copy = Combatant(0, squad.creature, squad.side, concealed=squad.concealed, alias=squad.alias)
    if not squad.rolled or not squad.creature.hit_dice:
        return add_combatants(draft, [copy] * squad.count)
    dice = parse_dice(squad.creature.hit_dice)
    rolls = [draft.dice.roll(RollRequest("hit points", None, f"{dice} hit points", dice)) for _ in range(squad.count)]
    return add_combatants(
        draft, [replace(copy, creature=replace(copy.creature, hp=max(1, r.value(dice)))) for r in rolls]
    )


def add_combatants(draft: FightDraft, copies: Sequence[Combatant], hit_points: Dice | None = None) -> tuple[int, ...]:
    """Add copies of one creature, rolling these hit points for each. After the start they roll initiative at once."""
    first = copies[0]
    check_room(len(draft.combatants) + len(copies))
    if first.character and len(copies) > 1:
        raise Refusal("A character exists only once.")
    if first.character:
        check_name_is_free(draft, first)
    ids = draft.new_ids(len(copies))
    for who, copy in zip(ids, copies, strict=True):
        draft.put(with_own_features(replace(copy, id=who, joined=draft.round), draft.rules))
    name_copies(draft, ids)
    draft.log(events.Joined(ids, party=first.character and not draft.round))
    if hit_points:
        for who in ids:
            roll_hit_points(draft, who, hit_points)
    if draft.round:
        roll_missing(draft, ids)
        place_newcomers(draft, ids)
    for who in ids:
        play(draft, Moment("join", draft[who]))
    return ids


def name_copies(draft: FightDraft, ids: Sequence[int]) -> None:
    first = draft[ids[0]]
    if first.character:
        return
    if first.concealed:
        letter_copies(draft, ids)
    else:
        number_copies(draft, ids)


def check_name_is_free(draft: FightDraft, who: Combatant, *, copy: bool = False) -> None:
    """Refuse a name that is taken. Only a new copy may share one, since it gets a number."""
    for other in draft.combatants.values():
        copies = copy and other.creature.name == who.name and not (who.character or other.character or other.nickname)
        if other.id != who.id and other.name.casefold() == who.name.casefold() and not copies:
            raise Refusal(f"There is already someone called {quoted(other.name)}.")
