"""One attack against one target: what it rolls, what it must reach, and the damage of a hit or a crit."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.armor.defenses import defense_name, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.attack import DART, NO_CRIT, ORDINARY, Attack
from flatfoot.rules.breakdown import COVER, Breakdown, Term
from flatfoot.rules.combat.weapon_handling import as_wielded, crit_dice, weapon_means
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.gear import weapon_of
from flatfoot.rules.damage import UNTYPED, DamagePart, DamageParts, damage_text, parse_damage, with_first_dice
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.effect import called_advantage, net_advantage
from flatfoot.rules.features.magic_words import MagicWeapon, SeeThrough
from flatfoot.rules.features.outcomes import DefenseBonus, ExtraDamage
from flatfoot.rules.features.rule import When
from flatfoot.rules.held_rules import HeldRule, lasting_modifiers
from flatfoot.rules.moments.modifiers import NO_MODIFIERS, Modifiers, modifiers_at
from flatfoot.rules.moments.moment import Candidate, Moment
from flatfoot.rules.moments.scene import EmptyScene, Scene
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.spells.granted_actions import granting_spell

_ADVANTAGE_MEANS = {1: {"advantage"}, 0: set(), -1: {"disadvantage"}}


class AttackRoll(Struct, frozen=True):
    """Everything that is known about one attack on one target before the d20 is rolled."""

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
    reasons: str = ""  # the traits that bear on it, as in "Pack Tactics: advantage"
    crit_range: int = 20  # the lowest face that is a crit, and so hits whatever the defense
    modifiers: Modifiers = NO_MODIFIERS  # of the d20
    hit_modifiers: Modifiers = NO_MODIFIERS  # of the damage
    means: frozenset[str] = frozenset()  # as rules know the attack
    foiled_by: str = ""  # the rule that makes it miss, whatever the d20 shows

    @property
    def needs_no_roll(self) -> bool:
        return bool(self.modifiers.verdict("sure-hit"))

    def hits(self, face: int | None, total: int) -> bool:
        if self.foiled_by:
            return False
        if self.modifiers.found and (self.modifiers.verdict("pass") or self.needs_no_roll):
            return True
        return self.in_crit_range(face) or (face != 1 and total >= self.defense.total)

    def in_crit_range(self, face: int | None) -> bool:
        return face is not None and face >= self.crit_range

    def marks_on_miss(self, face: int | None, total: int | None) -> bool:
        """Return whether a miss with this roll struck the armor."""
        return self.marks_from is not None and total is not None and face != 1 and total >= self.marks_from

    def crits(self, face: int | None) -> bool:
        return self.can_crit and (self.sure_crit or self.in_crit_range(face))

    def damage_for(self, face: int | None, total: int | None) -> Damage:
        """Return the damage to roll for a hit with this d20 face and total."""
        damage = self.crit if self.crits(face) else self.hit
        return damage if total is None else replace(damage, over=total - self.defense.total)


def crit_range_of(attack: Attack, attacker: Creature, rules: RuleSet) -> int:
    """Return the lowest face of the d20 that makes this attack a critical hit."""
    if rules.crit == "none":
        return 20
    return attacker.crit_range or min(rules.crit_range, attacker.derived.crit_range if attack.with_weapon else 20)


def d20(advantage: int) -> Dice:
    return Dice((Group(2, 20, advantage) if advantage else Group(1, 20),))


def attack_roll_for(
    attack: Attack, attacker: Combatant, target: Combatant, rules: RuleSet, round_number: int
) -> AttackRoll:
    """Work out an attack with no fight around it."""
    return attack_roll_at(EmptyScene(rules, round_number), attack, attacker, target)[1]


def attack_moment(attack: Attack, attacker: Combatant, target: Combatant) -> Moment:
    """Return the moment of making an attack."""
    flags = attack.flags
    means = flags & {"magic", "spell", "silvered", "adamantine", "ranged", "two-hands", DART}
    means |= {"magic"} if "spell" in flags else set()
    means |= {"hostile"}
    if not attack.bare:
        means |= {"attack", "weapon" if attack.with_weapon else "spell"} | ({"melee"} if attack.melee else set())
        means |= weapon_means(attack, attacker.creature) if attack.with_weapon else set()
    granted = granting_spell(attacker, attack.name) if attack.level is None and "spell" in flags else None
    return Moment(
        "attack",
        attacker,
        target,
        means,
        attack.name,
        ally_near_target=True if "near" in flags else False if "alone" in flags else None,
        weapon="" if attack.bare or not attack.with_weapon else weapon_of(attack.name, attack.own_weapon)[0],
        chosen=frozenset(extra.feature or extra.label for extra in attack.extras),
        level=granted.spell_level if granted else attack.level,
        own=tuple(HeldRule(rule.name or attack.name, rule) for rule in attack.rules if not rule.reaction),
    )


def as_suffered(moment: Moment, when: When) -> Moment:
    """Return an attacker's moment as its target has it."""
    assert moment.other
    return replace(moment, when=when, who=moment.other, other=moment.who, own=())


