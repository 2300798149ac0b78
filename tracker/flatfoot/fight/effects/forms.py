"""Taking another creature's form, and leaving it. A form lasts while its bearer has the effect of its kind."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.classes.sheet import as_stated
from flatfoot.rules.combat.spell_dc import assumed_spell_dc
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect
from flatfoot.rules.forms import PLAIN_FORM, Form, FormKind, form_kinds, shaped
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal, unknown
from flatfoot.rules.ruleset import RuleSet


class TakeForm(Command, frozen=True):
    who: int
    shape: Creature
    kind: str = ""  # with none, that of an effect which the combatant has, or else the plain form

    def apply(self, draft: FightDraft) -> str:
        who, kinds = draft[self.who], form_kinds(draft.rules.game.source)
        if self.kind and self.kind.casefold() not in kinds:
            raise unknown("kind of form", self.kind, [kind.name for kind in kinds.values()])
        kind = kinds.get(self.kind.casefold()) or kind_borne(who, draft.rules) or kinds[PLAIN_FORM.casefold()]
        note_if_forms_forbidden(draft, who.id)
        take_form(draft, who.id, self.shape, kind)
        return f"{who.name}'s form"


def note_if_forms_forbidden(draft: FightDraft, who: int) -> None:
    if rule := forbidden_by(draft[who], "forms", draft.rules):
        draft.log(events.DoneThoughForbidden(who, rule, "forms"))


class LeaveForm(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        for who in self.who:
            if not draft[who].form:
                raise Refusal(f"{draft[who].name} is in its own form.")
            leave_form(draft, who)
        return f"the true form of {draft.names(self.who)}"


def kind_borne(who: Combatant, rules: RuleSet) -> FormKind | None:
    """Return the kind of form that a combatant's latest such effect calls for, whether or not it has been taken."""
    if not who.effects:
        return None
    kinds = form_kinds(rules.game.source)
    return next((kinds[label] for effect in reversed(who.effects) if (label := effect.label.casefold()) in kinds), None)


def awaiting_forms(fight: Fight) -> list[Combatant]:
    """Return those for whose form the GM has still to choose a creature, as after a failed save against polymorph."""
    bearers = ((who, kind_borne(who, fight.rules)) for who in fight.combatants.values() if who.effects)
    return [who for who, kind in bearers if kind and not (who.form and who.form.kind.name == kind.name)]


def take_form(draft: FightDraft, who: int, shape: Creature, kind: FormKind) -> None:
    """Put a combatant in a form. One that it is in already is left first."""
    rules, earlier = draft.rules, draft[who].form
    if not draft[who].up:
        raise Refusal(f"{draft[who].name} is at 0 hit points, and cannot take a form.")
    shapes_hp = max_hp(Combatant(0, shape), rules)
    if shapes_hp is None and kind.hit_points != "kept":
        raise Refusal(f"{shape.name} has no hit points, so it cannot be a form. Give it some first.")
    had = hp(draft[who], rules) if earlier and earlier.kind.name == kind.name else None
    if earlier and earlier.kind.name == kind.name:
        own = _in_own_form(draft[who], earlier, rules)
        draft.put(replace(own, temp=draft[who].temp) if kind.no_gain else own)
    elif earlier:
        leave_form(draft, who)
    if not _has_effect(draft[who], kind):
        gain_effect(draft, who, Effect(kind.name), Duration())
    old, scale = draft[who], system_of(rules).scale
    creature = shaped(old.creature, shape, kind, rules.game)
    if "spells" in kind.keeps:
        creature = replace(creature, spell_dc=assumed_spell_dc(old.creature, rules.game))
    separate = kind.hit_points == "separate"
    most = shapes_hp if separate else max_hp(replace(old, effects=()), rules)
    new = replace(old, creature=creature, marks=0, steps=0, lost=0 if separate else old.lost)
    if most is not None and most != max_hp(replace(new, effects=()), rules):  # the armor system derives a character's
        new = replace(new, creature=replace(creature, overrides=replace(creature.overrides, max_hp={scale: most})))
    if kind.no_gain and separate and had and most:
        new = replace(new, lost=max(0, most - had))
    levels = old.creature.class_levels
    by_level = sum(levels.get(name, 0) * each for name, each in kind.temp_per_level.items()) // scale
    temp = (shapes_hp or 0) if kind.hit_points == "temporary" else by_level
    temp = 0 if kind.no_gain and had else temp
    form = Form(shape.name, kind, as_stated(old.creature), old.lost, scale, old.marks, old.steps)
    draft.put(replace(new, form=form, temp=max(old.temp, temp), temp_from="" if temp > old.temp else old.temp_from))
    draft.log(events.FormTaken(who, shape.name, temp))


def leave_form(draft: FightDraft, who: int) -> None:
    if form := draft[who].form:
        draft.put(_in_own_form(draft[who], form, draft.rules))
        lose_effects(draft, who, lambda effect: effect.label.casefold() == form.kind.name.casefold(), quietly=True)
        draft.log(events.FormLeft(who, form.name))


def damage_past_form(draft: FightDraft, who: int, amount: int) -> int:
    """End a form that this loss of hit points is too much for. Return the loss that is still to be dealt."""
    target = draft[who]
    if not target.form:
        return amount
    left = hp(target, draft.rules) or 0
    if has_separate_hit_points(target) and amount >= left:
        draft.log(events.HitPointsChanged(left, 0))
        leave_form(draft, who)
        return amount - left
    if target.form.kind.ends_with_temp and not target.temp:
        leave_form(draft, who)
    return amount


def has_separate_hit_points(who: Combatant) -> bool:
    """Return whether it is in a form that ends at 0 hit points, and leaves the true form as it was."""
    return bool(who.form and who.form.kind.hit_points == "separate")


def end_lapsed_forms(draft: FightDraft) -> None:
    """End each form whose effect the step has ended, or whose bearer can no longer hold it."""
    for who in [who for who in draft.combatants.values() if who.form]:
        assert who.form
        kind = who.form.kind
        if events.Rested(long=True) in draft.events and not who.lost:
            draft.change(who.id, form=replace(who.form, lost=0))
        if not who.up or not _has_effect(who, kind) or (kind.ends_when and who.has(kind.ends_when, draft.rules)):
            leave_form(draft, who.id)


def _has_effect(who: Combatant, kind: FormKind) -> bool:
    return any(effect.label.casefold() == kind.name.casefold() for effect in who.effects)


def _in_own_form(who: Combatant, form: Form, rules: RuleSet) -> Combatant:
    own = replace(form.own, name=who.creature.name)
    lost = form.lost * form.scale // system_of(rules).scale if has_separate_hit_points(who) else who.lost
    temp = 0 if form.kind.hit_points == "temporary" else who.temp
    return replace(who, creature=own, form=None, lost=lost, temp=temp, marks=form.marks, steps=form.steps)
