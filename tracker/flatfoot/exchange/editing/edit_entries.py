"""Editing a stat block's entries.

The parser reads the entries before and after an edit, and only what it reads differently changes. So whatever an
import or the GM stated beside the text survives.
"""

import re
from collections.abc import Sequence
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary import catalog, describe
from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.builder_5e import Printed, build
from flatfoot.bestiary.played.compile_riders import with_compiled_actions
from flatfoot.rules.combat.spell_dc import DC_BASE, assumed_spell_dc
from flatfoot.rules.creatures.action import Action, Kind
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.features.common_rules import regeneration_in
from flatfoot.rules.ruleset import RuleSet

T = TypeVar("T")

_KINDS = get_args(Kind)
_BX_HIT = re.compile(r"^([-+]\d{1,2} to hit\.) (?=\d)")


def in_order(creature: Creature) -> list[Action]:
    """Return the entries in the order that a book lists them. Positions in this module count in this order."""
    return sorted(creature.actions, key=lambda action: _KINDS.index(action.kind))


def with_new_entry(creature: Creature, kind: Kind) -> Creature:
    """Return the creature with a blank entry of this kind."""
    longer = replace(creature, actions=(*creature.actions, Action(f"New {kind}", kind)))
    return replace(creature, actions=tuple(in_order(longer)))


def with_entry_moved(creature: Creature, at: int, step: int) -> Creature:
    """Return the creature with one entry moved by `step`, but only among those of its kind."""
    actions, to = in_order(creature), at + step
    if not (0 <= to < len(actions) and actions[to].kind == actions[at].kind):
        return creature
    actions[at], actions[to] = actions[to], actions[at]
    return replace(creature, actions=tuple(actions))


def with_entry_rewritten(creature: Creature, at: int, typed: Passage | None, rules: RuleSet) -> Creature:
    """Return the creature with one entry replaced, or removed for None. Routines, extras and listed spells follow."""
    return _rewritten(creature, at, typed, rules)[0]


def preview_entry(creature: Creature, at: int, typed: Passage, rules: RuleSet) -> Action:
    """Return the one entry as `with_entry_rewritten` would make it."""
    return _rewritten(creature, at, typed, rules)[1]


def with_spell(
    creature: Creature, name: str, rules: RuleSet, bonus: int | None = None, dc: int | None = None, uses: int = 0
) -> Creature:
    """Add a spell. A DC is 8 more than the attack bonus; with neither given, they are the creature's own."""
    if bonus is None:
        bonus = (assumed_spell_dc(creature, rules.game) if dc is None else dc) - DC_BASE
    level = int(creature.level or creature.cr or 1)
    made = catalog.spell_action(name, rules.game.source, bonus=bonus, dc=dc or DC_BASE + bonus, level=level)
    made = replace(made, uses=uses, slot=made.slot if creature.slots and not uses else 0)
    others = (action for action in creature.actions if (action.kind, action.name) != ("spell", made.name))
    return replace(creature, actions=(*others, made))


def entry_summary(action: Action) -> str:
    """Return what the program will do with the entry, in a few words."""
    parts = []
    if attack := action.attack:
        parts += [f"{attack.bonus:+} to hit", attack.damage, *attack.forms, *(rider.label for rider in attack.riders)]
    parts.append(describe.entry_text(Action("", save=action.save, damage=action.damage)).rstrip("."))
    parts.append(" + ".join(action.routine))
    if action.recharge:
        parts.append(f"recharges on {action.recharge}+")
    if action.uses:
        parts.append(f"{action.uses} a {'rest' if action.per_rest else 'day'}")
    if action.cost > 1:
        parts.append(f"costs {action.cost}")
    if action.slot:
        parts.append(f"level {action.slot} slot")
    if action.concentration:
        parts.append("concentration")
    if regeneration_in(action.rules).amount:
        parts.append(f"regains {regeneration_in(action.rules).amount} a turn")
    if action.written:
        parts.append("a rule of yours")
    if action.reminder:
        parts.append(f"a reminder at the {action.reminder} of its turn")
    return ", ".join(filter(None, parts)) or "text only"


