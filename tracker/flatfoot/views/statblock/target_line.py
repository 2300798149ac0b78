"""The line above a stat block's actions: whom they would go to, and the defense that the first attack would meet."""

from collections.abc import Sequence
from typing import NamedTuple

from flatfoot.fight.state import Fight
from flatfoot.rules.armor.defenses import defense_name, defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import next_step_text, wear_of
from flatfoot.rules.attack import Attack, AttackOptions, default_attack
from flatfoot.rules.breakdown import COVER, Term
from flatfoot.rules.combat.attack_roll import is_flat_footed_against
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.statblock.block_parts import Span, Text


class TargetLine(NamedTuple):
    text: Text = ()
    arithmetic: tuple[str, ...] = ()


def meets_touch(attacker: Combatant | None, flags: frozenset[str], rules: RuleSet) -> bool:
    """Return whether the attacker's first attack, with these flags, is against touch AC."""
    action = default_attack(attacker)
    return rules.touch and ("touch" in flags or (action is not None and "touch" in action.forms))


def target_line(
    fight: Fight, attacker: Combatant, targets: Sequence[Combatant], options: AttackOptions, choices: Sequence[str] = ()
) -> TargetLine:
    """Return a line such as "Against Rogue, AC 17". `choices` are options to name at its end."""
    text = _warnings(attacker, targets)
    arithmetic: tuple[str, ...] = ()
    if not targets:
        text.append(Span("Select a target", "note"))
    elif len(targets) > 1:
        text += [Span("Against ", "plain"), Span(f"{len(targets)} targets", "figure")]
        arithmetic = (", ".join(target.name for target in targets),)
    else:
        (target,) = targets
        text += [Span("Against ", "plain"), Span(target.name, "character" if target.friendly else "figure")]
        if target.state != "dead":
            defense, arithmetic = _defense(fight, attacker, target, options)
            text.append(Span(f", {defense}", "plain"))
    text += [Span(f" · {choice}", "plain") for choice in choices]
    return TargetLine(tuple(text), arithmetic)


def _warnings(attacker: Combatant, targets: Sequence[Combatant]) -> list[Span]:
    """Warn of unlikely targets. The selection outlasts the turn, so it is often the last attacker's."""
    dead = sum(target.state == "dead" for target in targets)
    own = sum(target.state != "dead" and target.friendly == attacker.friendly for target in targets)
    words = ("Dead target", "Own side") if len(targets) == 1 else (f"{dead} dead", f"{own} on its own side")
    return [Span(f"{text} · ", "warning") for text, count in zip(words, (dead, own), strict=True) if count]


def _defense(
    fight: Fight, attacker: Combatant, target: Combatant, options: AttackOptions
) -> tuple[str, tuple[str, ...]]:
    """Return the defense with its name, and the sentences that explain it."""
    rules = fight.rules
    touch = meets_touch(attacker, options.flags, rules)
    caught = is_flat_footed_against(attacker, target, rules, fight.round)
    defending = target if caught else system_of(rules).defended(target, Attack(spend=options.spend), rules)[0]
    number = defenses(defending, rules).against(touch=touch, caught=caught).plus(Term(COVER, "cover", options.cover))
    name = defense_name(rules, touch=touch, caught=caught)
    wear = wear_of(target, rules)
    sum_text = f"{target.name}’s {name}: {number.total}{' ascending' if rules.descending else ''} = {number}"
    wear_text = next_step_text(wear, rules) if rules.wear and wear.most else ""
    return f"{name} {defense_text(number, rules)}", (sum_text, wear_text)
