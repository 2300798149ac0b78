"""The verbs for hit points, effects, armor and the questions that wait."""

from msgspec.structs import replace

from flatfoot.commands.effect_fields import with_effect_field
from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words, parses
from flatfoot.encounters.rests import Rest, SpendHitDie
from flatfoot.fight.command import Command
from flatfoot.fight.damage.armor_wear import Degrade, MarkArmor, Repair
from flatfoot.fight.damage.dying import DeathSave, SetHp, SetState
from flatfoot.fight.damage.healing import GiveTempHp, Heal
from flatfoot.fight.damage.morale import morale_check
from flatfoot.fight.effects.apply_effects import ApplyEffect, ClearEffect
from flatfoot.fight.effects.concentration import Concentrate
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.grapples import Escape
from flatfoot.fight.effects.ready_made_effects import ready_apply
from flatfoot.fight.facts import parse_values
from flatfoot.fight.handlers.rule_questions import GiveOtherAnswer, other_answers
from flatfoot.fight.initiative.rolling import Surprise
from flatfoot.fight.questions import Answer, Dismiss
from flatfoot.fight.rolls import Roll
from flatfoot.fight.state import ONE_TURN_QUESTIONS, Question
from flatfoot.fight.turns.passing_time import Wait
from flatfoot.library.saved_effects import known_effects
from flatfoot.rules.clock import SECONDS, rounds_of
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import EXHAUSTION, Effect, ReadyMade, conditions
from flatfoot.rules.refusal import Refusal, unknown

_UNITS = tuple(unit + plural for unit in ("round", *SECONDS) for plural in ("s", ""))
_LASTS = ("for", "until", "save", "by", "anyway", "secret", "shown")


def _amounted(words: Words) -> tuple[int, ...]:
    return words.whom_then(lambda rest: parses(parse_dice, " ".join(rest)), "how much")


def _lasting(words: Words, apply: ApplyEffect) -> ApplyEffect:
    while words:
        effect = apply.effect
        if words.accept("for"):
            rounds = words.number("the number of rounds", 1, 100_000)
            unit = words.accept(*_UNITS) or "round"
            apply = replace(apply, duration=Duration(rounds_of(rounds, unit, words.fight.rules.game)))
        elif words.accept("until"):
            starts = words.expect("start", "end") == "start"
            words.expect("of")
            apply = replace(apply, duration=Duration(0, "start" if starts else "end", words.who().id))
        elif words.accept("save"):
            apply = replace(apply, effect=replace(effect, save=words.save()))
        elif words.accept("by"):
            apply = replace(apply, effect=replace(effect, holder=words.who().id))
        elif words.accept("anyway"):
            apply = replace(apply, overrule=True)
        elif sight := words.accept("secret", "shown"):
            apply = replace(apply, effect=replace(effect, seen=sight == "shown"))
        elif "=" in words.next and _takes_trait(effect, words.next):
            key, _, text = words.take("").partition("=")
            apply = replace(apply, effect=with_effect_field(effect, key.lower(), text), remember=not effect.condition)
        else:
            words.done()
    return apply


def _takes_trait(effect: Effect, word: str) -> bool:
    return effect.label == EXHAUSTION if word.startswith("level=") else not effect.condition


def _apply(words: Words) -> Command:
    name = words.take("the condition").lower()
    known = conditions(words.fight.rules.game)
    if name == "surprised":
        return Surprise(words.whom())
    if name not in known:
        raise Refusal(f"{unknown('condition', name, known)} Anything else is an “effect”.")
    return _lasting(words, ApplyEffect(Effect(name, condition=True), words.whom(_LASTS)))


def _effect(words: Words) -> Command:
    label = words.take("the effect's name").strip()
    if label.lower() in conditions(words.fight.rules.game) or not label:
        words.left.insert(0, f'"{label}"')
        return _apply(words)
    made = known_effects(words.library).get(label.casefold())
    apply = ready_apply(made or ReadyMade(Effect(label)), words.whom(_LASTS), words.fight)
    return _lasting(words, replace(apply, remember=not made))


def _question(words: Words, kind: str = "", who: int | None = None) -> Question:
    """The oldest that fits, with offers and reminders last, because they take no roll."""
    for question in sorted(words.fight.questions, key=lambda question: question.kind in ONE_TURN_QUESTIONS):
        if kind in ("", question.kind) and (who in (None, question.who) or question.ticked == (who,)):
            return question
    owner = "" if who is None else f" for {words.fight.combatants[who].name}"
    raise Refusal(f"No {kind + ' check' if kind else 'question'} is waiting{owner}.")


def _faces(called: Roll | None) -> Roll | None:
    """For rolls with no bonus, the number that is called is what the dice show."""
    return Roll(called.total) if called and called.total is not None else called


