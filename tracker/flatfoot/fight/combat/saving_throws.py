"""A saving throw against one roll of damage, by any number of targets."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.spell_use import with_numbers
from flatfoot.fight import events
from flatfoot.fight.combat.riders import follow_save
from flatfoot.fight.combat.settle_save import SaveResult, settle_save
from flatfoot.fight.command import Command, Swap, swapped
from flatfoot.fight.damage.apply_damage import Losses, apply_damage
from flatfoot.fight.damage.roll_damage import roll_damage, with_corrected_totals
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.limited_uses import spend_action
from flatfoot.fight.effects.remove_effects import immunity_event
from flatfoot.fight.features.entry_rules import fitting_targets, is_own_save, play_side_rules
from flatfoot.fight.features.interpreter import Playing
from flatfoot.fight.roll_modifiers import as_worded, is_against_magic, save_moment
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.spells.casting import affected
from flatfoot.fight.spells.spell_effects import give_spell_effect, holder_of, usual_duration
from flatfoot.fight.spells.spell_outcomes import play_rules, rules_around_save
from flatfoot.fight.state import Question
from flatfoot.rules.combat.damage_penalty import with_damage_penalty
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.features.rule import Affliction, MakeSave, Rule
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Moment, holds
from flatfoot.rules.resistance import is_immune


class Saver(Struct, frozen=True):
    who: int
    called: Roll | None = None
    share: Literal["", "full", "half", "none"] = ""  # the GM's word on how much it takes
    legendary: bool = False  # it passes by its Legendary Resistance


class SavingThrow(Command, frozen=True):
    save: Save
    savers: tuple[Saver, ...]
    flags: frozenset[str] = frozenset()
    cover: int = 0
    by: int | None = None
    action: Action | None = None  # of `by`, to be used up
    duration: Duration = Duration()  # of the conditions that a failure brings
    anyway: bool = False  # the GM overrules what the action needs of its targets

    @property
    def name(self) -> str:
        return self.action.name if self.action else f"{SAVE_NAMES[self.save.ability]} save"

    @property
    def _worded(self) -> Save:
        return as_worded(self.save, self.action.text) if self.action else self.save

    def apply(self, draft: FightDraft) -> str:
        if self.action and self.by is not None and not self.action.rules:  # as a stat block lists it
            listed = replace(self.action, save=self.action.save and replace(self.action.save, dc=self.save.dc))
            action = with_numbers(listed, draft[self.by].creature, draft.rules.game)
            replace(self, action=action if action.rules else self.action).make(draft)
        else:
            self.make(draft)
        return self.name

    def with_targets(self, swap: Swap) -> Self:
        swapped(tuple(saver.who for saver in self.savers), swap)
        return replace(self, savers=tuple(replace(s, who=who) for s in self.savers if (who := swap(s.who)) is not None))

    def make(self, draft: FightDraft, question: Question | None = None) -> list[int]:
        """Roll the damage once and a save for each target. Return those who fail.

        `question` is that of the hit which calls for the save, if one does.
        """
        save, action, name, failed = self.save, self.action, self.name, []
        dc = save.dc
        if dc is not None:
            dc = draft.dice.stated(RollRequest("DC", None, f"DC of {name}", None), dc)
        by = None if self.by is None else draft[self.by]
        parts = parse_damage(with_corrected_totals(draft, save.damage))
        parts = with_damage_penalty(parts, by, draft.rules) if by and action else parts
        damage = Damage(parts, self.flags | {"direct"})
        targets = tuple(saver.who for saver in self.savers)
        if by and action:
            targets = fitting_targets(draft, by.id, action, targets, anyway=self.anyway)
            spend_action(draft, by.id, action)
            draft.log(events.ActionUsed(by.id, name))
        elif damage.parts:
            draft.log(events.AreaEffectBegan(name))
        rolled = roll_damage(draft, damage, by if action else None)
        if by and action:
            targets = affected(draft, by.id, action, targets)
            play_side_rules(draft, by.id, action, targets)
            play_rules(draft, by.id, action, rules_around_save(action)[0], targets)
        name, rule = question.label if question else name, self._rule(draft, question)
        against = replace(self._worded, dc=dc)
        if action and action.save:
            against = replace(against, rules=action.save.rules, ignores_cover=action.save.ignores_cover)
        for saver in (saver for saver in self.savers if saver.who in targets):
            if self._is_spared(draft, saver.who, name, rule):
                continue
            was_up = draft[saver.who].up
            result = self._settle(draft, saver, against, name)
            share, losses = saver.share or result.share, Losses()
            if damage.parts and share != "none":
                halved = replace(damage, flags=damage.flags | {"halved"}) if share == "half" else damage
                losses = apply_damage(draft, halved, rolled, saver.who, self.by)
            elif damage.parts:
                draft.log(events.NoDamageTaken())
            holder = holder_of(action, self.by, draft.rules)
            repeated = Save(save.ability, dc, magical=is_against_magic(against, self.flags))
            if rule and isinstance(outcome := rule.then[0], MakeSave):
                me = self.by or saver.who  # the attacker may have left before the question was answered
                moment = Moment(rule.when, draft[me], entry=name, amount=(question and question.drain) or 0)
                playing = Playing(HeldRule(name, rule), me, (), moment, holder, repeated)
                follow_save(draft, outcome, playing, saver.who, replace(result, share=share), losses, was_up=was_up)
            elif not result.passed and draft[saver.who].state != "dead":
                self._afflict(draft, saver.who, Cause(name, self.by, holder, repeated, self.duration))
            if not result.passed:
                failed.append(saver.who)
        if by and action:
            play_rules(draft, by.id, action, rules_around_save(action)[1], targets)
        return failed

    def _rule(self, draft: FightDraft, question: Question | None) -> Rule | None:
        """Return the rule that says what follows from the save, unless the GM has changed what a failure brings."""
        if question:
            return Rule("hit", (question.rider.outcome,)) if question.rider and question.rider.outcome else None
        printed = self.action.save if self.action else None
        if not (self.action and printed and self.by):
            return None
        is_printed = (self.save.conditions, self.save.repeats) == (printed.conditions, printed.repeats)
        if not is_printed or self.duration not in (Duration(), usual_duration(self.action, draft.rules.game)):
            return None
        return next(filter(is_own_save, self.action.rules), None)

    def _is_spared(self, draft: FightDraft, who: int, name: str, rule: Rule | None) -> bool:
        """Return whether the target makes no save and suffers nothing, and log why."""
        by = draft.combatants.get(self.by or 0)
        if is_immune(draft[who], name, self.by, self.save.dc):
            draft.log(immunity_event(draft[who], name, self.by))
        elif rule and by and not holds(rule.test, by, draft[who], Moment("use", by), draft.fight):
            draft.log(events.Unaffected(who, name))
        else:
            return False
        return True

    def _settle(self, draft: FightDraft, saver: Saver, save: Save, entry: str) -> SaveResult:
        moment = save_moment(draft[saver.who], save, self.flags, draft.combatants.get(self.by or 0), entry)
        if len(self.savers) == 1:
            moment = replace(moment, means=moment.means | {"sole-target"})
        return settle_save(
            draft, save, moment, saver.called, flags=self.flags, cover=self.cover, takes_second_chance=saver.legendary
        )

    def _afflict(self, draft: FightDraft, who: int, cause: Cause) -> None:
        save, action = self.save, self.action
        if save.conditions:
            afflict(draft, who, [Affliction(save.conditions, repeats=save.repeats)], cause)
        elif action:
            give_spell_effect(draft, self.by, action, (who,), cause.save if save.repeats else None)
