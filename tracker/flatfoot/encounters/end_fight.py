"""Ending a fight, with its summary."""

from msgspec import Struct
from msgspec.structs import astuple, replace

from flatfoot.encounters.experience import award_experience, shares_of_xp
from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import end_effects
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.effects.grapples import end_with_sources
from flatfoot.fight.effects.limited_uses import LEGENDARY, REACTION, REFILL_OWED, key_of, recharging, regain
from flatfoot.fight.effects.revealing import decide_old_effects, labels_in_use
from flatfoot.fight.remove_combatants import xp_for
from flatfoot.fight.rolls import NoDice
from flatfoot.fight.roster.take_out import take_out
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.passing_time import pass_time
from flatfoot.fight.turns.waited_rounds import goes_on_while_waiting
from flatfoot.library.shelves import PLAYED
from flatfoot.rules.clock import rounds_of
from flatfoot.rules.combatant import Combatant, Tally
from flatfoot.rules.effect import Effect, Ending
from flatfoot.rules.features.common_rules import is_damage_each_turn
from flatfoot.rules.features.outcomes import EndEffects

ENDED = "end of the fight"  # the title of that step
# What a combatant has only for the length of one fight.
FIGHT_ONLY_FIELDS = (
    "engaged",
    *("initiative", "rank", "joined", "begun", "acted", "ticked", "surprised", "delaying", "fell"),
    *("used_action", "turn_spent", "extra_turns", "was_defeated"),
    *("took", "tallied", "armor_state", "exposed_by", "pending", "pending_crit", "tally", "turned", "won_over"),
)


class FightSummary(Struct, frozen=True):
    rounds: int
    tallies: tuple[tuple[str, Tally], ...]  # each of the party, then the enemies together
    xp: int
    each: int | None  # with several characters to share it
    dying: tuple[Combatant, ...] = ()  # of the party
    retainers_each: int | None = None  # where one takes a smaller share
    dead: tuple[Combatant, ...] = ()  # of the party


class EndFight(Command, frozen=True):
    def apply(self, draft: FightDraft) -> str:
        settle_pending_damage(draft)
        _summarize(draft)
        if draft.fight.encounter and (draft.round or any(who.defeated for who in draft.order() if not who.in_party)):
            draft.stored[PLAYED.kind, draft.fight.encounter] = True
        _stop_ongoing_damage(draft)
        clear_field(draft, keeps_summons=True)
        pass_time(draft, rounds_of(1, "minute", draft.rules.game))
        return ENDED


def _stop_ongoing_damage(draft: FightDraft) -> None:
    """Take the damage each turn off the party. An effect that does something else too keeps that."""
    for who in [who for who in draft.order() if who.in_party]:
        for effect in (effect for effect in who.effects if any(map(is_damage_each_turn, effect.rules))):
            if _runs_its_course(effect, draft.fight):
                continue
            draft.log(events.OngoingDamageStopped(who.id, effect.title))
            rest = replace(effect, rules=tuple(rule for rule in effect.rules if not is_damage_each_turn(rule)))
            others = tuple(other for other in draft[who.id].effects if other != effect)
            draft.change(who.id, effects=(*others, rest) if _does_more(rest) else others)


def _runs_its_course(effect: Effect, fight: Fight) -> bool:
    """Return whether an effect outlasts the minute after the fight, and the clock plays its damage."""
    minute = rounds_of(1, "minute", fight.rules.game)
    return goes_on_while_waiting(effect, fight) and (rounds_left(effect, fight) or 0) > minute


def _does_more(effect: Effect) -> bool:
    """Return whether an effect does more than end."""
    only_ends = all(isinstance(outcome, EndEffects) for rule in effect.rules for outcome in rule.then)
    return not only_ends or replace(effect, rules=()).has_rules


def _count_from_round_zero(draft: FightDraft) -> None:
    """End what would not outlast the minute after a fight, and free the longer durations from the order of turns."""
    fight, minute = draft.fight, rounds_of(1, "minute", draft.rules.game)
    end_effects(draft, lambda effect: effect.ends is not None and (rounds_left(effect, fight) or 0) <= minute)
    for who in [who for who in draft.combatants.values() if who.effects]:
        lefts = ((effect, rounds_left(effect, fight)) for effect in who.effects)
        effects = (replace(e, ends=None if left is None else Ending(1 + left), first_save=0) for e, left in lefts)
        draft.change(who.id, effects=tuple(effects))


