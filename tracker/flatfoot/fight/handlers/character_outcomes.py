"""The outcomes that only characters' features have: pools of uses, and what a healer's features add to a spell."""

from flatfoot.fight import events
from flatfoot.fight.damage.healing import heal
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import key_of, spend
from flatfoot.fight.features.interpreter import Playing
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.dice import Dice
from flatfoot.rules.features.outcomes import HealFromPool, RegainUses
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal, within


def heal_from_pool(outcome: HealFromPool, draft: FightDraft, playing: Playing) -> None:
    """Ask how many points go to each target. With no answer it is as many as the target lacks, or all that are left."""
    entry, healer = playing.held.entry, draft[playing.me]
    if not entry or not entry.uses:
        raise Refusal(f"{playing.name} has no pool of points to heal from.")
    for who in playing.living(outcome.on, draft):
        target, left = draft[who], entry.uses - draft[healer.id].spent.get(key_of(entry), 0)
        if left <= 0:
            raise Refusal(f"{healer.name} has no points of {entry.name} left.")
        most = max_hp(target, draft.rules)
        lacking = target.lost if most is None else most - (hp(target, draft.rules) or 0)
        usual = min(left, lacking * system_of(draft.rules).scale)
        prompt = f"{entry.name} on {target.name}: how many of the {left} points?"
        request = RollRequest("points", healer, prompt, None, ("total",), (f"Spend {usual}",), about=who)
        said = draft.dice.roll(request).total
        points = usual if said is None else within(f"The points of {entry.name}", said, 0, left)
        spend(draft, healer.id, key_of(entry), points)
        heal(draft, (who,), Dice((), points))
        draft.log(events.UsesLeftSet(healer.id, entry.name, left - points, entry.uses))


def heal_by_spell(draft: FightDraft, by: int, targets: tuple[int, ...], dice: Dice, level: int) -> None:
    """Heal with a spell of this level, and with whatever the caster's features add."""
    healer = draft[by].creature.derived
    dice = Dice((), dice.highest) if healer.heals_most else dice
    heal(
        draft,
        targets,
        dice.plus(healer.spell_healing + level) if healer.spell_healing else dice,
        roller=by,
        by_spell=True,
    )
    bless_healer(draft, by, targets, level)


def bless_healer(draft: FightDraft, by: int, targets: tuple[int, ...], level: int) -> None:
    """Heal one who has healed another with a spell of this level, if its features say so."""
    healer = draft[by].creature.derived
    if healer.healer_regains and any(who != by and draft[who].state != "dead" for who in targets):
        heal(draft, (by,), Dice((), healer.healer_regains + level), about=by)


def regain_uses(outcome: RegainUses, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        entry, spent = draft[who].creature.action(outcome.entry), draft[who].spent
        if entry and (used := spent.get(key_of(entry), 0)):
            regained = min(used, outcome.most or used)
            spend(draft, who, key_of(entry), -regained)
            draft.log(events.UsesLeftSet(who, entry.name, entry.uses - used + regained, entry.uses))
