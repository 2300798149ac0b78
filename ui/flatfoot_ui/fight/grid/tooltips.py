"""The sentences behind the grid's numbers, for tooltips, screen readers and the pane."""

from flatfoot.fight.effects.durations import duration_text
from flatfoot.fight.extra_turns import extra_turn_counts
from flatfoot.fight.facts.field_table import FIELDS
from flatfoot.fight.secrecy import players_see
from flatfoot.fight.state import Fight
from flatfoot.phrases import listed
from flatfoot.rules.armor.defenses import defense_name, defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import next_step_text, wear_of
from flatfoot.rules.breakdown import Breakdown
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import hp, max_hp_breakdown
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.views.effect_meaning import meaning, spell_behind
from flatfoot_ui.fight.grid.spent_uses import spent_of

_REASONS = {
    "hasn't acted": "it is round 1 and its first turn has not begun",
    "GM's call": "the GM says so",
}


def estimate(lacks: str) -> str:
    return f"An estimate: nobody has given its {FIELDS[lacks].label}. Click to give it." if lacks else ""


def sum_of(defense: Breakdown, fight: Fight) -> str:
    parts = str(defense)
    text = f" = {parts}" if " " in parts else ""
    return f"{text}, which is {defense.total} ascending" if fight.rules.descending else text


def defense(who: Combatant, fight: Fight, *, touch: bool, caught: bool) -> list[str]:
    rules = fight.rules
    number = defenses(who, rules).against(touch=touch, caught=caught)
    name = defense_name(rules, touch=touch, caught=caught)
    said = [f"{name[0].upper()}{name[1:]} {defense_text(number, rules)}{sum_of(number, fight)}", estimate(number.lacks)]
    if touch and not caught and flat_footed(who, rules, fight.round):
        said.append(defense(who, fight, touch=True, caught=True)[0])
    if number.overridden:
        said.append("Double-click and leave it empty to put it back.")
    return said


def figure(who: Combatant, fight: Fight) -> list[str]:
    found = system_of(fight.rules).figure(who, fight.rules)
    return [found.detail, estimate(found.lacks)] if found else []


def health(who: Combatant, fight: Fight) -> list[str]:
    most = max_hp_breakdown(who, fight.rules)
    if most is None:
        return [f"No hit points were given. It has taken {who.lost}.", "Type =20 to give them, or =0 to drop it."]
    temp = f", and {who.temp} temporary" if who.temp else ""
    return [f"{hp(who, fight.rules)} of {max(1, most.total)} hit points{temp} ({most}).", estimate(most.lacks)]


def armor(who: Combatant, fight: Fight) -> list[str]:
    wear = wear_of(who, fight.rules)
    marks = f"{wear.marks} of {wear.limit} marks. It has lost {wear.steps} of {wear.most} steps." if wear.most else ""
    if wear.most and who.creature.overrides.limit is not None:
        marks += " The number of marks is set by the GM."
    return [next_step_text(wear, fight.rules), marks]


def status(who: Combatant, fight: Fight) -> list[str]:
    why = flat_footed(who, fight.rules, fight.round)
    said = [f"Flat-footed: {_REASONS.get(why, f'it is {why}')}."] if why else []
    if who.creature.turns > 1:
        counts = [] if initiative_of(fight.rules).by_side else extra_turn_counts(who)
        when = f", on counts {listed([str(count) for count in (who.initiative, *counts)])}" if counts else ""
        said.append(f"It takes {who.creature.turns} turns each round{when}.")
    if who.state == "dying":
        said.append(f"Dying. Death saves: {who.successes} saved, {who.failures} failed.")
    if who.creature.overrides.flat_footed is False and fight.rules.flat_footed:
        said.append("Not flat-footed: the GM says so. Edit it to change that.")
    for effect in who.effects:
        summary = ", ".join(
            filter(None, [effect.title, duration_text(effect, fight), secrecy_note(effect, who, fight)])
        )
        said.append(f"{summary}. {meaning(effect, fight)}".strip())
        if (spell := spell_behind(effect, fight)) and spell not in said:
            said.append(spell)
    if who.concentration:
        said.append(f"Concentrating on {who.concentration}.")
    if spent := spent_of(who):
        said.append(f"Left: {', '.join(f'{name} {left}' for name, (left, _) in spent.items())}.")
    badges = system_of(fight.rules).badges(who, fight.rules)
    return said + [f"{badge}: {text}." for badge, text in badges.items()]


def secrecy_note(effect: Effect, bearer: Combatant, fight: Fight) -> str:
    """Say what the players see of an effect, or nothing if they see all of it."""
    sight = players_see(effect, bearer, fight)
    if sight.title == effect.title:
        return ""
    if sight.conditions == (effect.title,):
        return "shown to players with no countdown" if effect.ends else ""
    instead = sight.title or ", ".join(sight.conditions)
    return f"shown to players as “{instead}”" if instead else "not shown to players"
