"""The questions under the log: how each reads, what answers it, and when it is withdrawn."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.riders import apply_other_outcome, give_rider_conditions
from flatfoot.fight.combat.saving_throws import Saver, SavingThrow
from flatfoot.fight.combat.settle_save import settle_save
from flatfoot.fight.command import Command
from flatfoot.fight.d20_rolls import SAVED, advantage_words
from flatfoot.fight.damage.apply_damage import roll_and_apply_damage
from flatfoot.fight.damage.dying import DeathSave
from flatfoot.fight.damage.morale import CheckMorale, morale_checkers, scores_text
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.effects.grapples import ESCAPED, Escape, check_name, escape_check, hold_on
from flatfoot.fight.effects.limited_uses import LEGENDARY, is_ready
from flatfoot.fight.effects.repeated_saves import effect_in_question, settle_repeated_save
from flatfoot.fight.handlers.rule_questions import (
    GiveOtherAnswer,
    answer_rule,
    other_answers,
    posed_rule,
    reachable_by,
    rule_still_applies,
)
from flatfoot.fight.roll_modifiers import as_worded, save_in, save_moment, save_to_end
from flatfoot.fight.rolls import FAIL, Roll
from flatfoot.fight.state import ONE_TURN_QUESTIONS, Fight, Question
from flatfoot.phrases import counted, listed
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES, save_bonus_text
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.rule import conditions_text
from flatfoot.rules.refusal import Refusal


class QuestionText(Struct, frozen=True):
    """A question as the GM is asked it, after `who` and a colon. The prompt is built from this alone.

    With no `roll` there is nothing to roll, and one verdict means "do it".
    """

    who: str
    text: str
    roll: str = ""
    verdicts: tuple[str, ...] = ()
    detail: str = ""  # the words of the entry that it comes from
    bare_dice: bool = False  # a typed number is what the dice show, and no total
    other_answers: tuple[tuple[str, str, Command], ...] = ()  # each with its words and its key
    actions: tuple[Action, ...] = ()  # of `who`, which it offers
    reachable: tuple[int, ...] = ()  # those among whom the GM ticks who is caught


class Answer(Command, frozen=True):
    question: Question
    called: Roll | None = None
    surrender: bool = False  # for morale: instead of fleeing
    ticked: tuple[int, ...] | None = None  # for a rule: whom it reaches, if not those who are known to be near

    def apply(self, draft: FightDraft) -> str:
        question = self.question
        if question not in draft.fight.questions:
            raise Refusal("That question has been settled.")
        who = draft[question.who]
        draft.source = question.by
        if question.kind == "morale":
            return CheckMorale(morale_checkers(draft.fight, question), self.called, self.surrender, question).apply(
                draft
            )
        if question.kind == "escape":
            return Escape(who.id, self.called, question.by, question.label).apply(draft)  # which withdraws the question
        if question.rule:
            answer_rule(draft, question, self.called, self.ticked)
            return f"{question.label} of {draft[question.by or 0].name}"
        if question.kind in ONE_TURN_QUESTIONS:
            return Dismiss(question).apply(draft)
        if question.kind == "death":
            return DeathSave(who.id, self.called).apply(draft)  # which withdraws the question
        draft.withdraw(question)
        if question.kind == "rider":
            self._apply_rider(draft)
        elif save := _save(question, draft.fight):
            self._make_save(draft, save)
        return f"the answer for {who.name}"

    def for_replay(self, fight: Fight) -> Command:
        question = _asked_again(self.question, fight)
        old_dc, verdict = self.question.dc, self.called.passed if self.called else None
        if (
            verdict is not None
            and old_dc
            and question.dc
            and (question.dc > old_dc if verdict else question.dc < old_dc)
        ):
            raise Refusal(f"The DC is now {question.dc}, so it is asked again.")
        return replace(self, question=question)

    def _make_save(self, draft: FightDraft, save: Save) -> None:
        """Make the save that holds its concentration, or ends an effect."""
        who, label = draft[self.question.who], self.question.label
        holding = self.question.kind == "concentration"
        began = events.SaveBegan(who.id, save.ability, label if holding else "", "" if holding else label)
        source = None if holding else draft.combatants.get(self.question.by or 0)
        moment = save_moment(who, save, frozenset(["concentration"] if holding else []), source)
        passed = settle_save(draft, save, moment, self.called, opening=began).passed
        if holding and not passed:
            end_concentration(draft, who.id)
        elif not holding:
            settle_repeated_save(draft, self.question, passed=passed)

    def _apply_rider(self, draft: FightDraft) -> None:
        question, rider = self.question, self.question.rider
        assert rider
        draft.log(events.RiderAnswered())
        by = question.by if question.by in draft.combatants else None
        if rider.damage and not rider.crit_only:
            draft.log(events.EffectActed(question.who, rider.label))
            roll_and_apply_damage(draft, Damage(parse_damage(rider.damage), frozenset(["direct"])), question.who, by)
        if draft[question.who].state != "dead":
            give_rider_conditions(draft, question, rider)
        save = _save(question, draft.fight)
        failed = not save or SavingThrow(save, (Saver(question.who, self.called),), by=by).make(draft, question)
        if failed and draft[question.who].state != "dead":
            apply_other_outcome(draft, question)


class Dismiss(Command, frozen=True):
    question: Question

    def apply(self, draft: FightDraft) -> str:
        question = self.question
        if question in draft.fight.questions:
            draft.log(events.QuestionDismissed(question.who, question.kind))
        draft.withdraw(question)
        return "dismissing a question"

    def for_replay(self, fight: Fight) -> Command:
        return Dismiss(_asked_again(self.question, fight))


def _asked_again(question: Question, fight: Fight) -> Question:
    """Return the question as it now stands, after an earlier step has changed."""
    for waiting in fight.questions:
        if waiting.id == question.id:
            return waiting
    raise Refusal("The question no longer comes up.")


def still_applies(question: Question, fight: Fight) -> bool:
    """Return whether the question can still be answered."""
    who = fight.combatants.get(question.who)
    if who is None:
        return False
    if question.rule:
        return rule_still_applies(question, fight)
    if question.kind == "morale":
        return fight.rules.game.morale and bool(morale_checkers(fight, question))
    if question.kind == "concentration":
        return fight.rules.game.concentration and who.concentration == question.label
    if question.kind == "death":
        return who.state == "dying"
    if question.kind == "save":
        return _save(question, fight) is not None
    if question.kind == "escape":
        return hold_on(who, question.by, question.label) is not None and not who.has("incapacitated", fight.rules)
    return who.state != "dead" if question.kind == "rider" else who.standing


def question_text(question: Question, fight: Fight) -> QuestionText:
    who = fight.combatants[question.who]
    label, rider = question.label, question.rider
    if question.rule:
        posed = posed_rule(question, fight)
        reachable = reachable_by(question, fight) if question.rule.needs_nearness else ()
        verdicts: tuple[str, ...] = SAVED if posed.roll else ("Apply",)
        if posed.actions:
            return QuestionText(posed.who, posed.text, detail=posed.detail, actions=posed.actions)
        labels = [answer.label for answer in other_answers(question, fight)]
        keys = [label[:1].upper() for label in labels] if question.rule.changes else map(str, range(1, len(labels) + 1))
        others = tuple(
            (label.capitalize(), key, GiveOtherAnswer(question, label)) for label, key in zip(labels, keys, strict=True)
        )
        verdicts = verdicts if question.rule.changes else ()
        return QuestionText(
            posed.who, posed.text, posed.roll, verdicts, posed.detail, other_answers=others, reachable=reachable
        )
    if save := _save(question, fight):
        return _posed_save(question, save, fight)
    if rider:
        stake = _at_stake(question, rider)
        if rider.label.lower() not in stake and question.drain is None:
            stake += f" ({rider.label})"
        return QuestionText(who.name, f"{stake}, from {label}", verdicts=("Apply",), detail=question.text)
    if question.kind == "death":
        text = f"death save ({who.successes} saved, {who.failures} failed so far)"
        return QuestionText(who.name, text, "Roll", SAVED, bare_dice=True)
    if question.kind == "morale":
        side = [fight.combatants[other] for other in morale_checkers(fight, question)]
        names = listed([other.name for other in side])
        surrender = ("Surrender", "S", Answer(question, FAIL, surrender=True))
        text = f"morale check {scores_text(side, fight.rules)}: {label}"
        return QuestionText(names, text, "Roll 2d6", ("Hold", "Flee"), bare_dice=True, other_answers=(surrender,))
    if question.kind == "escape" and (hold := hold_on(who, question.by, question.label)):
        return _posed_escape(who, hold, fight)
    ready = tuple(action for action in who.creature.actions if action.kind == question.kind and is_ready(who, action))
    if question.kind == "legendary":
        left = who.legendary_actions - who.spent.get(LEGENDARY, 0)
        return QuestionText(who.name, f"{counted(left, 'legendary action')} left", actions=ready)
    if question.kind == "lair":
        return QuestionText(who.name, "a lair action, on initiative 20", actions=ready)
    trait = who.creature.action(label)
    return QuestionText(who.name, f"{label}. {trait.text}" if trait and trait.text else label)


def _posed_escape(who: Combatant, hold: Effect, fight: Fight) -> QuestionText:
    grappler = fight.combatants.get(hold.source or 0) if hold.label == "grappled" else None
    aim = f"escape from {grappler.name}" if grappler else f"end {hold.title}"
    if hold.check == "none":
        return QuestionText(who.name, f"it can use its action to {aim}", verdicts=("End it",))
    check = escape_check(who, hold, fight)
    text = f"{check_name(hold)}, DC {check.target}, if it uses its action to {aim}{advantage_words(check)}"
    return QuestionText(who.name, text, f"Roll {check.bonus.modifier:+}", ESCAPED)


def _posed_save(question: Question, save: Save, fight: Fight) -> QuestionText:
    who = fight.combatants[question.who]
    check = save_in(fight, who, save, by=fight.combatants.get(question.by or 0))
    what = f"{SAVE_NAMES[save.ability]} save, {'DC' if save.dc else 'needs'} {check.target}"
    roll = f"Roll {save_bonus_text(who, save.ability, check)}"
    if question.kind == "concentration":
        return QuestionText(who.name, f"{what}, to keep {question.label}", roll, SAVED)
    if question.kind == "save":
        effect = effect_in_question(question, who)
        text = f"{what}, to end {question.label}"
        worse = conditions_text(effect.next_stage if effect else ())
        return QuestionText(who.name, f"{text}, or be {worse}" if worse else text, roll, SAVED)
    if stake := _at_stake(question, save):
        return QuestionText(who.name, f"{what}, or {stake} ({question.label})", roll, SAVED, question.text)
    told = question.text or (question.rider.label if question.rider else "")
    return QuestionText(who.name, f"{what}, against {question.label}. {told}", roll, SAVED)


def _at_stake(question: Question, threat: Save | Rider) -> str:
    drain = "" if question.drain is None else f"{question.drain} off the hit point maximum"
    if question.rider and question.rider.outcome and not drain:
        return question.rider.label
    return ", ".join(filter(None, [threat.damage, *threat.conditions, drain]))


def _save(question: Question, fight: Fight) -> Save | None:
    if question.kind == "concentration":
        return Save("con", question.dc)
    if question.kind == "save":
        effect = effect_in_question(question, fight.combatants[question.who])
        return save_to_end(effect) if effect else None
    return as_worded(question.rider.save, question.text) if question.rider and question.rider.save else None
