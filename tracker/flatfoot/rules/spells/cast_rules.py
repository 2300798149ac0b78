"""Makes a spell's data into the rules of one casting: with its caster's numbers, its slot, its choice and its time."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.damage import damage_text, parse_damage, with_first_dice
from flatfoot.rules.dice import Dice, parse_dice, summed
from flatfoot.rules.features.magic_words import BindWeapon, DispelSpells
from flatfoot.rules.features.outcomes import (
    Amount,
    EndEffects,
    ExtraDamage,
    MaximumChange,
    ReduceDamage,
    Resist,
    SummonCreatures,
    TakeDamage,
)
from flatfoot.rules.features.predicate import ALWAYS, Facts, Predicate
from flatfoot.rules.features.rule import Affliction, Branch, GiveEffect, Grant, MakeSave, Outcome, Rule, When, rewritten
from flatfoot.rules.spells.spell_rules import NEXT_WEAPON, Casting, SpellRules, Zone, spell_index


class Cast(Struct, frozen=True):
    """The circumstances of one casting."""

    name: str
    bonus: int | None
    dc: int | None
    modifier: int
    level: int
    steps: int  # by which it is raised: levels of its slot, or a cantrip's growth
    seconds: int
    concentration: bool
    choice: str = ""
    strength: int = 0  # the modifier


def as_cast_by(spell: SpellRules, cast: Cast) -> Grant:
    """Return the attack and the rules of this casting."""
    casting = _chosen(spell, cast)
    later = casting.later or (casting if spell.again or spell.zone else None)
    is_delayed = spell.zone is not None and not spell.zone.at_once
    now = _one_use(spell, replace(casting, name="", use=()) if is_delayed else replace(casting, name=""), cast, ALWAYS)
    rules = [*now.rules, *(_filled(rule, spell, cast) for rule in spell.rules)]
    if not (later or spell.lasts or spell.holds or spell.also):
        return replace(now, rules=tuple(rules))
    later = replace(later, name="") if later is casting else later
    inside = () if casting.obscures or not spell.zone else (GiveEffect(label=inside_label(cast.name)),)
    entering = later and replace(later, use=(*later.use, *inside))
    grant = _one_use(spell, entering, cast, spell.affects) if entering else None
    held = [_filled(rule, spell, cast) for rule in spell.holds]
    lasting: list[Outcome] = []
    if spell.zone and later:
        held += [_filled(rule, spell, cast) for rule in _zone_rules(spell, spell.zone, later, cast)]
        lasting += [_lasting(one, cast) for one in inside]
    if spell.zone or any(one.obscures for one in (casting, *spell.also)):  # nobody is in it once it has ended
        held.append(Rule("ended", (EndEffects((inside_label(cast.name),), anywhere=True, mine=True),)))
    own = GiveEffect(label=spell.label, on="other" if later and later.for_targets else "me", stands=spell.stands)
    lasting.insert(0, replace(_lasting(own, cast), rules=tuple(held), grant=grant))
    for more in (*spell.also, *_of_other_type(later, cast)):
        holding = _lasting(GiveEffect(label=more.name, on="me", during=spell.label or cast.name), cast)
        lasting.append(replace(holding, stands=spell.stands, grant=_one_use(spell, more, cast, ALWAYS)))
    return replace(now, rules=(*rules, Rule("use", tuple(lasting), magic="spell")))


def raised_rules(rules: tuple[Rule, ...], name: str, steps: int) -> tuple[Rule, ...]:
    """Return the rules of an entry that is no spell but takes a slot, with what each higher level adds."""
    cast = Cast(name, None, None, 0, 0, steps, 0, concentration=False)

    def raised(outcome: Outcome) -> Outcome:
        return _filled_outcome(outcome, SpellRules(), cast) if isinstance(outcome, Amount | ExtraDamage) else outcome

    return tuple(rewritten(rule, raised) for rule in rules)


def with_weapon(rules: tuple[Rule, ...], weapon: str, entry: str = "") -> tuple[Rule, ...]:
    """Return an effect's rules for one weapon alone: that of this key in the weapon table, or else of this attack."""
    only = Predicate(weapon=(weapon,)) if weapon else Predicate(entry=(entry,))
    return tuple(replace(one, test=replace(only, all_of=(one.test,))) for one in rules if BindWeapon() not in one.then)


