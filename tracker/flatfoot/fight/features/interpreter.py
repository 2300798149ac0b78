"""Plays the rules that a moment sets off. Each word's handler is registered with `follow`, in outcome_handlers.py."""

from collections.abc import Iterable
from functools import singledispatch

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import Roll
from flatfoot.fight.state import Question
from flatfoot.rules.combat.save_modifiers import Share
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.features.outcomes import EndEffects, On
from flatfoot.rules.features.rule import GiveEffect, MakeSave, Outcome, Rule, walk, word_of
from flatfoot.rules.held_rules import HeldRule, forbidden_by, once_key
from flatfoot.rules.moments.modifiers import Modifiers, modifiers_at
from flatfoot.rules.moments.moment import Candidate, Moment, candidates, holds, is_related
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.resistance import is_immune
from flatfoot.rules.ruleset import RuleSet

MAX_DEPTH = 8  # rules that set each other off
MAX_RULES_IN_A_STEP = 5000
_CHOSEN_BY_CHIP = ("attack", "attacked", "hit", "miss")


class Playing(Struct, frozen=True):
    """A rule whose outcomes are following."""

    held: HeldRule
    me: int
    others: tuple[int, ...]
    moment: Moment
    holder: int | None = None  # whose concentration keeps up the effects that it gives
    save: Save | None = None  # that these outcomes follow from
    immunizes: int = 0  # seconds, once those effects end
    called: Roll | None = None  # what the table said of the first other's save
    only_if_saved: bool = False  # no other end of those effects immunizes
    share: Share = "full"  # of the damage, after the save that these outcomes follow from

    @property
    def name(self) -> str:
        return self.held.name

    def on(self, whom: On, draft: FightDraft) -> tuple[int, ...]:
        """Return those on whom an outcome falls, of those who are still in the fight."""
        source = self.held.effect.source if self.held.effect else self.me
        if whom == "held":
            origin = (self.held.effect.cause if self.held.effect else self.name, source)
            return tuple(
                c.id for c in draft.combatants.values() if any((e.cause, e.source) == origin for e in c.effects)
            )
        ids = {"me": (self.me,), "other": self.others, "source": (source or 0,)}[whom]
        return tuple(who for who in ids if who in draft.combatants)

    def living(self, whom: On, draft: FightDraft) -> tuple[int, ...]:
        return tuple(who for who in self.on(whom, draft) if draft[who].state != "dead")


@singledispatch
def follow(outcome: Outcome, draft: FightDraft, playing: Playing) -> None:
    """Apply one outcome."""
    raise Refusal(f"{playing.name} needs “{word_of(outcome)}”, which cannot be played here.")


def follow_all(outcomes: Iterable[Outcome], draft: FightDraft, playing: Playing) -> None:
    for outcome in outcomes:
        if playing.me in draft.combatants:
            follow(outcome, draft, playing)


def play(draft: FightDraft, moment: Moment) -> None:
    """Play each rule with changes that holds now, in order. Each sees what those before it have done."""
    for candidate in list(candidates(draft.fight, moment)):
        play_candidate(draft, candidate, moment)


def play_candidate(draft: FightDraft, candidate: Candidate, moment: Moment) -> bool:
    """Play or offer one rule if it holds. Return whether its outcomes followed."""
    held, me = candidate.held, draft.combatants.get(candidate.me.id)
    rule = held.rule
    if not me or not (rule.changes or rule.answers) or not (rule.modifiers or held.is_ready(me)):
        return False
    if rule.reaction and (moment.when == "struck" or not can_react(me, draft.rules)):
        return False  # a reaction to a hit is offered beside that attack
    is_offer = rule.reaction or (rule.optional and held.name not in moment.chosen)
    if is_offer and not rule.reaction and moment.when in _CHOSEN_BY_CHIP:
        return False
    if "source-side" in rule.test.by and _is_from_source_side(draft, held, moment):
        moment = replace(moment, means=moment.means | {"source-side"})
    others = _reached(draft, candidate, moment)
    if rule.needs_nearness or is_offer:
        _ask(draft, candidate, moment, others, is_offer=is_offer)
    elif others is not None:
        run(draft, Playing(held, me.id, others, moment, held.effect.holder if held.effect else None))
        return True
    return False


def _is_from_source_side(draft: FightDraft, held: HeldRule, moment: Moment) -> bool:
    """Return whether the moment's other is on the side of an effect's source. Damage from nobody known is anyone's."""
    source = draft.combatants.get(held.effect.source or 0) if held.effect else None
    if not moment.other:
        return moment.when == "damaged"
    return source is not None and moment.other.id != moment.who.id and moment.other.friendly == source.friendly


def can_react(who: Combatant, rules: RuleSet) -> bool:
    return who.up and not who.has("incapacitated", rules) and not forbidden_by(who, "reactions", rules)


