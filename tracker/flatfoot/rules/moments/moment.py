"""A moment of the fight, the rules that it could set off, and whether their `if` holds."""

from collections.abc import Callable, Iterator
from math import inf

from msgspec import Struct

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import TYPES
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.magic_words import Surround
from flatfoot.rules.features.predicate import ALWAYS, Facts, Predicate, Room, Setting
from flatfoot.rules.features.rule import When
from flatfoot.rules.held_rules import HeldRule, held_rules, lasting_modifiers, taken_key
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.moments.scene import Scene, are_near, has_ally_near
from flatfoot.rules.moments.watchers import watchers
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.resistance import resists
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.spells.spell_rules import spells_of_level
from flatfoot.rules.terms import SIZES


class Moment(Struct, frozen=True):
    """Something that happens to a combatant, or that it does."""

    when: When
    who: Combatant
    other: Combatant | None = None  # its target, its attacker, or whoever forces its save
    means: frozenset[str] = frozenset()  # the words of `Means` that apply
    entry: str = ""  # the attack, action or spell
    ability: str = ""  # of a save or a check
    conditions: tuple[str, ...] = ()  # that a save is against
    amount: int = 0  # of damage or healing
    by_type: dict[str, int] = {}  # that damage
    margin: int | None = None  # by which a save failed
    face: int | None = None  # of an attack's d20
    weapon: str = ""  # a key of the weapon table
    level: int | None = None  # of the spell
    ally_near_target: bool | None = None  # the GM's word, if there is one
    chosen: frozenset[str] = frozenset()  # the names of the optional rules that were ticked
    own: tuple[HeldRule, ...] = ()  # the rules of the entry that `who` is using


class Candidate(Struct, frozen=True):
    """A rule that waits for this moment, with its “me” and its “other”."""

    held: HeldRule
    me: Combatant
    other: Combatant | None


def candidates(scene: Scene, moment: Moment) -> Iterator[Candidate]:
    """Yield the rules for this moment, whoever holds them: first its own combatant's, and then the others'."""
    who, when, rules = moment.who, moment.when, scene.rules
    for held in (*moment.own, *held_rules(who, when, rules)):
        rule = held.rule
        if rule.when == when and (rule.of == "self" or _watches(held, who, who)):
            yield Candidate(held, who, moment.other if rule.of == "self" else who)
    for owner in watchers(scene):
        for held in held_rules(owner, when, rules):
            if held.rule.of != "self" and owner.id != who.id and _watches(held, owner, who):
                yield Candidate(held, owner, who)


def _watches(held: HeldRule, owner: Combatant, who: Combatant) -> bool:
    if owner.away or (owner.state == "dead" and not (held.effect and held.effect.stands)):
        return False
    if held.rule.of == "source":
        return held.effect is not None and held.effect.source == who.id
    return is_related(held.rule.of, owner, who)


def is_related(relation: str, me: Combatant, other: Combatant) -> bool:
    """Return whether the other is my "ally" or my "enemy", or is "anyone" but me."""
    return other.id != me.id and relation in ("anyone", "ally" if other.friendly == me.friendly else "enemy")


def holds(
    test: Predicate, me: Combatant, other: Combatant | None, moment: Moment, scene: Scene, *, near: bool | None = None
) -> bool:
    """Return whether an `if` holds. `near` is taken for whether the two are near, if it is given."""
    if test is ALWAYS:
        return True

    def inner(part: Predicate) -> bool:
        return holds(part, me, other, moment, scene, near=near)

    return (
        _holds_of_moment(test, moment, scene)
        and (not test.near or (other is not None and (are_near(me, other, scene) if near is None else near)))
        and (not test.fighting or (scene.round > 0 and other is not None and is_related("enemy", me, other)))
        and (not test.caused_by_me or (moment.other is not None and moment.other.id == me.id))
        and (not test.ally_in_fight or any(c.standing and is_related("ally", me, c) for c in scene.combatants.values()))
        and (test.tallied is None or (me.tallied.count(other.id) if other else len(me.tallied)) >= test.tallied)
        and (test.me is None or _holds_of(test.me, me, other, scene))
        and (test.other is None or (other is not None and _holds_of(test.other, other, me, scene)))
        and (test.negated is None or not inner(test.negated))
        and (not test.any_of or any(map(inner, test.any_of)))
        and all(map(inner, test.all_of))
    )