def _of_other_type(later: Casting | None, cast: Cast) -> tuple[Casting, ...]:
    """Return the second action of an attack whose type of damage is chosen each time."""
    if not (later and later.attack and (kind := later.attack.or_type)):
        return ()
    damage = damage_text(tuple(replace(part, type=kind) for part in parse_damage(later.attack.damage)))
    return (replace(later, name=f"{cast.name} ({kind})", attack=replace(later.attack, damage=damage)),)


def _chosen(spell: SpellRules, cast: Cast) -> Casting:
    """Return the spell as the choice and the slot make it. A choice keeps the spell's attack unless it has its own."""
    if higher := [one for one in spell.higher if one.steps <= cast.steps]:
        return higher[-1]
    choice = next((one for one in spell.choices if cast.choice in ("", one.name)), None)
    return replace(choice, attack=choice.attack or spell.attack) if choice else spell


def _one_use(spell: SpellRules, casting: Casting, cast: Cast, test: Predicate) -> Grant:
    """Its save is a rule of its own, between those for what comes before it and after it."""
    use = tuple(_with_targets_rules(outcome, spell) for outcome in casting.use)
    if casting.obscures:
        use += (GiveEffect(label=inside_label(cast.name), rules=spell_index().obscured[casting.obscures]),)
    at = next((n for n, outcome in enumerate(use) if isinstance(outcome, MakeSave)), len(use))
    parts: list[tuple[When, tuple[Outcome, ...]]] = [("use", use[:at]), ("use", use[at : at + 1])]
    parts += [("use", use[at + 1 :]), ("hit", casting.hit), ("miss", casting.miss)]
    rules = tuple(_filled(Rule(when, then, test=test), spell, cast) for when, then in parts if then)
    name, attack = casting.name or cast.name, casting.attack
    if not attack:
        return Grant(name, rules=rules)
    if attack.by_strength and cast.bonus is not None:
        cast = replace(cast, bonus=cast.bonus - cast.modifier + cast.strength, modifier=cast.strength)
    bonus = None if cast.bonus is None else cast.bonus + attack.bonus
    damage = _filled_outcome(TakeDamage(attack.damage or "0", attack.per_slot, attack.plus), spell, cast)
    assert isinstance(damage, TakeDamage)
    forms = {"magic": attack.weapon, "ranged": attack.reach == "ranged", "spell": not attack.weapon}
    forms |= {"touch": attack.touch, "remote": attack.remote}
    dealt = damage.dice if attack.damage else ""
    return Grant(name, bonus, dealt, tuple(form for form, applies in forms.items() if applies), rules)


def _with_targets_rules(outcome: Outcome, spell: SpellRules) -> Outcome:
    if isinstance(outcome, Branch) and spell.zone:
        return replace(outcome, then=tuple(_with_targets_rules(one, spell) for one in outcome.then))
    if not isinstance(outcome, MakeSave):
        return outcome
    once_a_turn = outcome.once_a_turn or bool(spell.zone and spell.zone.once_a_turn)
    return replace(outcome, rules=spell.saves, ignores_cover=spell.ignores_cover, once_a_turn=once_a_turn)


def inside_label(spell: str) -> str:
    return f"In {spell}"


def _zone_rules(spell: SpellRules, zone: Zone, later: Casting, cast: Cast) -> list[Rule]:
    """A zone reaches those who are in it or near its caster, and its caster too unless it is only for enemies."""
    is_inside = Predicate(other=Facts(given=(inside_label(cast.name),)))
    affected = () if spell.affects == ALWAYS else (spell.affects,)
    test = Predicate(any_of=(Predicate(near=True), is_inside), all_of=affected)
    then = tuple(_with_targets_rules(outcome, spell) for outcome in later.use)
    rule = Rule("turn-start" if zone.edge == "start" else "turn-end", then, of=zone.reaches, test=test)
    own = replace(rule, of="source", test=replace(is_inside, all_of=affected))
    return [rule, own] if zone.reaches == "anyone" else [rule]


