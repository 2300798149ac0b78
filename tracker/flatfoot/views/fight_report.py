"""The fight as `play --json` and `show` give it."""

from collections.abc import Iterator

from flatfoot.fight.state import Fight
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.hit_points import hp, max_hp


def state_of(fight: Fight) -> dict[str, object]:
    return {
        "round": fight.round,
        "turn": fight.actor.name if fight.actor else None,
        "combatants": [_combatant(who, fight) for who in fight.combatants.values()],
    }


def order_of(fight: Fight) -> list[str]:
    lines = [f"Round {fight.round}" if fight.round else "The fight has not started."]
    for who in fight.combatants.values():
        pointer = ">" if fight.acting(who) else " "
        initiative = "" if who.initiative is None else who.initiative
        lines.append(f"{pointer} {initiative:>3} {who.name}: {', '.join(_notes(who, fight))}")
    return lines


def _notes(who: Combatant, fight: Fight) -> Iterator[str]:
    rules = fight.rules
    left = hp(who, rules)
    yield f"took {who.lost}" if left is None else f"{left}/{max_hp(who, rules)} hp"
    yield f"{system_of(rules).defense_name} {defense_text(defenses(who, rules).normal, rules)}"
    if not who.up:
        yield who.state
    elif who.away:
        yield who.away
    if why := flat_footed(who, rules, fight.round):
        yield f"flat-footed ({why})"
    for effect in who.effects:
        yield effect.title


def _combatant(who: Combatant, fight: Fight) -> dict[str, object]:
    rules = fight.rules
    system = system_of(rules)
    numbers = defenses(who, rules)
    wear = wear_of(who, rules)
    figure = system.figure(who, rules)
    figures = {system.figure_field: figure.text} if figure and figure.text else {}
    checks = (q.dc for q in fight.questions if (q.kind, q.who) == ("concentration", who.id))
    return {
        "name": who.name,
        "initiative": who.initiative,
        "hp": hp(who, rules),
        "max_hp": max_hp(who, rules),
        "temp_hp": who.temp,
        "state": who.state,
        "defense": numbers.normal.total,
        "touch": numbers.touch.total,
        "flat": numbers.flat.total,
        "flat_footed": bool(flat_footed(who, rules, fight.round)),
        "soak": figures.get("soak"),
        "armor_value": int(figures["armor-value"]) if "armor-value" in figures else None,
        "marks": wear.marks,
        "steps": wear.steps,
        "broken": wear.broken,
        "conditions": who.conditions,
        "effects": [effect.label for effect in who.effects if not effect.condition],
        "concentrating": bool(who.concentration),
        "concentration_dc": next(checks, None),
        "death_saves": [who.successes, who.failures],
    }