def run(draft: FightDraft, playing: Playing) -> None:
    """Pay for a rule whose `if` has held, and follow its changes. One with modifiers was paid for with its roll."""
    draft.rules_played += 1
    if draft.rule_depth >= MAX_DEPTH or draft.rules_played > MAX_RULES_IN_A_STEP:
        if not any(isinstance(event, events.ChainStopped) for event in draft.events):
            draft.log(events.ChainStopped(playing.me, playing.name, draft.rule_depth))
        return
    rule = playing.held.rule
    if not rule.modifiers:
        pay(draft, playing.me, playing.held)
    earlier_source, draft.source = draft.source, playing.me
    draft.rule_depth += 1
    follow_all(rule.changes, draft, playing)
    draft.rule_depth -= 1
    draft.source = earlier_source


def pay(draft: FightDraft, who: int, held: HeldRule) -> None:
    """Spend what one use of a rule takes."""
    if who in draft.combatants and (supplies := held.supplies(draft[who])):
        spent = draft[who].spent
        draft.change(who, spent=spent | {key: spent.get(key, 0) + 1 for key, _ in supplies})
    if who in draft.combatants and held.rule.once == "effect":
        follow(EndEffects(), draft, Playing(held, who, (), Moment(held.rule.when, draft[who])))


def pay_for(draft: FightDraft, modifiers: Modifiers) -> None:
    """Spend the limited uses of the rules that a roll has had the benefit of."""
    for one in modifiers.found:
        pay(draft, one.me.id, one.held)


def renew_rules(draft: FightDraft, period: str, ids: Iterable[int]) -> None:
    """Make the rules that hold once in this period ready again."""
    prefix = once_key(period)
    for who in ids:
        spent = draft[who].spent
        if spent and any(key.startswith(prefix) for key in spent):
            draft.change(who, spent={key: count for key, count in spent.items() if not key.startswith(prefix)})


def reachable(draft: FightDraft, rule: Rule, me: int, moment: Moment, *, near: bool | None = None) -> tuple[int, ...]:
    """Return each combatant that a rule with `each` reaches. `near` is taken for whether it is near, if given."""
    owner = draft[me]
    return tuple(
        other.id
        for other in draft.combatants.values()
        if other.state != "dead" and not (other.away or other.banished) and is_related(rule.each, owner, other)
        if holds(rule.test, owner, other, moment, draft.fight, near=near)
    )


def _reached(
    draft: FightDraft, candidate: Candidate, moment: Moment, *, near: bool | None = None
) -> tuple[int, ...] | None:
    """Return the others of a rule that holds, or None if it does not."""
    rule, me = candidate.held.rule, draft[candidate.me.id]
    if rule.each:
        return reachable(draft, rule, me.id, moment, near=near) or None
    other = draft.combatants.get(candidate.other.id) if candidate.other else None
    if other and other.banished and rule.needs_nearness:
        return None
    if not holds(rule.test, me, other, moment, draft.fight, near=near):
        return None
    return (other.id,) if other else ()


def _ask(
    draft: FightDraft, candidate: Candidate, moment: Moment, reached: tuple[int, ...] | None, *, is_offer: bool
) -> None:
    """Queue a rule's question. One that is a choice, or that reaches nobody who is known to be near, is an offer."""
    held, me = candidate.held, candidate.me.id
    possible = _reached(draft, candidate, moment, near=True)
    if possible is None:
        return
    possible = tuple(who for who in possible if not is_immune(draft[who], held.name, me))
    possible = tuple(who for who in possible if not _is_proof_against(draft[who], held.rule))
    possible = tuple(who for who in possible if not _is_spared_by_zone(draft, candidate, who))
    ticked = tuple(who for who in reached or () if who in possible)
    if held.rule.needs_nearness and not possible:
        return
    is_owed = bool(ticked) and not is_offer
    who = possible[0] if held.rule.of != "self" and not is_offer else me
    if not is_owed and not is_offer and any((q.label, q.who) == (held.name, who) for q in draft.fight.questions):
        return  # one offer stands for all the copies of a creature
    asked = Question("rule" if is_owed else "offer", who, held.name, by=me, step=draft.step)
    holder = held.effect.holder if held.effect else None
    draft.ask(
        replace(
            asked,
            rule=held.rule,
            ticked=ticked,
            possible=possible,
            amount=moment.amount,
            holder=holder,
            text=moment.entry,
        )
    )


def _is_spared_by_zone(draft: FightDraft, candidate: Candidate, who: int) -> bool:
    """Return whether a lasting spell would reach a combatant whom spells of its level do not affect."""
    held, means = candidate.held, frozenset(["spell", "magic", "hostile"])
    if not held.effect or held.rule.magic != "spell" or not held.rule.needs_nearness:
        return False
    targeted = Moment("targeted", draft[who], candidate.me, means, held.name, level=held.effect.spell_level)
    return bool(modifiers_at(draft.fight, targeted).verdict("unaffected"))


def _is_proof_against(who: Combatant, rule: Rule) -> bool:
    """Return whether all that a rule could do to a combatant is to give conditions to which it is immune."""
    immune, ends = who.creature.immune_conditions, [one for one in walk(rule.then) if not isinstance(one, MakeSave)]
    return bool(immune and ends) and all(
        isinstance(one, GiveEffect) and one.on == "other" and one.conditions and set(one.conditions) <= set(immune)
        for one in ends
    )
