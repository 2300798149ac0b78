"""What a spell leaves on its targets: a ready-made effect such as Shield or Faerie fire, or armor."""

import re
from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import spell_of
from flatfoot.bestiary.spells import Spell
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.facts.set_facts import with_facts
from flatfoot.fight.spells.casting import source_of
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.creatures.gear import armors
from flatfoot.rules.editions import Edition
from flatfoot.rules.effect import Effect, ready_made
from flatfoot.rules.ruleset import RuleSet

_IN_PRINTED_AC = "included in ac"
_MINUTES = re.compile(r"\b(\d{1,3}) minute")


def give_spell_effect(
    draft: FightDraft,
    by: int | None,
    action: Action,
    bearers: tuple[int, ...],
    save: Save | None = None,
) -> None:
    """Give the effect of the spell's own name, if there is one.

    `save` is made at the end of each of a bearer's turns, to end it.
    """
    source = draft.rules.game.source if by is None else source_of(draft[by], draft.rules)
    name = _spell_name(action, source)
    if made := ready_made().get(name):
        effect = replace(made.effect, holder=holder_of(action, by, draft.rules), save=save)
        duration = Duration(made.rounds, made.until)
        draft.source = by or draft.source
        for who in bearers:
            gain_effect(draft, who, effect, duration)
    elif name in armors():
        _put_on_armor(draft, bearers[0], name, spell_of(action, source))


def has_spell_effect(action: Action, source: str) -> bool:
    """Return whether the action casts a spell that is also a ready-made effect, or an armor."""
    name = _spell_name(action, source)
    return name in ready_made() or name in armors()


def usual_duration(action: Action, game: Edition) -> Duration:
    """Return the longest that a condition ended by a later save can last: the minutes in its text."""
    if not (action.save and action.save.repeats):
        return Duration()

    spell = spell_of(action, game.source)
    minutes = _MINUTES.search(spell.lines.get("Duration", "") if spell else action.text)
    return Duration(10 * int(minutes[1]) if minutes else 0)


def holder_of(action: Action | None, by: int | None, rules: RuleSet) -> int | None:
    """Whose concentration keeps up what the action brings."""
    return by if action and action.concentration and rules.game.concentration else None


def _spell_name(action: Action, source: str) -> str:
    spell = action if action.kind == "spell" else spell_of(action, source)
    return spell.name.casefold() if spell else ""


def _put_on_armor(draft: FightDraft, who: int, armor: str, spell: Spell | None) -> None:
    wearer = draft[who]
    if draft.rules.game.armor(wearer.creature) and wearer.creature.armor != armor:
        draft.log(events.AlreadyArmored(who, wearer.creature.armor or ""))
        return
    if any(one.name.casefold() == armor and _IN_PRINTED_AC in one.note.casefold() for one in wearer.creature.actions):
        draft.log(events.AlreadyArmored(who, armor))
        return
    if wearer.creature.unnamed:  # or the spell would only explain the AC that was called without it
        draft.put(with_facts(wearer, (("armor", "none"),), draft.rules))
    draft.put(with_facts(draft[who], (("armor", armor),), draft.rules))
    if spell:
        effect = Effect(armor.capitalize(), cause=spell.name, spell_level=spell.level)
        gain_effect(draft, who, effect, Duration(rounds_in(spell.seconds, draft.rules.game)))
    else:
        draft.log(events.Mentioned(who))
        draft.log(events.FactsChanged((("armor", armor),)))


def follow_spell_armor(draft: FightDraft) -> None:
    """Take off the armor whose spell the step has ended, and end the spell of one who has put on other armor."""
    for was in [who for who in draft.before.combatants.values() if who.effects and who.id in draft.combatants]:
        for label in (effect.label for effect in was.effects if effect.cause and effect.label.casefold() in armors()):
            now = draft[was.id]
            is_worn = (now.form.own if now.form else now.creature).armor == label.casefold()
            if not is_worn:
                lose_effects(draft, now.id, partial(_has_label, label))
            elif not now.form and not any(effect.label == label for effect in now.effects):
                draft.put(with_facts(now, (("armor", "none"),), draft.rules))


def _has_label(label: str, effect: Effect) -> bool:
    return effect.label == label
