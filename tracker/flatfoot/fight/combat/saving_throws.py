"""A saving throw against one roll of damage, by any number of targets."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import Losses, apply_damage
from flatfoot.fight.combat.casting import affected
from flatfoot.fight.combat.riders import ask_about_riders
from flatfoot.fight.combat.roll_damage import roll_damage, with_corrected_totals
from flatfoot.fight.combat.spell_effects import give_spell_effect, holder_of
from flatfoot.fight.command import Command, Swap, swapped
from flatfoot.fight.d20_rolls import make_save
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.limited_uses import legendary_resistance, spend_action, uses_left_text
from flatfoot.fight.features.roll_modifiers import as_worded, is_against_magic, save_in
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES, share_taken
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.effect import inflicted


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

    @property
    def name(self) -> str:
        return self.action.name if self.action else f"{SAVE_NAMES[self.save.ability]} save"

    @property
    def _worded(self) -> Save:
        return as_worded(self.save, self.action.text) if self.action else self.save

    def apply(self, draft: FightDraft) -> str:
        self.make(draft)
        return self.name

    def with_targets(self, swap: Swap) -> Self:
        swapped(tuple(saver.who for saver in self.savers), swap)
        return replace(self, savers=tuple(replace(s, who=who) for s in self.savers if (who := swap(s.who)) is not None))

    def make(self, draft: FightDraft) -> list[int]:
        """Roll the damage once and a save for each target. Return those who fail."""
        save, action, name, failed = self.save, self.action, self.name, []
        dc = save.dc
        if dc is not None:
            dc = draft.dice.stated(RollRequest("DC", None, f"DC of {name}", None), dc)
        by = None if self.by is None else draft[self.by]
        damage = Damage(parse_damage(with_corrected_totals(draft, save.damage)), self.flags | {"direct"})
        if by and action:
            spend_action(draft, by.id, action)
            draft.log(events.ActionUsed(by.id, name))
        elif damage.parts:
            draft.log(events.AreaEffectBegan(name))
        rolled = roll_damage(draft, damage, by if action else None)
        targets = tuple(saver.who for saver in self.savers)
        reached = affected(draft, by.id, action, targets) if by and action else targets
        for saver in (saver for saver in self.savers if saver.who in reached):
            passed = self._passes(draft, saver, dc)
            share = saver.share or share_taken(
                draft[saver.who], save.ability, draft.rules, half=save.half, passed=passed
            )
            losses = Losses()
            if damage.parts and share != "none":
                halved = replace(damage, flags=damage.flags | {"halved"}) if share == "half" else damage
                losses = apply_damage(draft, halved, rolled, saver.who, self.by)
            elif damage.parts:
                draft.log(events.NoDamageTaken())
            if not passed and draft[saver.who].state != "dead":
                self._afflict(draft, saver.who, dc)
            if action and draft[saver.who].state != "dead":
                ask_about_riders(draft, self.by, saver.who, action.name, (), losses)
            if not passed:
                failed.append(saver.who)
        return failed

    def _passes(self, draft: FightDraft, saver: Saver, dc: int | None) -> bool:
        who, ability = draft[saver.who], self.save.ability
        check = save_in(draft.fight, who, replace(self._worded, dc=dc), self.flags, self.cover)
        called = Roll(passed=False) if saver.legendary else saver.called
        passed = make_save(draft, events.SaveBegan(who.id, ability), check, called)
        trait = None if passed else legendary_resistance(who)
        if trait and not called:
            prompt = f"{who.name} fails. Use Legendary Resistance ({uses_left_text(who, trait)} left)?"
            passed = bool(
                draft.dice.roll(RollRequest("verdict", None, prompt, None, (), ("Use it", "Fail"), about=who.id)).passed
            )
        passed = passed or saver.legendary
        if trait and passed:
            draft.log(events.ResistedByLegend())
            spend_action(draft, who.id, trait)
        else:
            draft.log(events.SaveSettled(passed))
        return passed

    def _afflict(self, draft: FightDraft, who: int, dc: int | None) -> None:
        holder = holder_of(self.action, self.by, draft.rules)
        magical = is_against_magic(self._worded, self.flags)
        again = Save(self.save.ability, dc, magical=magical) if self.save.repeats else None
        if self.action and not self.save.conditions:
            give_spell_effect(draft, self.by, self.action, (who,), again)
        for name in self.save.conditions:
            effect = replace(inflicted(name, draft.rules.game), holder=holder, save=again)
            gain_effect(draft, who, effect, self.duration)
