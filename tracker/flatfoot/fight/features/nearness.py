"""The two facts that stand in for a map: who is near whom, and the encounter's settings."""

from functools import lru_cache

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.predicate import SETTING_WORDS, Predicate, Setting
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.held_rules import all_held_rules
from flatfoot.rules.moments.scene import pair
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
        return f"{'being' if self.on else 'no longer being'} {SETTING_WORDS[self.setting]}"


def follow_lair(draft: FightDraft) -> None:
    """Let whoever has more uses in its lair know whether it is there. A lair is the enemies'."""
    if "lair" in draft.fight.settings or "lair" in draft.before.settings:
        for who in list(draft.combatants.values()):
            in_lair = "lair" in draft.fight.settings and not who.in_party and who.creature.gains_in_lair
            if who.in_lair != in_lair:
                draft.change(who.id, in_lair=in_lair)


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
    if setting == "lair" and who.creature.gains_in_lair:
        return True
    return any(part.setting == setting for part in _predicates(who, rules))


def _predicates(who: Combatant, rules: RuleSet) -> list[Predicate]:
    return [part for held in all_held_rules(who, rules) for part in _predicates_of(held.rule)]


@lru_cache(maxsize=1024)
def _predicates_of(rule: Rule) -> list[Predicate]:
    return rule.predicates()
