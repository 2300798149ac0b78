"""The two facts that stand in for a map: who is near whom, and the encounter's settings."""

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.held_rules import all_held_rules
from flatfoot.rules.features.predicate import Predicate, Setting
from flatfoot.rules.features.scene import pair
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet


class SetNear(Command, frozen=True):
    """The GM's word that the others are near the first, or are no longer. Apart with no others is apart from all."""

    who: int
    targets: tuple[int, ...]
    near: bool = True

    def apply(self, draft: FightDraft) -> str:
        others = tuple(other for other in self.targets if other != self.who)
        if self.near and not others:
            raise Refusal(f"Name someone else who is near {draft[self.who].name}.")
        affected = others or tuple(other for other in draft.combatants if other != self.who)
        pairs = {pair(self.who, other) for other in affected}
        known = set(draft.fight.near)
        draft.set(near=tuple(sorted(known | pairs if self.near else known - pairs)))
        if not self.near:
            for one in [c for c in draft.combatants.values() if c.engaged and pair(c.id, c.engaged) in pairs]:
                draft.change(one.id, engaged=None)
        draft.log(events.NearnessSet(self.who, others, self.near))
        return f"who is near {draft[self.who].name}"


class SetSetting(Command, frozen=True):
    setting: Setting
    on: bool = True

    def apply(self, draft: FightDraft) -> str:
        others = tuple(setting for setting in draft.fight.settings if setting != self.setting)
        draft.set(settings=(*others, self.setting) if self.on else others)
        draft.log(events.SettingChanged(self.setting, self.on))
        return self.setting if self.on else f"the end of {self.setting}"


def note_attack(draft: FightDraft, by: int, target: int, *, melee: bool) -> None:
    """Keep an attacker near the target of its melee attack, until it attacks someone else."""
    engaged = target if melee and by != target else None
    if draft[by].engaged not in (engaged, target):
        draft.change(by, engaged=engaged)


def cares_about_allies_near(who: Combatant, rules: RuleSet) -> bool:
    return any(part.ally_near_target for part in _predicates(who, rules))


def cares_who_is_near(who: Combatant, rules: RuleSet) -> bool:
    return any(part.ally_near_target or part.near for part in _predicates(who, rules))


def cares_about_setting(who: Combatant, setting: Setting, rules: RuleSet) -> bool:
    return any(part.setting == setting for part in _predicates(who, rules))


def _predicates(who: Combatant, rules: RuleSet) -> list[Predicate]:
    return [part for held in all_held_rules(who, rules) for part in held.rule.predicates()]