def is_won(fight: Fight) -> bool:
    """Return whether there were enemies, none of them stands, and no wave is to come."""
    everyone = fight.combatants.values()
    if fight.waves or any(who.standing and not who.friendly for who in everyone):
        return False
    return bool(fight.round and (fight.earned or not all(who.friendly for who in everyone)))


def _stays(who: Combatant, draft: FightDraft) -> bool:
    """Return whether it is the party's summoned creature, and its spell has time left or has no end."""
    owner = draft.combatants.get(who.summons.owner) if who.summons else None
    if not (who.summons and owner and owner.in_party and who.friendly and who.standing):
        return False
    return who.summons.stays or any(e.ends and e.cause == who.summons.spell != "" for e in owner.effects)


def clear_field(draft: FightDraft, *, keeps_summons: bool = False) -> None:
    """Put the fight back to round 0 with no enemies. The party keeps its wounds and wear."""
    draft.closes_fight = True
    decide_old_effects(draft)
    _count_from_round_zero(draft)
    others = (who for who in draft.combatants.values() if not who.in_party)
    take_out(draft, tuple(who.id for who in others if not (keeps_summons and _stays(who, draft))))
    end_with_sources(draft)
    fresh = Combatant(0)
    numbers: dict[str, int] = {}
    for who in draft.order():
        if who.turned and who.state != "dead":
            draft.log(events.ChangedSides(who.id, friendly=True, again=True))
        away = who.away if who.away == "absent" else ""
        draft.change(who.id, away=away, **{name: getattr(fresh, name) for name in FIGHT_ONLY_FIELDS})
        regain(draft, who.id, {LEGENDARY, REFILL_OWED, REACTION, *map(key_of, recharging(who))})
        if who.number:
            numbers[who.creature.name] = max(who.number, numbers.get(who.creature.name, 0))
    draft.lapse(lambda question: question.kind not in ("death", "concentration", "rider"))
    fight = draft.fight
    letters = {name: n for name, n in fight.letters.items() if any(c.creature.name == name for c in draft.order())}
    questions = tuple(question for question in fight.questions if question.who in draft.combatants)
    draft.fight = Fight(
        draft.combatants, fight.rules, next_id=fight.next_id, numbers=numbers, letters=letters, questions=questions
    )
    draft.set(clock=fight.time)
    for kind, seen in fight.public_numbers.items():
        if staying := {who: n for who, n in seen.items() if who in draft.combatants}:
            draft.set(public_numbers=draft.fight.public_numbers | {kind: staying})
    in_use = labels_in_use(draft.fight)
    draft.set(secret_labels={label: secrecy for label, secrecy in fight.secret_labels.items() if label in in_use})
    draft.set(veils={label: veil for label, veil in fight.veils.items() if label in in_use})


def summary_of(fight: Fight) -> FightSummary:
    """Return the fight's figures, counting damage that still waits for the end of the turn."""
    draft = FightDraft(fight, NoDice())
    settle_pending_damage(draft)
    party = [who for who in draft.order() if who.in_party and who.away != "absent"]
    enemies = [who for who in draft.order() if who.side == "enemy"]
    tallies = [(who.name, who.tally) for who in party]
    if enemies:
        columns = zip(*(astuple(who.tally) for who in enemies), strict=True)
        tallies.append(("The enemies", Tally(*map(sum, columns))))
    xp = draft.fight.earned + sum(xp_for(who, draft.rules) for who in draft.order())
    shares = shares_of_xp(draft.fight).values()
    total, least = sum(shares), min(shares, default=1)
    return FightSummary(
        fight.round,
        tuple(tallies),
        xp,
        each=int(xp * max(shares) / total) if len(shares) > 1 else None,
        retainers_each=int(xp * least / total) if least < max(shares, default=1) else None,
        dying=tuple(who for who in party if who.state == "dying"),
        dead=tuple(who for who in party if who.state == "dead"),
    )


def _summarize(draft: FightDraft) -> None:
    summary = summary_of(draft.fight)
    draft.log(events.FightEnded(draft.round))
    ids = {who.name: who.id for who in draft.combatants.values() if who.in_party}
    for name, tally in summary.tallies:
        who = ids.get(name)
        draft.log(events.Tallied(who, *astuple(tally)))
    if summary.xp:
        draft.log(events.XpEarned(summary.xp, summary.each, summary.retainers_each))
        award_experience(draft, summary.xp)
    for dying in summary.dying:
        draft.log(events.StillDying(dying.id, dying.successes, dying.failures))
