"""Rolling damage, or taking the table's total for it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import DiceSum
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import ORDINARY
from flatfoot.rules.combat.critical_hits import apply_crit_formula
from flatfoot.rules.combat.damage_resolution import damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import UNTYPED, DamagePart, damage_text, parse_damage
from flatfoot.rules.damage_roll import Damage, DamageRoll
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet


class RolledDamage(Struct, frozen=True):
    rolls: Sequence[DamageRoll]
    sums: Sequence[tuple[int, int]]  # what the added and the subtracted dice of each roll show

    @property
    def total(self) -> int:
        return sum(roll.amount(*shown) for roll, shown in zip(self.rolls, self.sums, strict=True))


def roll_damage(
    draft: FightDraft, damage: Damage, roller: Combatant | None, called: Roll | None = None, about: int = 0
) -> RolledDamage:
    """Roll each part of the damage and log it. `called` is the table's roll for the first part that has dice."""
    rolls, sums = [], []
    for n, wanted in enumerate(damage_rolls_of(damage, draft.rules)):
        made, roll = wanted, Roll()
        if wanted.dice.groups:
            request = replace(damage_request(damage, n, wanted, roller, draft.rules), about=about)
            roll, called = draft.dice.roll(request, called), None
            if roll.total is not None:
                made, roll = _from_total(draft, roll, request, damage.parts[n])
        rolls.append(made)
        sums.append((roll.shown or 0, roll.less))
        amount = made.amount(*sums[-1])
        draft.log(events.DamageRolled(amount, made.type, _for_log(made, roll), made.maximized, made.factor))
        if made is not wanted:
            note_if_above_maximum(draft, amount, wanted)
    return RolledDamage(rolls, sums)


def damage_request(damage: Damage, n: int, roll: DamageRoll, roller: Combatant | None, rules: RuleSet) -> RollRequest:
    """Return the request for the nth part of the damage. Proficiency goes to the first part only."""
    part = damage.parts[n]
    added_to_total = damage.added_to_total if n == 0 and not part.rolled_from else 0
    note = system_of(rules).total_note(rules) if n == 0 and damage.attack and "spell" not in damage.flags else ""
    crit_only = damage.crit and part.once and not part.rolled_from
    name = f"The crit's extra {_name(roll.type).lower()}" if crit_only else _name(roll.type)
    prompt = f"{name}: {instructions(roll.without(added_to_total))}"
    critical = damage.crit and not part.once and rules.crit != "none"
    return RollRequest(
        "damage",
        roller,
        prompt,
        roll.dice,
        damage_roll=roll,
        added_to_total=added_to_total,
        note=note,
        critical=critical,
    )


def with_corrected_totals(draft: FightDraft, text: str) -> str:
    """Return typed damage with the GM's later corrections of the totals in it."""
    parts = corrected = parse_damage(text)
    for n, part in enumerate(parts):
        if not part.dice.groups:
            total = draft.dice.stated(RollRequest("typed damage", None, _name(part.type), None), part.dice.modifier)
            corrected = (*corrected[:n], replace(part, dice=Dice((), total)), *corrected[n + 1 :])
    return text if corrected == parts else damage_text(corrected)


def note_if_above_maximum(draft: FightDraft, total: int, roll: DamageRoll) -> None:
    """Log that a typed total is more than its dice can give. It stands: players have bonuses that nobody entered."""
    if total > roll.most:
        draft.log(events.AboveMaximum(roll.most))


def _from_total(draft: FightDraft, called: Roll, request: RollRequest, part: DamagePart) -> tuple[DamageRoll, Roll]:
    """Return a called total as damage. One that was called before the hit became a crit gains the crit formula."""
    total = Dice((), (called.total or 0) + request.added_to_total)
    if ORDINARY not in called.flags:
        return DamageRoll(total, part.type), Roll()
    made = apply_crit_formula(DamagePart(total, part.type, rolled_from=part.dice), draft.rules.crit)
    if not made.dice.groups:
        return made, Roll()
    prompt = f"Roll {Dice(made.dice.groups)} more"
    return made, draft.dice.roll(RollRequest("crit dice", request.roller, prompt, made.dice, ("shown",)))


def _for_log(made: DamageRoll, roll: Roll) -> DiceSum | None:
    if made.dice.groups:
        return roll.for_log(made.dice)
    return DiceSum(str(made.dice)) if made.maximized or made.factor > 1 else None


def _name(damage_type: str) -> str:
    return "Damage" if damage_type == UNTYPED else f"{damage_type.capitalize()} damage"


def instructions(roll: DamageRoll) -> str:
    """Return what to do with real dice, such as "roll 2d6, add 15"."""
    fixed = roll.maximized + roll.dice.modifier
    steps = [f"roll {Dice(roll.dice.groups)}"]
    if fixed:
        steps.append(f"add {fixed}" if fixed > 0 else f"take off {-fixed}")
    if roll.factor > 1:
        steps.append("then double it")
    return ", ".join(steps)