def _answer(words: Words) -> Command:
    called = words.called()
    question = _question(words, "", words.who().id if words else None)
    called = called or words.called()
    if words and (labels := [answer.label for answer in other_answers(question, words.fight)]):
        word = words.take("the answer")
        if not (label := next((one for one in labels if one.casefold().startswith(word.casefold())), None)):
            raise unknown("answer", word, labels)
        return GiveOtherAnswer(question, label)
    return Answer(question, _faces(called) if question.kind in ("death", "morale") else called)


def _morale(words: Words) -> Command:
    who = words.whom({"pass", "fail", "surrender", *filter(parse_values.is_whole, words.left)})
    return morale_check(who, words.fight, _faces(words.called()), surrender=bool(words.accept("surrender")))


_DURATION = (
    "[for N rounds | until start of WHO | until end of WHO] [save ABILITY DC] [by WHO] [anyway] [secret | shown]"
)
VERBS = (
    Verb("heal WHO… AMOUNT", "Heals, with one roll for all.", lambda w: Heal(_amounted(w), w.amount())),
    Verb(
        "temp WHO… AMOUNT", "Temporary hit points, which do not stack.", lambda w: GiveTempHp(_amounted(w), w.amount())
    ),
    Verb(
        "hp WHO N",
        "Sets the number, even for the dead. It is not damage.",
        lambda w: SetHp((w.who().id,), w.number("the hit points", 0)),
    ),
    Verb(
        "knockout WHO…", "At 0 hit points and stable, even if it has just died.", lambda w: SetState(w.whom(), "stable")
    ),
    Verb("stabilize WHO…", "The same, for the dying.", lambda w: SetState(w.whom(), "stable")),
    Verb("kill WHO…", "Dead, with no death saves.", lambda w: SetState(w.whom(), "dead")),
    Verb("revive WHO…", "Up, with 1 hit point.", lambda w: SetHp(w.whom(), 1)),
    Verb("deathsave WHO [FACE]", "A death save.", lambda w: DeathSave(w.who().id, _faces(w.called()))),
    Verb(
        f"apply CONDITION WHO… {_DURATION}",
        "A condition. `save` ends it on a save at the end of a turn, `by` with that one's concentration. `anyway` "
        "overrules an immunity. `secret` keeps it off the player screen. Exhaustion adds a level, or takes `level=N`.",
        _apply,
    ),
    Verb(
        f"effect EFFECT WHO… {_DURATION} [TRAIT=VALUE…]",
        "A ready-made effect such as `bless`, or any text. Its traits are `attacks=`, `saves=`, `damage=`, `resist=`, "
        "`max=`, `harm=` and `heals=` (each turn), and `armor=`, `shield=`, `dodge=`, `deflection=` and `cover=`. "
        "On anyone but a character the players see only what is plainly visible, or `shown`.",
        _effect,
    ),
    Verb(
        "clear CONDITION WHO…",
        "Ends a condition or an effect, `surprised` or `concentration`.",
        lambda w: ClearEffect(w.take("what to clear"), w.whom()),
    ),
    Verb("concentrate WHO LABEL", "Starts concentrating.", lambda w: Concentrate(w.who().id, w.rest("on what"))),
    Verb(
        "maintain WHO [TOTAL]",
        "Answers its oldest concentration check.",
        lambda w: Answer(_question(w, "concentration", w.who().id), w.called()),
    ),
    Verb(
        "answer [WHO] [TOTAL | pass | fail | WORD]",
        "Answers the oldest question. WORD starts another of its answers, such as `avert` or `hybrid`.",
        _answer,
    ),
    Verb(
        "dismiss [WHO]",
        "Drops the oldest question unanswered.",
        lambda w: Dismiss(_question(w, "", w.who().id if w else None)),
    ),
    Verb(
        "morale WHO… [TOTAL | pass | fail] [surrender]", "A morale check. Those who fail flee, or surrender.", _morale
    ),
    Verb(
        "wear WHO [N]",
        "Adds marks to its armor, one at a time. A negative number takes them off.",
        lambda w: MarkArmor(w.who().id, w.number("the number of marks", -1000, 1000) if w else 1),
    ),
    Verb("degrade WHO", "Drops its armor one step, keeping the marks.", lambda w: Degrade(w.who().id)),
    Verb("repair WHO…", "Mends armor, and names the price.", lambda w: Repair(w.whom())),
    Verb(
        "escape WHO [TOTAL | pass | fail]",
        "Tries to escape from a grapple.",
        lambda w: Escape(w.who().id, w.called()),
    ),
    Verb(
        "wait N rounds | turns | minutes | hours | days",
        "Passes time, and ends what runs out. A turn is 10 minutes.",
        lambda w: Wait(w.number("how long", 1, 100_000), w.expect(*_UNITS).removesuffix("s")),
    ),
    Verb("rest long | short", "A rest for everyone.", lambda w: Rest(w.expect("long", "short") == "long")),
    Verb("spend WHO", "Spends one hit die.", lambda w: SpendHitDie(w.who().id)),
)