def attack_roll_at(scene: Scene, attack: Attack, attacker: Combatant, target: Combatant) -> tuple[Attack, AttackRoll]:
    """Work out an attack's bonus, advantage, defense and damage. It is returned with the damage that rules give it."""
    rules, round_number, moment = scene.rules, scene.round, attack_moment(attack, attacker, target)
    modifiers = on_hit = NO_MODIFIERS
    if not attack.bare:
        attack = as_wielded(attack, attacker.creature)
        modifiers = modifiers_at(scene, moment) + modifiers_at(scene, as_suffered(moment, "attacked"))
        modifiers = _without_seen_through(modifiers, attacker, target, rules)
    flags = attack.flags if rules.touch else attack.flags - {"touch"}
    flags |= {"magic"} if modifiers.named(MagicWeapon) else set()
    touch = "touch" in flags
    is_flat = is_flat_footed_against(attacker, target, rules, round_number)

    defending = defender = target
    if not is_flat and not attack.bare:
        defending, defender = system_of(rules).defended(target, attack, rules)
    target_defenses = defenses(defending, rules)
    defense = target_defenses.against(touch=touch, caught=is_flat)
    if attack.cover:
        defense = defense.plus(Term(COVER, "cover", attack.cover))
    defense = defense.plus(*(Term(m.part, name, m.amount) for name, m in modifiers.named(DefenseBonus)))

    advantages = [*called_advantage(flags), *modifiers.advantages]
    if modifiers.verdict("no-advantage"):
        advantages = [one for one in advantages if one < 0]
    advantage = net_advantage(advantages) if rules.game.advantage else 0
    auto_crit = bool(modifiers.verdict("crit"))
    means = moment.means | _ADVANTAGE_MEANS[advantage]
    if not attack.bare:
        on_hit = modifiers_at(scene, replace(moment, when="hit", means=means))
        attack = _with_extra_damage(attack, on_hit)
        flags |= {"leaves-one" for _, more in on_hit.named(ExtraDamage) if more.leaves_one}
        if "half" in (on_hit + modifiers_at(scene, replace(as_suffered(moment, "struck"), means=means))).scales:
            flags |= {"halved"}
    from_effects = [more.dice for one in on_hit.found if _is_in_a_total(one.held) for more in _extra_damage(one.held)]
    hit = Damage(
        _hit_damage(attack, attacker, target, from_effects, rules),
        flags | {"advantage"} if advantage > 0 else flags,
        weapon="" if attack.bare else attack.weapon,
        added_to_total=_added_to_a_total(attack, attacker, target, rules),
        reduced=attack.reduced,
        full_damage_totals=_full_damage_totals(
            system_of(rules).own_damage(parse_damage(attack.known), attack, attacker, rules)
        ),
    )
    marks_from = None
    if not touch and _miss_can_mark(hit, attack, target, rules):
        marks_from = target_defenses.against(touch=True, caught=is_flat).total + attack.cover
    return attack, AttackRoll(
        modifiers.bonus.plus(attack.bonus or 0),
        advantage,
        defense,
        defense_name(rules, touch=touch, caught=is_flat),
        defender,
        can_crit=rules.crit != "none"
        and ("crit" in flags or not modifiers.verdict("sure-hit"))
        and not target.creature.adamantine
        and NO_CRIT not in flags,
        sure_crit="crit" in flags or auto_crit,
        hit=hit,
        crit=replace(hit, parts=_crit_damage(hit.parts, attack, attacker, target, from_effects, rules), crit=True),
        marks_from=marks_from,
        reasons=modifiers.reasons(advantage=rules.game.advantage),
        modifiers=modifiers,
        hit_modifiers=on_hit,
        means=means,
        foiled_by=modifiers.verdict("miss"),
        crit_range=crit_range_of(attack, attacker.creature, rules),
    )


