"""What Enter would do, in one line. No die is rolled for it, so it reveals nothing."""

from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.command import Command, Together
from flatfoot.fight.rolls import NoDice, RollNeeded
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.hit_chance import aimed, chance
from flatfoot.rules.armor.defenses import bonus_text, defense_text
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.refusal import Refusal
from flatfoot.views.log_wording import lines_of
from flatfoot.views.styled_text import Line, joined

SHOWN_LINES = 6
MOST_FACES = 300  # the total of all dice's faces up to which the mean is quick enough to show as one types


def preview(fight: Fight, command: Command) -> Line:
    """Return what the command would do, or raise the refusal that it would meet before its first roll."""
    if isinstance(command, MakeAttack) and command.called is None and command.attack.bonus is not None:
        return _attack(fight, command)
    try:
        step = run_command(fight, command, NoDice())
    except RollNeeded as stop:
        lines = [*lines_of(stop.events, stop.names)[-SHOWN_LINES:], (("em", stop.request.prompt),)]
    else:
        lines = lines_of(step.events, step.logged_names)[:SHOWN_LINES] or [(("", step.title),)]
    if _has_weapon_total(command) and (note := system_of(fight.rules).total_note(fight.rules)):
        lines.append((("", note),))
    return joined(lines)


def _has_weapon_total(command: Command) -> bool:
    if isinstance(command, Together):
        return any(map(_has_weapon_total, command.commands))
    if not isinstance(command, MakeAttack) or not command.attack.with_weapon:
        return False
    return any(not part.dice.groups for part in parse_damage(command.attack.given)[:1])


def percent(share: float) -> str:
    """Return a share as a percentage that is never rounded to a certainty."""
    if 0.995 <= share < 1 - 1e-9:
        return ">99%"
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def is_light(damage: str) -> bool:
    """Return whether there is damage, and few enough dice to work out its mean between two keys."""
    parts = parse_damage(damage)
    return 0 < len(parts) <= 3 and sum(part.dice.highest - part.dice.lowest for part in parts) <= MOST_FACES


def mean_damage(fight: Fight, attack: MakeAttack) -> float | None:
    """Return an attack's mean damage, misses included. None if it is not known, or would delay a key."""
    if not is_light(attack.attack.given or attack.attack.known):
        return None
    from flatfoot.forecast.odds.damage_odds import odds

    try:
        return odds(fight, attack).mean
    except Refusal:
        return None


def _attack(fight: Fight, attack: MakeAttack) -> Line:
    rules, stats = fight.rules, attack.attack
    roll = aimed(fight, attack)[0]
    mean = mean_damage(fight, attack)
    average = "" if mean is None else f" · {mean:.1f} damage on average"
    owner = "" if attack.by is None else f"{fight.combatants[attack.by].name}'s "
    return (
        ("", owner),
        ("strong", f"{stats.name or 'attack'} {bonus_text(stats.bonus or 0, rules)}"),
        ("", f" against {fight.combatants[attack.target].name}'s "),
        ("accent", f"{roll.defense_name} {defense_text(roll.defense, rules)}"),
        ("", f" · hits {percent(chance(fight, attack).hit)}{average}"),
        ("", " · Enter rolls it, or add the total you rolled"),
    )
