"""One attack against one target: what it rolls, what it must reach, and the blow that a hit becomes."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.armor.defenses import defense_name, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.attack import ORDINARY, Attack
from flatfoot.rules.breakdown import COVER, Breakdown, Term
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.damage import UNTYPED, DamagePart, DamageParts, parse_damage, with_first_dice
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice, Group, parse_dice
from flatfoot.rules.effect import Effect, called_advantage, net_advantage
from flatfoot.rules.ruleset import RuleSet


class AttackRoll(Struct, frozen=True):
    bonus: Dice  # added to the d20, with any dice from effects
    advantage: int
    defense: Breakdown
    defense_name: str
    defender: Combatant  # the target once it has defended itself, hit or miss
    can_crit: bool
    sure_crit: bool  # any hit is a crit
    hit: Damage
    crit: Damage
    marks_from: int | None = None  # a miss that reaches this total was turned by the armor, and marks it

    def hits(self, face: int | None, total: int) -> bool:
        return attack_hits(face, total - self.defense.total)

    def marks_on_miss(self, face: int | None, total: int | None) -> bool:
        """Return whether a miss with this roll struck the armor."""
        return self.marks_from is not None and total is not None and face != 1 and total >= self.marks_from

    def crits(self, face: int | None) -> bool:
        return self.can_crit and (self.sure_crit or face == 20)

    def blow(self, face: int | None, total: int | None) -> Damage:
        blow = self.crit if self.crits(face) else self.hit
        return blow if total is None else replace(blow, over=total - self.defense.total)


def attack_hits(face: int | None, over: int) -> bool:
    """Whether an attack hits, when its total is `over` the defense."""
    return face == 20 or (face != 1 and over >= 0)


def d20(advantage: int) -> Dice:
    return Dice((Group(2, 20, advantage) if advantage else Group(1, 20),))


def attack_roll_for(
    swing: Attack, attacker: Combatant, target: Combatant, rules: RuleSet, round_number: int
) -> AttackRoll:
    attacker_effects = [] if swing.bare else attacker.effects_in_force(rules)
    target_effects = [] if swing.bare else target.effects_in_force(rules)
    flags = swing.flags if rules.touch else swing.flags - {"touch"}
    touch = "touch" in flags
    caught = is_flat_footed_against(attacker, target, rules, round_number)

    meeting = defender = target
    if not caught and not swing.bare:
        meeting, defender = system_of(rules).defended(target, swing, rules)
    numbers = defenses(meeting, rules)
    defense = numbers.against(touch=touch, caught=caught)
    if swing.cover:
        defense = defense.plus(Term(COVER, "cover", swing.cover))

    advantage = _lean(flags, attacker_effects, target_effects) if rules.game.advantage else 0
    helpless = "ranged" not in flags and any(effect.melee_crits for effect in target_effects)
    hit = Damage(
        _damage(swing, attacker, target, attacker_effects, rules),
        flags | {"advantage"} if advantage > 0 else flags,
        weapon="" if swing.bare else swing.weapon,
        completes=_added_to_a_total(swing, attacker, target, rules),
        full_at=_maxima(system_of(rules).known(parse_damage(swing.known), swing, attacker, rules)),
    )
    marks_from = None
    if not touch and _miss_can_mark(hit, swing, target, rules):
        marks_from = numbers.against(touch=True, caught=caught).total + swing.cover
    return AttackRoll(
        _bonus(swing, attacker_effects),
        advantage,
        defense,
        defense_name(rules, touch=touch, caught=caught),
        defender,
        can_crit=rules.crit != "none" and not target.creature.adamantine,
        sure_crit="crit" in flags or helpless,
        hit=hit,
        crit=replace(hit, parts=_crit_damage(hit.parts, swing, attacker, target, attacker_effects, rules), crit=True),
        marks_from=marks_from,
    )


def _miss_can_mark(hit: Damage, swing: Attack, target: Combatant, rules: RuleSet) -> bool:
    """A weapon whose damage nobody has given counts as physical."""
    if not (rules.wear and rules.wear_trigger == "struck" and system_of(rules).armor_turns_blows):
        return False
    unknown_weapon = not hit.parts and swing.with_weapon and not swing.harmless
    physical = unknown_weapon or any(part.physical for part in hit.parts)
    return physical and hit.attack and wear_of(target, rules).left


def is_flat_footed_against(attacker: Combatant, target: Combatant, rules: RuleSet, round_number: int) -> bool:
    """The target is flat-footed against this attacker."""
    if flat_footed(target, rules, round_number):
        return True
    exempt = target.creature.overrides.flat_footed is False or attacker.id == target.id
    return rules.flat_footed and not exempt and attacker.has("hidden", rules)


def _lean(flags: frozenset[str], attacker_effects: list[Effect], target_effects: list[Effect]) -> int:
    advantages = [*called_advantage(flags), *(effect.attacks for effect in attacker_effects)]
    for effect in target_effects:
        if "ranged" in flags and effect.attacked_at_range is not None:
            advantages.append(effect.attacked_at_range)
        else:
            advantages.append(effect.attacked)
    return net_advantage(advantages)


def _bonus(swing: Attack, effects: list[Effect]) -> Dice:
    bonus = Dice((), swing.bonus or 0)
    for effect in effects:
        if effect.to_hit:
            bonus = bonus.plus(parse_dice(effect.to_hit))
    return bonus


def _damage(
    swing: Attack, attacker: Combatant, target: Combatant, effects: list[Effect], rules: RuleSet
) -> DamageParts:
    known = parse_damage(swing.known)
    damage = parse_damage(swing.given) if swing.given else known
    if swing.given and not swing.bare:
        damage = _typed_like(damage, known)
    if not damage:
        return damage
    typed_total = _is_typed_total(swing, damage)
    damage = system_of(rules).attack_damage(damage, swing, attacker, target, rules)
    added = [rider.damage for rider in swing.extras if not rider.crit_only]
    if not typed_total:
        added += [effect.to_damage for effect in effects if _adds_damage(effect, swing)]
    for text in added:
        for part in parse_damage(text):
            in_the_total = typed_total and part.type == UNTYPED  # as a sneak attack is
            if not in_the_total:
                damage = _with_part(damage, part)
    return damage


def _crit_damage(
    damage: DamageParts, swing: Attack, attacker: Combatant, target: Combatant, effects: list[Effect], rules: RuleSet
) -> DamageParts:
    """Return a crit's damage. A typed total is final, unless it is an ordinary roll of dice that are known."""
    given = parse_damage(swing.given)
    if not _is_typed_total(swing, given):
        return damage + _crit_only(swing, damage)
    if ORDINARY not in swing.flags or swing.bare or not swing.known:
        return damage
    totals, extras = damage[: len(given)], damage[len(given) :]
    counted = tuple(rider for rider in swing.extras if all(p.type == UNTYPED for p in parse_damage(rider.damage)))
    own = _damage(replace(swing, given="", extras=counted), attacker, target, effects, rules)
    return _with_their_dice(totals, own) + extras + _crit_only(swing, damage)


