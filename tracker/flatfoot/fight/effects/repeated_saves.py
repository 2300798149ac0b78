"""The saves that end an effect, or make it worse. One save settles all that one entry gave."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import worsen
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.state import Question
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect


def ask_repeated_saves(draft: FightDraft, who: Combatant, *, only_stages: bool = False) -> None:
    """Ask for the saves at the end of a turn, or when time passes, for those that decide an effect's next stage."""
    asked: list[Effect] = []
    for effect in who.effects:
        is_due = bool(effect.next_stage) if only_stages else effect.first_save <= draft.round
        if effect.save and is_due and not any(map(effect.shares_cause, asked)):
            asked.append(effect)
            by, turn = effect.source if effect.cause else None, (draft.round, draft.fight.extra_turn)
            draft.ask(Question("save", who.id, effect.label, effect.save.dc, by, turn=turn))


def effect_in_question(question: Question, who: Combatant) -> Effect | None:
    return next((effect for effect in who.effects if _is_about(question, effect)), None)


def settle_repeated_save(draft: FightDraft, question: Question, *, passed: bool) -> None:
    effect = effect_in_question(question, draft[question.who])
    if effect and effect.best_of and not _is_decided(draft, question.who, effect, passed=passed):
        return
    if not effect or not (passed or effect.next_stage):
        return
    lose_effects(
        draft, question.who, lambda e: _is_about(question, e) or bool(e.save and e.shares_cause(effect)), saved=passed
    )
    if not passed:
        draft.withdraw_all(lambda q: q.kind == "save" and q.id == question.id)
        worsen(draft, question.who, effect)


def _is_decided(draft: FightDraft, who: int, effect: Effect, *, passed: bool) -> bool:
    """Count one of several saves, and return whether it is the last. After the last failure no more are made."""
    passes, failures = effect.saves_made[0] + passed, effect.saves_made[1] + (not passed)
    draft.log(events.DeathSavesCounted(passes, failures))
    stays = failures >= effect.best_of and not effect.next_stage
    counted = replace(effect, saves_made=(passes, failures), save=None if stays else effect.save)
    draft.change(who, effects=tuple(counted if other is effect else other for other in draft[who].effects))
    return max(passes, failures) >= effect.best_of


def _is_about(question: Question, effect: Effect) -> bool:
    source = effect.source if effect.cause else None
    return bool(effect.save) and effect.label == question.label and source == question.by