def _filled(rule: Rule, spell: SpellRules, cast: Cast) -> Rule:
    return rewritten(replace(rule, magic="spell"), lambda outcome: _filled_outcome(outcome, spell, cast))


def _filled_outcome(outcome: Outcome, spell: SpellRules, cast: Cast) -> Outcome:
    if isinstance(outcome, GiveEffect):
        if spell.on_weapon and cast.choice not in ("", NEXT_WEAPON):
            outcome = replace(outcome, rules=with_weapon(outcome.rules, cast.choice), note=cast.choice)
        stages = tuple(_timed(stage, cast) for stage in outcome.next_stage)
        dc = cast.dc if outcome.save and outcome.dc is None else outcome.dc
        return replace(_lasting(outcome, cast), next_stage=stages, dc=dc)
    if isinstance(outcome, MakeSave):
        return replace(outcome, dc=cast.dc) if outcome.dc is None and outcome.ability in ABILITIES else outcome
    if isinstance(outcome, MaximumChange):
        return replace(outcome, amount=outcome.amount + cast.steps * outcome.per_slot, per_slot=0)
    if isinstance(outcome, DispelSpells):
        return replace(outcome, level=cast.level)
    if isinstance(outcome, SummonCreatures):
        count = str(
            cast.modifier if outcome.by_modifier else parse_dice(outcome.count).plus(outcome.per_slot * cast.steps)
        )
        return replace(outcome, count=count, per_slot=0, held=cast.concentration, level=cast.level)
    if isinstance(outcome, ReduceDamage) and spell.types and cast.choice:
        return replace(outcome, only=cast.choice)
    if isinstance(outcome, Resist) and spell.types and cast.choice:
        return replace(outcome, types=(cast.choice,))
    if isinstance(outcome, Amount) and outcome.plus == "modifier":
        outcome = replace(outcome, dice=with_more_dice(outcome.dice, Dice((), cast.modifier)), plus="")
    if isinstance(outcome, Amount | ExtraDamage) and outcome.per_slot:
        more = summed([parse_dice(outcome.per_slot)] * cast.steps)
        outcome = replace(outcome, dice=with_more_dice(outcome.dice, more), per_slot="")
    if isinstance(outcome, TakeDamage | ExtraDamage) and spell.types and cast.choice:
        parts = (replace(part, type=cast.choice) for part in parse_damage(outcome.dice))
        outcome = replace(outcome, dice=damage_text(tuple(parts)))
    return outcome


def _lasting(effect: GiveEffect, cast: Cast) -> GiveEffect:
    """An effect with no name has the spell's. An escape with no DC has the caster's."""
    timed = _timed(effect, cast)
    assert isinstance(timed, GiveEffect)
    escape = cast.dc if effect.escape == 0 else effect.escape
    return replace(timed, label=effect.label or ("" if effect.conditions else cast.name), escape=escape)


def _timed(affliction: Affliction, cast: Cast) -> Affliction:
    """Return it as a part of the spell, which lasts for the spell's duration unless it has an end of its own."""
    if affliction.outlasts or affliction.conditions == ("prone",):
        return replace(affliction, outlasts=True)
    seconds = affliction.seconds or (0 if affliction.edge or affliction.during else cast.seconds)
    return replace(affliction, seconds=seconds, held=cast.concentration, spell_level=cast.level)


def with_more_dice(damage: str, more: Dice) -> str:
    """Return damage or healing with more added to its first part."""
    parts = parse_damage(damage)
    return damage_text(with_first_dice(parts, summed([parts[0].dice, more]))) if parts else str(more)
