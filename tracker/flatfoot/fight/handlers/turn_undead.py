"""A cleric's turning of the undead: one d20 against the table, and 2d6 hit dice of them, the weakest first."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.damage.apply_damage import apply_damage
from flatfoot.fight.damage.roll_damage import roll_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.features.interpreter import Playing
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.clock import SECONDS
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.old_school_words import TurnUndead
from flatfoot.rules.features.rule import Affliction
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.turning import Result, column_of, hit_dice_to_turn, turning_result

TURNED = Affliction(label="Turned", note="it flees, and fights only if cornered", seconds=SECONDS["turn"], times="2d4")
FAILED = Affliction(label="Cannot turn again", note="its last try failed against some of them", seconds=SECONDS["turn"])


def turn_undead(outcome: TurnUndead, draft: FightDraft, playing: Playing) -> None:
    cleric, cause = draft[playing.me], Cause(playing.name, playing.me)
    level = cleric.creature.level
    if not level:
        raise Refusal(f"Turning depends on {cleric.name}'s level, which is not known. Give it first.")
    undead = sorted((draft[who] for who in playing.living(outcome.on, draft)), key=_strength)
    results = {who.id: turning_result(level, who.creature) for who in undead}
    face = _roll(draft, cleric, playing.name, "1d20") if any(isinstance(r, int) for r in results.values()) else 0
    beaten = [who for who in undead if (needs := results[who.id]) in ("T", "D") or (needs and face >= int(needs))]
    affected = _within(beaten, _roll(draft, cleric, playing.name, "2d6")) if beaten else []

    damaged = [who.id for who in affected if results[who.id] == "D"]
    damage = Damage(parse_damage(f"{level}d8"), frozenset(["direct", "exact"]))
    rolled = roll_damage(draft, damage, cleric) if damaged else None
    for who in undead:
        if who not in affected:
            draft.log(events.Unaffected(who.id, playing.name))
            draft.log(events.RiderQuoted(_why_not(results[who.id], is_beaten=who in beaten)))
            continue
        if rolled and who.id in damaged:
            draft.log(events.EffectActed(who.id, playing.name))
            apply_damage(draft, damage, rolled, who.id, cleric.id)
        _put_to_flight(draft, who.id, cause)
    if len(beaten) < len(undead):
        afflict(draft, cleric.id, [FAILED], cause)


def _put_to_flight(draft: FightDraft, who: int, cause: Cause) -> None:
    """The turned count as down for morale and XP, as those who flee do, for as long as it lasts, and in plain view."""
    afflict(draft, who, [TURNED], cause)
    effects = (replace(e, helpless=True, seen=True) if e.label == TURNED.label else e for e in draft[who].effects)
    draft.change(who, effects=tuple(effects))


def _strength(who: Combatant) -> tuple[int, int]:
    """Within a column the one worth less XP is the weaker, as a ghoul is beside a ghast."""
    return column_of(who.creature), who.creature.xp or 0


def _why_not(needs: Result | None, *, is_beaten: bool) -> str:
    if is_beaten:
        return "the hit dice ran out"
    return f"that needs {needs}" if needs else "that needs a higher level"


def _within(undead: list[Combatant], hit_dice: int) -> list[Combatant]:
    """Return the first few, whom these hit dice cover. One is always affected."""
    covered = []
    for who in undead:
        hit_dice -= hit_dice_to_turn(who.creature)
        if hit_dice < 0:
            break
        covered.append(who)
    return covered or undead[:1]


def _roll(draft: FightDraft, cleric: Combatant, name: str, text: str) -> int:
    dice = parse_dice(text)
    request = RollRequest(f"turning {text}", cleric, f"{cleric.name}: {dice} for {name}", dice, ("shown",))
    total = draft.dice.roll(request).value(dice)
    draft.log(events.TableRolled(cleric.id, name, str(dice), total))
    return total
