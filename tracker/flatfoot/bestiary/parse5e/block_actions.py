"""Turns a stat block's entries into actions. They are read together, for what one says about another."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.checks.check_entries import discrepancy, is_miscounted, missed_roll
from flatfoot.bestiary.entries.action_text import read_action, split_heading
from flatfoot.bestiary.entries.multiattack_text import RoutineReader, is_multiattack
from flatfoot.bestiary.entries.rule_wordings import makes_touch_attacks, with_rules
from flatfoot.bestiary.text.prose import paragraphs
from flatfoot.rules.creatures.action import Action, Form, Kind
from flatfoot.rules.refusal import Refusal, quoted

_KINDS = get_args(Kind)
_MAGIC_WEAPONS = re.compile(r"weapon attacks are magical|attacks count as magical")


def read_passages(passages: Sequence[Passage | Action], unread: list[str]) -> tuple[Action, ...]:
    """Return the entries as actions, and add to `unread` what should have rolled and does not.

    The numbers of an `Action` win over its text.
    """
    refused: dict[str, str] = {}
    read = (with_rules(entry) if isinstance(entry, Action) else _read(entry, refused) for entry in passages)
    # In a book's order, so that a legendary Bite whose routine names "Bite" finds the action and not itself.
    actions = list(_pooled(sorted(read, key=lambda action: _KINDS.index(action.kind))))
    unread += (f"{quoted(name)} is kept as text. {cause}" for name, cause in refused.items())
    traits = [action for action in actions if action.kind == "trait"]
    magical = any(_MAGIC_WEAPONS.search(trait.text) for trait in traits)
    incorporeal = any(map(makes_touch_attacks, traits))
    routine_reader = RoutineReader(actions)
    if magical or incorporeal:
        actions = [_with_trait_forms(action, magical, incorporeal) for action in actions]
    attacks = {action.name for action in actions if action.attack}
    settled = {entry.name for entry in passages if isinstance(entry, Action)} | {action.pool for action in actions}
    for at, action in enumerate(actions):
        if routine := routine_reader.routine(action):
            made = replace(action, routine=routine)
            actions[at] = action = action if is_multiattack(made) and is_miscounted(made, attacks) else made
        if action.name in refused:
            continue
        if doubt := missed_roll(action) or (action.name not in settled and discrepancy(action)):
            unread.append(doubt)
    return tuple(actions)


def _read(passage: Passage, refused: dict[str, str]) -> Action:
    try:
        return read_action(passage.heading, passage.text, passage.kind)
    except Refusal as refusal:
        name, note = split_heading(passage.heading)
        refused[name] = str(refusal)
        return Action(name, passage.kind, paragraphs(passage.text), note)


def _pooled(actions: list[Action]) -> Iterator[Action]:
    """Yield the actions, with the breaths under "Breath Weapons (Recharge 5–6)" sharing its recharge."""
    parent = None
    for action, following in pairwise([*actions, Action("")]):
        if parent and _is_option(action, parent):
            yield replace(action, note=parent.note, recharge=parent.recharge, uses=parent.uses, pool=parent.name)
            continue
        limited = (action.recharge or action.uses) and not action.rolls
        parent = action if limited and _is_option(following, action) else None
        yield replace(action, recharge=0, uses=0) if parent else action


def _is_option(action: Action, parent: Action) -> bool:
    return action.kind == parent.kind and not action.note and action.name.endswith(" " + parent.name.partition(" ")[0])


def _with_trait_forms(action: Action, magical: bool, incorporeal: bool) -> Action:
    if not (attack := action.attack):
        return action
    marks: dict[Form, bool] = {
        "magic": magical and "spell" not in attack.forms,
        "touch": incorporeal and "ranged" not in attack.forms,
    }
    added = tuple(form for form, marked in marks.items() if marked and form not in attack.forms)
    return replace(action, attack=replace(attack, forms=attack.forms + added))
