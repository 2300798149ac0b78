"""What a creature does on its turn in a forecast."""

from msgspec import Struct

from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.fight.effects.limited_uses import LEGENDARY, costs
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.damage import parse_damage


class TurnOption(Struct, frozen=True):
    """One way to spend a turn: an entry of the stat block, and the actions that it makes."""

    entry: Action
    steps: tuple[Action, ...]  # each picks its own targets


class Tactics(Struct, frozen=True):
    """A creature's options, the best first. It takes the first that is ready."""

    turn: tuple[TurnOption, ...]
    legendary: tuple[TurnOption, ...]

    @property
    def steps(self) -> list[Action]:
        return [step for option in self.turn + self.legendary for step in option.steps]

    @property
    def played(self) -> set[Action]:
        return {*self.steps, *(option.entry for option in self.turn + self.legendary)}


def harms(action: Action) -> bool:
    return bool(_damage(action) or follow_up(action))


def follow_up(action: Action) -> Action | None:
    """Return the damaging save that a hit brings, such as a spider's poison."""
    return next((Action(action.name, save=rider.save) for rider in riders(action) if _saved_against(rider)), None)


def reach(action: Action, area: int) -> int:
    """Return how many targets the action has."""
    return area if action.save and action.save.area and not action.attack else 1


def extras(who: Combatant, *, first: bool) -> tuple[Rider, ...]:
    """Return the extra damage that goes with an attack.

    Sneak attack goes with the first attack of a turn. Other extras cost something that no stat block counts.
    """
    return tuple(r for r in who.creature.extras if r.crit_only or (first and "sneak" in r.label.casefold()))


def sneaks(who: Combatant) -> bool:
    return extras(who, first=True) != extras(who, first=False)


def tactics(who: Combatant, area: int) -> Tactics:
    """Rank the creature's options: limited save actions first, then by average damage, down to one that is free."""

    def worth(option: TurnOption) -> float:
        return sum(reach(step, area) * part.dice.mean for step in option.steps for part in parse_damage(_damage(step)))

    def breath(option: TurnOption) -> bool:
        return bool(option.entry.save and not option.entry.attack and costs(who, option.entry))

    options = [option for action in who.creature.actions if (option := _option(who, action)).steps]
    own = [option for option in options if option.entry.kind in ("action", "spell")]
    usual = _usual_option(who, own)
    special = [o for o in own if o.entry.kind == "spell" or not (o.entry.routine or _plain_attack(who, o.entry))]
    better = [o for o in special if breath(o) or worth(o) > worth(usual)] if usual else own
    ranked = sorted(better, key=lambda option: (not breath(option), -worth(option))) + ([usual] if usual else [])
    last = next((n for n, option in enumerate(ranked) if not costs(who, option.entry)), len(ranked))
    legendary = [o for o in options if any(key == LEGENDARY for key, _, _ in costs(who, o.entry))]
    legendary.sort(key=lambda option: (not option.steps[0].attack, -worth(option) / max(1, option.entry.cost)))
    attacks = [option for option in legendary if option.steps[0].attack]
    return Tactics(tuple(ranked[: last + 1]), tuple(attacks or legendary))


def _option(who: Combatant, action: Action) -> TurnOption:
    steps = multiattack_steps(who, action) if action.rays or (action.routine and not action.attack) else [action]
    return TurnOption(action, tuple(filter(harms, steps)))


def _usual_option(who: Combatant, options: list[TurnOption]) -> TurnOption | None:
    """Return the creature's multiattack; with none, its first attack, as many times as it has attacks."""
    for option in options:
        if option.entry.routine and not costs(who, option.entry):
            return option
    first = next((a for a in who.creature.attacks if a.kind in ("action", "spell") and _plain_attack(who, a)), None)
    if first is None:
        return None
    return _option(who, first) if first.rays else TurnOption(first, (first,) * who.creature.attacks_per_turn)


def _plain_attack(who: Combatant, action: Action) -> bool:
    return bool(action.attack) and harms(action) and not costs(who, action)


def _damage(action: Action) -> str:
    return action.attack.damage if action.attack else action.save.damage if action.save else action.damage


def riders(action: Action) -> tuple[Rider, ...]:
    return action.attack.riders if action.attack else ()


def _saved_against(rider: Rider) -> bool:
    return bool(rider.save and rider.save.damage and not rider.crit_only)


POTION = "2d4+2"