def _rewritten(creature: Creature, at: int, typed: Passage | None, rules: RuleSet) -> tuple[Creature, Action]:
    actions = in_order(creature)
    if actions[at].kind == "spell":
        return replace(creature, actions=(*actions[:at], *actions[at + 1 :])), actions[at]
    written = [action for action in actions if action.kind != "spell"]
    passages = {n: Passage(describe.entry_heading(a), describe.entry_text(a), a.kind) for n, a in enumerate(written)}
    before = _parse_entries(creature, list(passages.values()), rules)
    if typed:
        passages[at] = replace(typed, heading=typed.heading if typed.heading.strip(" .:") else passages[at].heading)
    else:
        del passages[at]
    order = sorted(passages, key=lambda n: _KINDS.index(passages[n].kind))
    after = _parse_entries(creature, [passages[n] for n in order], rules)
    merged = {n: _merged(written[n], before.actions[n], new) for n, new in zip(order, after.actions, strict=False)}
    if typed and merged[at].text != written[at].text:
        merged[at] = replace(merged[at], text=_as_typed(merged[at].text, typed.text))
    renamed = {written[at].name: merged[at].name} if typed else {}
    names = {action.name for action in merged.values()}
    for n, action in merged.items():
        routine = (name if name in names else renamed.get(name, "") for name in action.routine)
        merged[n] = replace(action, routine=tuple(filter(None, routine))).with_written(action.written)
    spells = _updated_spells(actions[len(written) :], before.actions[len(written) :], after.actions[len(order) :])
    extras = [rider for rider in creature.extras if rider not in before.extras or rider in after.extras]
    changed = replace(
        creature,
        actions=(*merged.values(), *spells),
        extras=(*extras, *(rider for rider in after.extras if rider not in (*before.extras, *extras))),
        slots=_merged(creature.slots, before.slots, after.slots),
        legendary=_merged(creature.legendary, before.legendary, after.legendary and (creature.legendary or 3)),
    )
    changed = with_compiled_actions(changed) if creature.hd is None else changed
    return changed, merged.get(at, actions[at])


def _parse_entries(creature: Creature, passages: Sequence[Passage], rules: RuleSet) -> Creature:
    """Parse entries as the creature's. A B/X attack has its dice straight after the bonus, so "Hit:" is put in."""
    spelled = [replace(passage, text=_BX_HIT.sub(r"\1 Hit: ", passage.text)) for passage in passages]
    printed = Printed(
        name=creature.name or "It", scores=creature.scores, level=creature.level, cr=creature.cr, passages=spelled
    )
    return build(printed, catalog.spellbook(creature.source or rules.game.source)).creature


def _as_typed(read: str, typed: str) -> str:
    return read.replace(" Hit: ", " ", 1) if _BX_HIT.match(typed) else read


def _merged(stored: T, before: T, after: T) -> T:
    """Return `stored`, changed only where the parser's reading differs between `before` and `after`."""
    if before == after:
        return stored
    if isinstance(stored, Struct) and type(stored) is type(before) is type(after):
        fields = stored.__struct_fields__
        return replace(stored, **{f: _merged(*(getattr(one, f) for one in (stored, before, after))) for f in fields})
    return after


def _updated_spells(spells: Sequence[Action], before: Sequence[Action], after: Sequence[Action]) -> list[Action]:
    """Return the creature's spells once its Spellcasting entry lists `after` in place of `before`."""
    was, now = ({spell.name: spell for spell in listed} for listed in (before, after))
    kept = [spell for spell in spells if spell.name in now or spell.name not in was]
    kept = [_merged(s, was[s.name], now[s.name]) if s.name in was else s for s in kept]
    return kept + [spell for name, spell in now.items() if name not in (*was, *(spell.name for spell in spells))]