def _holds_of_moment(test: Predicate, moment: Moment, scene: Scene) -> bool:
    return (
        (not test.by or not moment.means.isdisjoint(test.by))
        and (not test.entry or moment.entry.casefold() in map(str.casefold, test.entry))
        and (not test.weapon or moment.weapon in test.weapon)
        and (not test.ability or moment.ability in test.ability)
        and (not test.against or any(name in test.against for name in moment.conditions))
        and (test.at_most is None or moment.amount <= test.at_most)
        and (test.at_least is None or moment.amount >= test.at_least)
        and (test.fails_by is None or (moment.margin is not None and moment.margin >= test.fails_by))
        and (test.level_at_most is None or (moment.level is not None and moment.level <= test.level_at_most))
        and (test.natural is None or (moment.face or 0) >= test.natural)
        and (test.own_level_at_most is None or _own_level(moment) <= test.own_level_at_most)
        and (test.setting is None or _is_in_setting(test.setting, scene))
        and (not test.first_round or scene.round == 1)
        and (not test.ally_near_target or _is_ally_near_target(moment, scene))
    )


def _own_level(moment: Moment) -> float:
    """Return the level of the moment's spell as the book lists it. What is no spell is above every level."""
    if moment.level is None:
        return inf
    return next(
        (level for level in range(moment.level) if moment.entry.casefold() in spells_of_level(level)), moment.level
    )


def _is_in_setting(setting: Setting, scene: Scene) -> bool:
    bearers = (who for who in scene.combatants.values() if who.effects)
    made = (word.setting for who in bearers for _, word in lasting_modifiers(who, Surround, scene.rules))
    return setting in scene.settings or setting in made


def _is_ally_near_target(moment: Moment, scene: Scene) -> bool:
    if moment.ally_near_target is not None:
        return moment.ally_near_target
    return moment.other is not None and has_ally_near(moment.who, moment.other, scene)


_YES_OR_NO: dict[str, Callable[[Combatant, Scene], bool]] = {
    "able": lambda who, scene: who.up and not who.has("incapacitated", scene.rules),
    "down": lambda who, _: not who.up,
    "dead": lambda who, _: who.state == "dead",
    "hurt": lambda who, _: bool(who.lost) or not who.up,
    "bloodied": lambda who, scene: is_bloodied(who, scene.rules),
    "shaped": lambda who, _: any(effect.shape for effect in who.effects),
    "shifted": lambda who, _: bool(who.form) or any(effect.shape for effect in who.effects),
    "surprised": lambda who, _: bool(who.surprised),
    "has_acted": lambda who, _: who.begun,
    "acting": lambda who, scene: scene.acting(who),
    "concentrating": lambda who, _: bool(who.concentration),
    "in_metal": lambda who, scene: bool((armor := scene.rules.game.armor(who.creature)) and armor.metal),
    "character": lambda who, _: who.character,
}


def _holds_of(facts: Facts, who: Combatant, partner: Combatant | None, scene: Scene) -> bool:
    for name, is_so in _YES_OR_NO.items():
        if (wanted := getattr(facts, name)) is not None and is_so(who, scene) != wanted:
            return False
    return (
        (not facts.has or _is_among(facts.has, [e.label for e in who.effects_in_force(scene.rules)]))
        and (not facts.given or _is_among(facts.given, _given_by(partner, who)))
        and (not facts.took or any(kind in who.took for kind in facts.took))
        and (facts.largest is None or SIZES.index(who.creature.size) <= SIZES.index(facts.largest))
        and is_of_type(facts, who)
        and (facts.took_this_turn is None or _taken_this_turn(who, facts.of_types) >= facts.took_this_turn)
        and (facts.heads is None or head_count(who.creature) >= facts.heads)
        and (not facts.named or any(name.casefold() in who.creature.name.casefold() for name in facts.named))
        and (facts.ally is None or (partner is not None and facts.ally == (partner.friendly == who.friendly)))
        and (facts.itself is None or facts.itself == (partner is not None and partner.id == who.id))
        and (facts.cr_at_most is None or (who.creature.cr is not None and who.creature.cr <= facts.cr_at_most))
        and (facts.room is None or _has_room(facts.room, who, partner, scene))
        and (
            facts.counted is None
            or any(e.count >= facts.counted for e in who.effects if e.label in (facts.has or (e.label,)))
        )
        and (not facts.counted_half or 2 * who.count_of(facts.counted_half) >= (max_hp(who, scene.rules) or inf))
        and (not facts.resists or any(resists(who, kind, scene.rules) for kind in facts.resists))
        and _is_so_made(facts, who)
        and (facts.hp_at_most is None or book_hit_points(who, scene.rules) <= facts.hp_at_most)
        and (facts.hp_above is None or book_hit_points(who, scene.rules) > facts.hp_above)
    )