def _without_seen_through(modifiers: Modifiers, attacker: Combatant, target: Combatant, rules: RuleSet) -> Modifiers:
    """Leave out the rules of either one's conditions that the other sees through."""

    def counts(one: Candidate) -> bool:
        words = lasting_modifiers(target if one.me.id == attacker.id else attacker, SeeThrough, rules)
        borne = {"", *(effect.label for effect in one.me.effects)}
        seen = {name for _, word in words if word.marked in borne for name in word.conditions}
        return not (one.held.effect and one.held.effect.label in seen)

    return Modifiers(tuple(filter(counts, modifiers.found))) if modifiers.found else modifiers


def _miss_can_mark(hit: Damage, attack: Attack, target: Combatant, rules: RuleSet) -> bool:
    """Return whether a miss could mark the armor. A weapon whose damage nobody has given counts as physical."""
    if not (rules.wear and rules.wear_trigger == "struck" and system_of(rules).armor_deflects):
        return False
    unknown_weapon = not hit.parts and attack.with_weapon and not attack.harmless
    physical = unknown_weapon or any(part.physical for part in hit.parts)
    return physical and hit.attack and wear_of(target, rules).left


def is_flat_footed_against(attacker: Combatant, target: Combatant, rules: RuleSet, round_number: int) -> bool:
    """Return whether the target is flat-footed against this attacker."""
    if flat_footed(target, rules, round_number):
        return True
    exempt = target.creature.overrides.flat_footed is False or attacker.id == target.id
    return rules.flat_footed and not exempt and attacker.has("hidden", rules)


def _hit_damage(
    attack: Attack, attacker: Combatant, target: Combatant, from_effects: list[str], rules: RuleSet
) -> DamageParts:
    """Return an ordinary hit's damage, with what the armor system, the ticked extras and effects add."""
    known = parse_damage(attack.known)
    damage = parse_damage(attack.given) if attack.given else known
    if attack.given and not attack.bare:
        damage = _typed_like(damage, known)
    if not damage:
        return damage
    typed_total = _is_typed_total(attack, damage)
    damage = system_of(rules).attack_damage(damage, attack, attacker, target, rules)
    added = [rider.damage for rider in attack.extras if not rider.crit_only]
    if not typed_total:
        added += from_effects
    for text in added:
        for part in parse_damage(text):
            in_the_total = typed_total and part.type == UNTYPED  # as a sneak attack is
            if not in_the_total:
                damage = _with_part(damage, part)
    return damage


def _crit_damage(
    damage: DamageParts, attack: Attack, attacker: Combatant, target: Combatant, from_effects: list[str], rules: RuleSet
) -> DamageParts:
    """Return a crit's damage. A typed total is final, unless it is an ordinary roll of dice that are known."""
    given = parse_damage(attack.given)
    if not _is_typed_total(attack, given):
        return damage + _crit_only_damage(attack, attacker, damage)
    if ORDINARY not in attack.flags or attack.bare or not attack.known:
        return damage
    totals, extras = damage[: len(given)], damage[len(given) :]
    counted = tuple(rider for rider in attack.extras if all(p.type == UNTYPED for p in parse_damage(rider.damage)))
    own = _hit_damage(replace(attack, given="", extras=counted), attacker, target, from_effects, rules)
    return _with_their_dice(totals, own) + extras + _crit_only_damage(attack, attacker, damage)


