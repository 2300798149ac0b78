"""B/X morale: 2d6 against the morale score, and leaving the fight."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.state import Fight, Question
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.old_school_words import MoraleScore
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.moments.scene import EmptyScene
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

_THE_GROUP = -1  # the roll is for all who check, so it is kept if one of them is no longer among them
FEARLESS = 12
USUAL_MORALE = 7  # for a creature whose score nobody stated


class CheckMorale(Command, frozen=True):
    """A morale check: one roll for all of them, each against its own score."""

    who: tuple[int, ...]
    called: Roll | None = None
    surrender: bool = False
    question: Question | None = None  # the one that it answers, or else the oldest about any of them

    def apply(self, draft: FightDraft) -> str:
        if not self.who:
            raise Refusal("Nobody is left to check morale.")
        answered = self.question or _waiting_check(self.who, draft.fight)
        dice = parse_dice("2d6")
        names = draft.names(self.who)
        request = RollRequest(
            "morale", draft[self.who[0]], f"{names}: morale", dice, ("shown",), ("Holds", "Breaks"), about=_THE_GROUP
        )
        roll = draft.dice.roll(request, self.called)
        draft.log(events.MoraleChecked(self.who))
        if roll.passed is None:
            scores = scores_text((draft[who] for who in self.who), draft.rules)
            draft.log(events.MoraleRolled(roll.value(dice), roll.for_log(dice), scores))
        broken = tuple(who for who in self.who if not _holds(draft[who], roll, roll.value(dice), draft.rules))
        for who in broken:
            draft.change(who, away="surrendered" if self.surrender else "fled")
        if broken:
            draft.log(events.MoraleBroke(broken, draft[broken[0]].away))
        else:
            draft.log(events.MoraleHeld())
        if answered:
            draft.withdraw(answered)
        offer_morale_checks(draft, broken)
        return "morale check"

    def for_replay(self, fight: Fight) -> Command:
        """A check that answered a question stands only while its cause does."""
        question = self.question and _waiting_check(self.who, fight)
        if self.question and not question:
            raise Refusal("The morale check no longer comes up.")
        return Command.for_replay(replace(self, question=question), fight)


def morale_check(who: tuple[int, ...], fight: Fight, called: Roll | None = None, *, surrender: bool = False) -> Command:
    """Build a morale check. It answers the oldest question about any of them, if one waits."""
    return CheckMorale(who, called, surrender, _waiting_check(who, fight))


def _waiting_check(who: tuple[int, ...], fight: Fight) -> Question | None:
    waiting = (question for question in fight.questions if question.kind == "morale")
    return next((question for question in waiting if set(morale_checkers(fight, question)) & set(who)), None)


def morale_score(who: Combatant, rules: RuleSet) -> int:
    """Return the most that 2d6 may show. No bonus or penalty changes a score of 12."""
    modifiers = modifiers_at(EmptyScene(rules), Moment("morale", who))
    printed = USUAL_MORALE if who.creature.morale is None else who.creature.morale
    score = next((word.score for _, word in modifiers.named(MoraleScore)), printed)
    if score >= FEARLESS or modifiers.verdict("pass"):
        return FEARLESS
    return min(score + modifiers.bonus.modifier, FEARLESS)


def is_fighting(who: Combatant, rules: RuleSet) -> bool:
    """Return whether it counts as up for morale, which the sleeping and the paralyzed do not."""
    return who.standing and not who.is_helpless(rules)


def _has_to_check(who: Combatant, rules: RuleSet) -> bool:
    """Return whether it is fighting, and no rule of its own spares it the check."""
    return is_fighting(who, rules) and not modifiers_at(EmptyScene(rules), Moment("morale", who)).verdict("pass")


def scores_text(side: Iterable[Combatant], rules: RuleSet) -> str:
    scores = dict.fromkeys((morale_score(who, rules), who.creature.morale is None) for who in side)
    return " and ".join(f"{score}{'?' * guessed}" for score, guessed in scores)


def morale_checkers(fight: Fight, question: Question) -> tuple[int, ...]:
    """Return who makes this check: a retainer alone, or anyone else with the rest of its side."""
    asked = fight.combatants[question.who]
    if asked.retainer:
        return (asked.id,) if _has_to_check(asked, fight.rules) else ()
    side = (
        who for who in fight.combatants.values() if who.friendly == asked.friendly and _has_to_check(who, fight.rules)
    )
    return tuple(who.id for who in side if not who.character and not who.retainer)


def offer_morale_check(draft: FightDraft, fallen: Combatant, spared: Collection[int] = ()) -> None:
    """Offer a morale check at a side's first death, and when half of it is down."""
    if not draft.rules.game.morale:
        return
    side = [c for c in draft.combatants.values() if c.friendly == fallen.friendly and c.away not in ("out", "absent")]
    left = [who for who in side if is_fighting(who, draft.rules)]
    team = "party" if fallen.friendly else "enemy"
    causes = {"first death": fallen.state == "dead", "half are down": 2 * len(left) <= len(side)}
    fresh = [cause for cause, holds in causes.items() if holds and f"{team} {cause}" not in draft.fight.morale_causes]
    if not fresh:
        return
    draft.set(morale_causes=(*draft.fight.morale_causes, *(f"{team} {cause}" for cause in fresh)))
    checkers = [who for who in left if _has_to_check(who, draft.rules)]
    group = [who for who in checkers if not who.character and not who.retainer]
    retainers = [who for who in checkers if who.retainer]
    for who in group[:1] + retainers:
        if who.id not in spared:
            draft.ask(Question("morale", who.id, fresh[-1]))


def offer_morale_checks(draft: FightDraft, gone: tuple[int, ...]) -> None:
    """Offer the checks that fleeing or surrendering causes, except to those for whom one already waits."""
    waiting = {who for q in draft.fight.questions if q.kind == "morale" for who in morale_checkers(draft.fight, q)}
    for one_of_side in {draft[who].friendly: draft[who] for who in gone}.values():
        offer_morale_check(draft, one_of_side, waiting)


def offer_checks_for_the_helpless(draft: FightDraft) -> None:
    """Offer the checks that this step has caused by putting some to sleep, or paralyzing them."""
    if not draft.rules.game.morale or not any(isinstance(event, events.EffectGained) for event in draft.events):
        return
    before = draft.before.combatants
    helpless = (who.id for who in draft.combatants.values() if who.is_helpless(draft.rules))
    offer_morale_checks(
        draft, tuple(who for who in helpless if who in before and not before[who].is_helpless(draft.rules))
    )


def _holds(who: Combatant, roll: Roll, total: int, rules: RuleSet) -> bool:
    return total <= morale_score(who, rules) if roll.passed is None else roll.passed
