"""A rule in a few words, for a prompt or a tooltip."""

from collections.abc import Iterable

from flatfoot.rules.features import outcomes
from flatfoot.rules.features.common_rules import NO_HEALING
from flatfoot.rules.features.magic_words import BindWeapon, LeastFace, Vulnerable
from flatfoot.rules.features.rule import Branch, Contest, GiveEffect, MakeSave, Outcome, RollOnTable, Rule, word_of

_VERDICTS = {
    "pass": "succeeds",
    "fail": "fails",
    "miss": "misses",
    "crit": "a hit is a crit",
    "unaffected": "no effect",
    "reroll": "rolled again",
    "no-advantage": "no advantage",
    "sure-hit": "hits without a roll",
}
_WHOSE = {"source": "its source", "ally": "an ally", "enemy": "an enemy", "anyone": "anyone else"}
_MOMENTS = {
    "attack": "its attacks",
    "attacked": "attacks against it",
    "save": "saves",
    "check": "ability checks",
    "hit": "a hit",
    "struck": "being hit",
    "targeted": "being targeted",
    "damaged": "taking damage",
    "zero": "dropping to 0",
    "turn-start": "the start of the turn",
    "turn-end": "the end of the turn",
    "ended": "its end",
}
_TIMES = ("turn-start", "turn-end", "ended")
_SCALES = {"none": "none taken", "half": "halved", "double": "doubled", "maximum": "the most"}


def rule_text(rule: Rule, *, advantage: bool = True) -> str:
    """Return what a rule does and when, without most of its `if`. Under `advantage=False` there is no such thing."""
    whose = "" if rule.of == "self" else f" of {_WHOSE[rule.of]}"
    abilities = " and ".join(ability.capitalize() for ability in rule.test.ability)
    moment = f"{abilities} {_MOMENTS.get(rule.when, rule.when.replace('-', ' '))}".strip() + whose
    pieces = []
    for outcome in rule.then:
        text = outcome_text(outcome)
        if isinstance(outcome, outcomes.HasAdvantage | outcomes.HasDisadvantage):
            text = f"{text} on {moment}" if advantage else ""
        elif isinstance(outcome, outcomes.RollBonus | outcomes.ExtraDamage):
            text = f"{outcome.dice} to {'damage' if rule.when == 'hit' else moment.removeprefix('its ')}"
        elif rule == NO_HEALING:
            text = "regains no hit points"
        elif (rule.when, rule.of) == ("turn-start", "self"):
            text += " each turn"
        elif rule.when == "ended" and isinstance(outcome, outcomes.EndEffects):
            text = ""  # it only clears up after the effect
        elif text and rule.when != "always":
            text += f" {'at' if rule.when in _TIMES else 'on'} {moment}"
        pieces.append(text)
    return ", ".join(filter(None, pieces))


def outcomes_text(then: Iterable[Outcome]) -> str:
    return ", ".join(dict.fromkeys(filter(None, map(outcome_text, then))))


def failure_text(save: MakeSave) -> str:
    """Return what a failed save brings, and whether a success still takes half."""
    return outcomes_text(save.failure) + (" (half on a save)" if save.half else "")


def outcome_text(outcome: Outcome) -> str:
    """Return an outcome's words. One that has none of its own is called by its word in the vocabulary."""
    match outcome:
        case outcomes.RollBonus(dice=dice) | outcomes.ExtraDamage(dice=dice, instead=False):
            return dice if dice.startswith(("-", "+")) else f"+{dice}"
        case outcomes.ExtraDamage(dice=dice) | outcomes.TakeDamage(dice=dice):
            return dice
        case outcomes.DefenseBonus(amount=amount, part=part):
            return f"{part} {amount:+}"
        case outcomes.Verdict(result=result):
            return _VERDICTS[result]
        case outcomes.ScaleAmount(to=to):
            return _SCALES[to]
        case outcomes.ReduceDamage(dice=dice):
            return f"{dice} less damage"
        case outcomes.Resist(types=types):
            return f"resists {', '.join(types)}"
        case Vulnerable(types=types):
            return f"vulnerable to {', '.join(types)}"
        case LeastFace(face=face):
            return f"at least {face}"
        case BindWeapon():
            return ""
        case outcomes.MaximumChange(amount=amount, halved=halved):
            return "hit point maximum halved" if halved else f"hit point maximum {amount:+}" if amount else ""
        case outcomes.Forbid(what=what):
            return f"no {what.replace('-', ' ')}"
        case outcomes.SufferDrain(what=what):
            return f"its {what} drained"
        case outcomes.CountUp():
            return ""
        case outcomes.RegainHitPoints(fully=True):
            return "heals fully"
        case outcomes.RegainHitPoints(dice=dice, plus=plus):
            return "heals" if plus == "amount" else f"heals {dice}"
        case outcomes.GainTemp(dice=dice):
            return f"{dice} temporary hit points"
        case outcomes.SetHitPoints(hp=hp):
            return f"left at {hp} hit points"
        case outcomes.SetLifeState(state=state):
            return state
        case outcomes.EndEffects(labels=labels):
            return f"ends {', '.join(labels)}".strip()
        case outcomes.UseEntry(entry=words) | outcomes.LogNote(text=words):
            return words
        case GiveEffect(conditions=conditions, label=label):
            return " and ".join(conditions) or label or "its effect"
        case MakeSave(ability=ability):
            return f"{ability.capitalize()} save" + (f" or {failure_text(outcome)}" if outcome.failure else "")
        case Contest(then=then):
            return f"a contest, or {outcomes_text(then)}"
        case Branch(then=then, otherwise=otherwise):
            return " or ".join(filter(None, (outcomes_text(otherwise), outcomes_text(then))))
        case RollOnTable(rows=rows):
            return f"a d{max(row.up_to for row in rows)} on its table"
    return word_of(outcome).replace("-", " ")
