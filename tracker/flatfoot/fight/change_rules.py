"""Changing the rules, and what that does to hit points and initiative in mid-fight."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import MOST_NAMED
from flatfoot.fight.initiative.rolling import log_if_tied
from flatfoot.fight.state import Wave
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant, EarlierHealth
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.rule_options import ATTRIBUTES, applies, value_text, with_option
from flatfoot.rules.ruleset import RuleSet


class SetRules(Command, frozen=True):
    rules: RuleSet
    name: str = ""  # of the preset or saved rule set

    def apply(self, draft: FightDraft) -> str:
        old, new = draft.rules, self.rules
        if new != new.with_own_of(old):
            from flatfoot.rules.own_rules.checks import check_rule_set  # a launch seldom needs it

            check_rule_set(new)
        settle_pending_damage(draft)
        draft.set(rules=new)
        everyone = draft.order()
        for who in everyone:
            if (moved := under_new_rules(who, old, new)) != who:
                draft.put(moved)
        if any(wave.sent_back for wave in draft.fight.waves):
            draft.set(waves=tuple(wave_under_new_rules(wave, old, new) for wave in draft.fight.waves))
        if self.name:
            draft.log(events.RulesChosen(self.name))
        elif new == old:
            draft.log(events.RulesUnchanged())
        else:
            _say_changes(draft, old, new)
        _say_own_changes(draft, old, new)
        say_hit_points(draft, everyone, old)
        if draft.round and initiative_of(new).by_side and not initiative_of(old).by_side:
            _join_sides(draft)
            log_if_tied(draft)
        return "change of rules"


class ChangeRule(Command, frozen=True):
    """Changes one rule, and leaves the others as they are."""

    key: str
    value: str

    def apply(self, draft: FightDraft) -> str:
        return SetRules(with_option(draft.rules, self.key, self.value)).apply(draft)


def under_new_rules(who: Combatant, old: RuleSet, new: RuleSet) -> Combatant:
    """Return a combatant with its hit points rescaled. Switching straight back gives it exactly what it had."""
    was, now = system_of(old).scale, system_of(new).scale
    if was == now:
        return _rescaled(who, old, new)
    health, earlier = (who.lost, who.temp), who.earlier_health
    if earlier and earlier.scale == now and earlier.after == health:
        restored = replace(who, lost=earlier.before[0], temp=earlier.before[1], earlier_health=None)
        again = _rescaled(restored, new, old)  # differs if its maximum has changed meanwhile
        if (again.lost, again.temp) == health:
            return restored
    moved = _rescaled(who, old, new)
    remembered = EarlierHealth(was, health, (moved.lost, moved.temp)) if any(health) else None
    return replace(moved, earlier_health=remembered)


def wave_under_new_rules(wave: Wave, old: RuleSet, new: RuleSet) -> Wave:
    return replace(wave, sent_back=tuple(under_new_rules(who, old, new) for who in wave.sent_back))


def _rescaled(who: Combatant, old: RuleSet, new: RuleSet) -> Combatant:
    """Return a combatant with the same share of its hit points, rounded down. Nobody drops or gets up."""
    was, now = system_of(old).scale, system_of(new).scale
    before, after = max_hp(who, old), max_hp(who, new)
    if was == now and before == after:
        return who
    if before and after:
        left = (hp(who, old) or 0) * after // before
        lost = after - left
    else:
        lost = who.lost * was // now
    if after:
        lost = min(lost, after - 1 if who.up else after)
    return replace(who, lost=lost, temp=who.temp * was // now)


def _say_changes(draft: FightDraft, old: RuleSet, new: RuleSet) -> None:
    for key in ATTRIBUTES:
        if value_text(old, key) != value_text(new, key):
            draft.log(events.RuleChanged(key, value_text(new, key), idle=not applies(key, new)))


def _say_own_changes(draft: FightDraft, old: RuleSet, new: RuleSet) -> None:
    """Log which of the GM's own rules, armors and weapons have come, changed or gone."""
    was, now = (
        {**rules.armors, **rules.weapons, **{one.name: one for one in rules.house_rules}} for rules in (old, new)
    )
    changes = {
        "in force": [name for name in now if name not in was],
        "changed": [name for name in now if was.get(name, now[name]) != now[name]],
        "out of play": [name for name in was if name not in now],
    }
    for state, names in changes.items():
        for name in names if len(names) <= MOST_NAMED else [f"{names[0]}, with {len(names) - 1} more,"]:
            draft.log(events.RuleChanged(name, state))


def say_hit_points(draft: FightDraft, everyone: list[Combatant], old: RuleSet) -> None:
    """Log in one line how the new rules change everyone's hit points, the party first."""
    changes = []
    for was in sorted(everyone, key=lambda who: (not who.character, not who.friendly)):
        before, after = _health(was, old), _health(draft[was.id], draft.rules)
        if before != after and was.state != "dead":
            changes.append((was.id, before, after))
    named = changes if len(changes) <= MOST_NAMED else changes[: MOST_NAMED - 1]
    if changes:
        ids, befores, afters = zip(*named, strict=True)
        draft.log(events.HitPointsRescaled(ids, befores, afters, len(changes) - len(named)))


def _health(who: Combatant, rules: RuleSet) -> str:
    most, temp = max_hp(who, rules), f" +{who.temp}" if who.temp else ""
    return f"{who.lost} taken{temp}" if most is None else f"{hp(who, rules)}/{most}{temp}"


def _join_sides(draft: FightDraft) -> None:
    """Turn to side initiative in mid-round: each side goes at its best member's initiative."""
    best: dict[bool, int | None] = {}
    for who in draft.order():
        initiative = best.setdefault(who.friendly, who.initiative)
        draft.change(who.id, initiative=initiative, acted=draft.round if draft.fight.acting(who) else who.acted)