def _taken_this_turn(who: Combatant, types: tuple[str, ...]) -> int:
    return sum(who.spent.get(taken_key(kind), 0) for kind in types or TYPES)


def head_count(creature: Creature) -> int:
    """Return the heads of a creature whose multiattack has one attack for each."""
    return next((len(entry.routine) for entry in creature.actions if entry.routine), 0)


def _is_among(wanted: tuple[str, ...], labels: list[str]) -> bool:
    return not {label.casefold() for label in labels}.isdisjoint(map(str.casefold, wanted))


def _given_by(source: Combatant | None, who: Combatant) -> list[str]:
    """A condition that the GM gave on nobody's turn, or on its bearer's own, counts as anyone's."""

    def is_anyones(effect: Effect) -> bool:
        return effect.source is None or (effect.source == who.id and effect.condition and not effect.cause)

    given = [effect for effect in who.effects if source and (effect.source == source.id or is_anyones(effect))]
    return [label for effect in given for label in (effect.label, *effect.includes)]


def _has_room(room: Room, who: Combatant, partner: Combatant | None, scene: Scene) -> bool:
    held = [
        other
        for other in scene.combatants.values()
        if other.effects and not (partner and other.id == partner.id) and is_of_type(Facts(types=room.types), other)
        if _is_among(room.labels, [effect.label for effect in other.effects if effect.source == who.id])
    ]
    too_large = room.largest and any(SIZES.index(other.creature.size) > SIZES.index(room.largest) for other in held)
    return len(held) < room.most and not too_large


def _is_so_made(facts: Facts, who: Combatant) -> bool:
    creature = who.creature
    return (
        (not facts.senses or any(name in creature.lines.get("Senses", "").lower() for name in facts.senses))
        and (not facts.trait or any(name in one.name.lower() for one in creature.actions for name in facts.trait))
        and (not facts.is_stated or any(name in creature.kind.lower() for name in facts.is_stated))
        and (not facts.alignment or _is_among(facts.alignment, creature.alignment.split()))
        and (not facts.immune_to or _is_among(facts.immune_to, _immunities(creature)))
        and (facts.int_at_most is None or creature.scores.get("int", 10) <= facts.int_at_most)
        and (facts.str_at_least is None or creature.scores.get("str", 10) >= facts.str_at_least)
        and (facts.hd_at_most is None or (creature.hd or who.hit_dice) <= facts.hd_at_most)
        and (not facts.any_of_size or _is_among(facts.any_of_size, [creature.size, *_type_words(who).split()]))
    )


def _immunities(creature: Creature) -> list[str]:
    return [*creature.immune_conditions, *(one.type for one in creature.immune if not (one.unless or one.only))]


def is_of_type(facts: Facts, who: Combatant) -> bool:
    if not (facts.types or facts.not_types):
        return True
    kind = _type_words(who)
    is_wanted = not facts.types or not kind or any(name in kind for name in facts.types)
    return is_wanted and not any(name in kind for name in facts.not_types)


def _type_words(who: Combatant) -> str:
    """Return its type, or "" if nobody has stated one. A B/X class such as elf names a people too."""
    kind = who.creature.kind.lower() or ("humanoid" if who.character else "")
    return kind and f"{kind} {who.creature.class_name or ''}"


def book_hit_points(who: Combatant, rules: RuleSet) -> int:
    """Return the hit points that a combatant has left, on the scale that spells count in. Refuse if nobody has said."""
    if (left := hp(who, rules)) is None:
        raise Refusal(f"That depends on {who.name}'s hit points, which are not known. Give them first.")
    return left * system_of(rules).scale


def is_bloodied(who: Combatant, rules: RuleSet) -> bool:
    left, most = hp(who, rules), max_hp(who, rules)
    return left is not None and most is not None and 2 * left <= most