def _with_their_dice(totals: DamageParts, own: DamageParts) -> DamageParts:
    """Give each typed total the attack's dice of its type. The first total stands for all other types too."""
    types = [part.type for part in totals]
    behind = [Dice()] * len(totals)
    for part in own:
        n = types.index(part.type) if part.type in types else 0
        behind[n] = behind[n].plus(part.dice)
    pairs = zip(totals, behind, strict=True)
    return tuple(replace(part, once=True, rolled_from=dice) if dice.added else part for part, dice in pairs)


def _with_part(damage: DamageParts, part: DamagePart) -> DamageParts:
    """Untyped dice, such as a sneak attack's, join the first part."""
    if part.type == UNTYPED:
        return with_first_dice(damage, damage[0].dice.plus(part.dice))
    return (*damage, part)


def _is_typed_total(swing: Attack, damage: DamageParts) -> bool:
    return bool(swing.given) and not any(part.dice.groups for part in damage)


def _adds_damage(effect: Effect, swing: Attack) -> bool:
    if effect.damage_needs == "weapon":
        return swing.with_weapon
    if effect.damage_needs == "melee":
        return swing.with_weapon and "ranged" not in swing.flags
    return True


def _added_to_a_total(swing: Attack, attacker: Combatant, target: Combatant, rules: RuleSet) -> int:
    """What the system adds to any total that the table calls, found by calling 0."""
    (part,) = system_of(rules).attack_damage((DamagePart(Dice()),), replace(swing, given="0"), attacker, target, rules)
    return part.dice.modifier


def _crit_only(swing: Attack, damage: DamageParts) -> DamageParts:
    """Dice that only a crit adds are rolled once and never maximized."""
    riders = (rider for rider in (*swing.riders, *swing.extras) if rider.crit_only)
    parts = (part for rider in riders for part in _typed_like(parse_damage(rider.damage), damage))
    return tuple(replace(part, once=True) for part in parts)


def _typed_like(damage: DamageParts, model: DamageParts) -> DamageParts:
    """Untyped parts take the type of the attack's own first part."""
    return tuple(replace(p, type=model[0].type) if model and p.type == UNTYPED else p for p in damage)


def _maxima(known: DamageParts) -> tuple[int, ...]:
    """The totals that show its physical dice at their maximum: those parts alone, or all of it."""
    physical = [part.dice for part in known if part.physical]
    if not any(dice.added for dice in physical):
        return ()
    return sum(dice.highest for dice in physical), sum(part.dice.highest for part in known)
