"""The questions of rules: an aura, a gaze or a burst that reaches those who are near, and a rule that is a choice."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import Playing, run
from flatfoot.fight.handlers.outcome_handlers import save_of
from flatfoot.fight.roll_modifiers import save_in
from flatfoot.fight.rolls import Roll
from flatfoot.fight.state import Fight, Question
from flatfoot.phrases import listed
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES, save_bonus_text
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.features.outcomes import UseEntry
from flatfoot.rules.features.rule import MakeSave, OtherAnswer, Rule
from flatfoot.rules.features.rule_text import failure_text, outcomes_text
from flatfoot.rules.held_rules import HeldRule, held_rules
from flatfoot.rules.moments.moment import Moment, holds
from flatfoot.rules.moments.scene import are_near, pair
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.resistance import is_immune


class PosedRule(Struct, frozen=True):
    who: str
    text: str
    roll: str = ""  # the words of the button, if one combatant's save is all that is rolled
    detail: str = ""
    actions: tuple[Action, ...] = ()  # that it offers, for the GM to aim


def answer_rule(draft: FightDraft, question: Question, called: Roll | None, ticked: tuple[int, ...] | None) -> None:
    """Play a question's rule on those who are ticked. The GM's own ticks are remembered as who is near."""
    draft.withdraw(question)
    playing = _playing(question, draft.fight)
    possible = reachable_by(question, draft.fight)
    others = tuple(who for who in possible if who in (question.ticked if ticked is None else ticked))
    if not playing.held.rule.changes or _entries_offered(playing.held.rule, draft[playing.me]):
        draft.log(events.QuestionDismissed(question.who, question.kind))
        return
    if playing.held.rule.needs_nearness:
        if ticked is not None:
            _remember(draft, playing.me, possible, others)
        if not others:
            draft.log(events.QuestionDismissed(question.who, question.kind))
            return
    run(draft, replace(playing, others=others, called=called))


class GiveOtherAnswer(Command, frozen=True):
    """Gives one of the other answers of a rule's question, such as averting one's eyes."""

    question: Question
    label: str

    def apply(self, draft: FightDraft) -> str:
        question = self.question
        answers = other_answers(question, draft.fight) if question in draft.fight.questions else []
        if not (answer := next((one for one in answers if one.label == self.label), None)):
            raise Refusal("That question has been settled.")
        draft.withdraw(question)
        playing = replace(_playing(question, draft.fight), others=(question.who,))
        held = HeldRule(question.label, Rule("use", answer.then), effect=playing.held.effect)
        run(draft, replace(playing, held=held))
        return f"the answer for {draft[question.who].name}"

    def for_replay(self, fight: Fight) -> Command:
        asked_again = (one for one in fight.questions if one.id == self.question.id)
        return replace(self, question=next(asked_again, self.question))


def other_answers(question: Question, fight: Fight) -> list[OtherAnswer]:
    """Return the other answers that a question's rule allows whoever it is about."""
    if not question.rule:
        return []
    playing = _playing(question, fight)
    me, other = fight.combatants[playing.me], fight.combatants[question.who]
    return [one for one in question.rule.answers if holds(one.test, me, other, playing.moment, fight)]


def reachable_by(question: Question, fight: Fight) -> tuple[int, ...]:
    """Return those whom a question's rule can still reach."""
    present = (fight.combatants[who] for who in question.possible if who in fight.combatants)
    return tuple(who.id for who in present if who.state != "dead" and not is_immune(who, question.label, question.by))


def rule_still_applies(question: Question, fight: Fight) -> bool:
    owner = fight.combatants.get(question.by or 0)
    if not owner or not question.rule:
        return False
    if question.kind == "offer" and question.rule.when not in ("death", "struck"):
        held = _held(question, fight)
        if owner.state == "dead" or not held.is_ready(owner):
            return False
    return not question.possible or question.rule.when == "drops" or bool(reachable_by(question, fight))


def posed_rule(question: Question, fight: Fight) -> PosedRule:
    playing = _playing(question, fight)
    rule, owner, who = playing.held.rule, fight.combatants[playing.me], fight.combatants[question.who]
    detail = playing.held.entry.text if playing.held.entry else ""
    name = question.label if who is owner else f"{owner.name}'s {question.label}"
    ticked = [fight.combatants[one] for one in reachable_by(question, fight) if one in question.ticked]
    if rule.each and ticked:
        name += f" on {listed([one.name for one in ticked])}"
    elif rule.needs_nearness and not ticked:
        name += ", on anyone near" if rule.each else ", if it is near"
    if not rule.changes:
        return PosedRule(who.name, name, detail=detail)
    if offered := _entries_offered(rule, owner):
        return PosedRule(who.name, f"{name}: it may use {listed([a.name for a in offered])}", "", detail, offered)
    if rule.optional and len(ticked) == 1 and not rule.each:
        name += f" on {ticked[0].name}"
    first = rule.changes[0]
    if not isinstance(first, MakeSave):
        return PosedRule(who.name, f"{name}: {outcomes_text(rule.changes)}", detail=detail)
    save = save_of(first, fight, playing)
    dc = f", DC {save.dc}" if save.dc else ""
    text = f"{name}: {SAVE_NAMES[save.ability]} save{dc}, or {failure_text(first)}"
    if rule.each or first.on != "other" or not question.possible or question.possible[0] not in fight.combatants:
        return PosedRule(who.name, text, detail=detail)
    saver = fight.combatants[question.possible[0]]
    check = save_in(fight, saver, save)
    return PosedRule(who.name, text, f"Roll {save_bonus_text(saver, save.ability, check)}", detail)


def _entries_offered(rule: Rule, owner: Combatant) -> tuple[Action, ...]:
    """Return the entries of a choice that does nothing but use them, since their targets are the GM's to pick."""
    used = [outcome for outcome in rule.changes if isinstance(outcome, UseEntry) and outcome.on == "other"]
    if not rule.optional or rule.when != "drops" or len(used) < len(rule.changes):
        return ()
    return tuple(filter(None, (owner.creature.action(outcome.entry) for outcome in used)))


def _held(question: Question, fight: Fight) -> HeldRule:
    """Return the rule as its owner holds it, or on its own if the owner has since lost it."""
    assert question.rule
    owner = fight.combatants[question.by or 0]
    held = (one for one in held_rules(owner, question.rule.when, fight.rules) if one.rule == question.rule)
    return next((one for one in held if one.name == question.label), HeldRule(question.label, question.rule))


def _playing(question: Question, fight: Fight) -> Playing:
    held, owner = _held(question, fight), fight.combatants[question.by or 0]
    moment = Moment(held.rule.when, fight.combatants[question.who], entry=question.text, amount=question.amount)
    return Playing(held, owner.id, question.ticked, moment, question.holder)


def _remember(draft: FightDraft, me: int, possible: tuple[int, ...], ticked: tuple[int, ...]) -> None:
    """Keep the ticks that differ from what was known. Whoever is unticked and fights in melee is still near."""
    added = {pair(me, who) for who in ticked if not are_near(draft[me], draft[who], draft.fight)}
    removed = {pair(me, who) for who in possible if who not in ticked}
    near = tuple(sorted((set(draft.fight.near) | added) - removed))
    if draft[me].state != "dead" and near != draft.fight.near:
        draft.set(near=near)
