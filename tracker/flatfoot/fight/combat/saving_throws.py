"""A saving throw against one roll of damage, by any number of targets."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.played.aftermath_text import Aftermath, aftermath_of
from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import Losses, apply_damage
from flatfoot.fight.combat.casting import affected
from flatfoot.fight.combat.riders import ask_about_riders, lasts_with_grapple, spare_if_dropped
from flatfoot.fight.combat.roll_damage import roll_damage, with_corrected_totals
from flatfoot.fight.combat.settle_save import SaveResult, settle_save
from flatfoot.fight.combat.spell_effects import give_spell_effect, holder_of, usual_duration
from flatfoot.fight.command import Command, Swap, swapped
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict, is_too_large
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.limited_uses import spend_action
from flatfoot.fight.effects.remove_effects import is_immune, make_immune
from flatfoot.fight.features.roll_modifiers import as_worded, is_against_magic, save_moment
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.features.rule import Affliction, conditions_text

BAD_MARGIN = 5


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

    def make(self, draft: FightDraft, entry: Action | None = None) -> list[int]:
        """Roll the damage once and a save for each target. Return those who fail.

        `entry` is the attack whose hit calls for the save, if one does.
        """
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
        entry = entry or action or Action(name)
        aftermath = aftermath_of(entry.text)
        cause = self._cause(draft, entry.name, aftermath, dc)
        for saver in (saver for saver in self.savers if saver.who in reached):
            if _is_spared(draft, saver.who, aftermath, cause):
                continue
            was_up = draft[saver.who].up
            result = self._settle(draft, saver, dc, entry.name)
            passed, margin, share = result.passed, result.margin, saver.share or result.share
            losses = Losses()
            if damage.parts and share != "none":
                halved = replace(damage, flags=damage.flags | {"halved"}) if share == "half" else damage
                losses = apply_damage(draft, halved, rolled, saver.who, self.by)
            elif damage.parts:
                draft.log(events.NoDamageTaken())
            if was_up:
                spare_if_dropped(draft, saver.who, aftermath, cause)
            if passed and aftermath.immune_for:
                make_immune(draft, saver.who, cause.name, self.by, aftermath.immune_for)
            elif not passed and draft[saver.who].state != "dead":
                self._afflict(draft, saver.who, aftermath, cause, margin)
            if action and draft[saver.who].state != "dead":
                ask_about_riders(draft, self.by, saver.who, action.name, (), losses)
            if not passed:
                failed.append(saver.who)
        return failed

    def _settle(self, draft: FightDraft, saver: Saver, dc: int | None, entry: str) -> SaveResult:
        save, by = replace(self._worded, dc=dc), draft.combatants.get(self.by or 0)
        moment = save_moment(draft[saver.who], save, self.flags, by, entry)
        return settle_save(
            draft, save, moment, saver.called, flags=self.flags, cover=self.cover, takes_second_chance=saver.legendary
        )

    def _cause(self, draft: FightDraft, name: str, aftermath: Aftermath, dc: int | None) -> Cause:
        return Cause(
            name,
            self.by,
            holder_of(self.action, self.by, draft.rules),
            Save(self.save.ability, dc, magical=is_against_magic(self._worded, self.flags)),
            self.duration,
            tuple(aftermath.second_failure),
            aftermath.immune_for if aftermath.immune_after else 0,
        )

    def _afflict(self, draft: FightDraft, who: int, aftermath: Aftermath, cause: Cause, margin: int | None) -> None:
        save, action = self.save, self.action
        if action and not save.conditions:
            give_spell_effect(draft, self.by, action, (who,), cause.save if save.repeats else None)
        if self._is_overruled(draft):
            aftermath = Aftermath()
        afflictions = list(aftermath.failure)
        if afflictions and save.repeats:  # even if the sentence that says so has more to it
            afflictions[0] = replace(afflictions[0], repeats=True)
        if unread := tuple(name for name in save.conditions if name not in aftermath.conditions):
            is_held = any(one.escape for one in afflictions) and lasts_with_grapple(action.text if action else "")
            afflictions.append(Affliction(unread, repeats=save.repeats, during="grappled" if is_held else ""))
        afflict(draft, who, afflictions, cause)
        if aftermath.bad_failure and margin is None:
            draft.log(events.MarginUnknown(who, conditions_text(aftermath.bad_failure)))
        elif margin is not None and margin >= BAD_MARGIN:
            afflict(draft, who, aftermath.bad_failure, cause)

    def _is_overruled(self, draft: FightDraft) -> bool:
        """Return whether the GM has changed what a failure brings, so that the entry's text no longer says."""
        printed = self.action.save if self.action else None
        if not (self.action and printed):
            return False
        is_printed = (self.save.conditions, self.save.repeats) == (printed.conditions, printed.repeats)
        return not is_printed or self.duration not in (Duration(), usual_duration(self.action, draft.rules.game))


def _is_spared(draft: FightDraft, who: int, aftermath: Aftermath, cause: Cause) -> bool:
    """Return whether the target makes no save and suffers nothing, and log why."""
    if is_immune(draft[who], cause.name, cause.by):
        draft.log(events.ImmuneToEffect(who, cause.name))
    elif is_too_large(draft[who], aftermath.largest):
        draft.log(events.TooLarge(who, cause.name))
    else:
        return False
    return True