def _with_their_dice(totals: DamageParts, own: DamageParts) -> DamageParts:
    """Give each typed total the attack's dice of its type. The first total stands for all other types too."""
    types = [part.type for part in totals]
    dice_by_total = [Dice()] * len(totals)
    for part in own:
        n = types.index(part.type) if part.type in types else 0
        dice_by_total[n] = dice_by_total[n].plus(part.dice)
    pairs = zip(totals, dice_by_total, strict=True)
    return tuple(replace(part, once=True, rolled_from=dice) if dice.added else part for part, dice in pairs)


def _with_part(damage: DamageParts, part: DamagePart) -> DamageParts:
    """Return the damage with one more part. Untyped dice, such as a sneak attack's, join the first part."""
    if part.type == UNTYPED:
        return with_first_dice(damage, damage[0].dice.plus(part.dice))
    return (*damage, part)


def _is_typed_total(attack: Attack, damage: DamageParts) -> bool:
    return bool(attack.given) and not any(part.dice.groups for part in damage)


def _added_to_a_total(attack: Attack, attacker: Combatant, target: Combatant, rules: RuleSet) -> int:
    """Return what the armor system adds to any total that the table calls, found by calling 0."""
    (part,) = system_of(rules).attack_damage((DamagePart(Dice()),), replace(attack, given="0"), attacker, target, rules)
    return part.dice.modifier


def _crit_only_damage(attack: Attack, attacker: Combatant, damage: DamageParts) -> DamageParts:
    """Return the dice that only a crit adds. They are rolled once and never maximized."""
    riders = (
        rider for rider in (*attack.riders, *attack.extras, *crit_dice(attack, attacker.creature)) if rider.crit_only
    )
    parts = (part for rider in riders for part in _typed_like(parse_damage(rider.damage), damage))
    return tuple(replace(part, once=True) for part in parts)


def _typed_like(damage: DamageParts, model: DamageParts) -> DamageParts:
    """Return the damage with its untyped parts given the type of the first part of `model`."""
    return tuple(replace(p, type=model[0].type) if model and p.type == UNTYPED else p for p in damage)


def _full_damage_totals(known: DamageParts) -> tuple[int, ...]:
    """Return the totals that show the physical dice at their maximum: those parts alone, or all parts."""
    physical = [part.dice for part in known if part.physical]
    if not any(dice.added for dice in physical):
        return ()
    return sum(dice.highest for dice in physical), sum(part.dice.highest for part in known)


def _with_extra_damage(attack: Attack, modifiers: Modifiers) -> Attack:
    """Return the attack with the damage that rules add. An entry's own is a part of it, and any other is an extra."""
    for one in modifiers.found:
        is_own = one.held.rule in attack.rules
        for more in () if _is_in_a_total(one.held) else _extra_damage(one.held):
            if more.instead or is_own:
                attack = replace(attack, known=more.dice if more.instead else _joined(attack.known, more.dice))
            elif not _is_counted(one.held, attack):
                attack = replace(attack, extras=(*attack.extras, Rider(one.held.name, more.dice)))
    return attack


def _is_counted(held: HeldRule, attack: Attack) -> bool:
    """Return whether a rule's damage is in the attack already: as the GM's own extra, or in a player's called total."""
    if any(extra.label == held.name and extra.damage and not extra.feature for extra in attack.extras):
        return True
    is_own_bonus = bool(held.entry and held.entry.feature) and not held.rule.optional
    return is_own_bonus and _is_typed_total(attack, parse_damage(attack.given))


def _joined(damage: str, more: str) -> str:
    """Return both as one roll if they are of one type, so that the table calls one total."""
    first, added = parse_damage(damage), parse_damage(more)
    if len(first) == len(added) == 1 and added[0].type in (first[0].type, UNTYPED):
        return damage_text(with_first_dice(first, first[0].dice.plus(added[0].dice)))
    return damage_text(first + added)


def _extra_damage(held: HeldRule) -> list[ExtraDamage]:
    return [modifier for modifier in held.rule.then if isinstance(modifier, ExtraDamage)]


def _is_in_a_total(held: HeldRule) -> bool:
    """Return whether a total that the table calls includes a rule's damage, as it does an effect's standing bonus."""
    is_standing = held.effect is not None and not held.rule.optional and not held.rule.changes
    return is_standing and not any(more.instead for more in _extra_damage(held))
