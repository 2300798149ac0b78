"""A creature's stat block under the table's rules."""

from flatfoot.bestiary import catalog, describe
from flatfoot.bestiary.spell_use import with_numbers
from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.phrases import ordinal
from flatfoot.rules.combat.listed_damage import with_listed_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.statblock.action_numbers import (
    has_outcome,
    healing_text,
    numbered_actions,
    numbers_text,
    slot_supply,
)
from flatfoot.views.statblock.block_header import TIE, header_entries, score_rows
from flatfoot.views.statblock.block_parts import Entry, Passage, Section, Span, SpellGroup, StatBlock
from flatfoot.views.statblock.marked_passages import description_passages, entry_passages, header_marks
from flatfoot.views.statblock.reference_text import spell_lines
from flatfoot.views.statblock.rule_links import with_rule_links, written_passages
from flatfoot.views.statblock.text_links import linked, with_dice

KEYS = 9


def creature_block(who: Combatant, rules: RuleSet, *, usable: bool = False, keys: bool = False) -> StatBlock:
    """Return a combatant's block. If it is `usable`, its names are buttons; with `keys`, nine of them have a key."""
    creature = who.creature
    numbered = numbered_actions(who)[:KEYS] if keys else []
    implied = [action for action in actions_of(who) if action not in creature.actions]  # several attacks a turn
    by_kind: dict[str, list[Entry]] = {kind: [] for kind in describe.TITLES}
    features: list[Entry] = []  # a character has too many to stand before its actions, as traits do
    for action in (*implied, *creature.actions):
        ready = with_numbers(action, creature, rules.game)
        section = features if action.feature and action.kind == "trait" else by_kind[action.kind]
        section.append(_entry(who, ready, rules, usable, _key(action, numbered)))
    described = {action.name.casefold() for action in creature.actions if action.text}
    chips = {rule.name.casefold() for action in creature.actions if action.text for rule in action.rules}
    for rider in creature.extras:
        if rider.label.casefold() not in described | chips and not rider.feature:
            by_kind["trait"].append(Entry(rider.label, (Passage(with_dice(rider.damage)),)))
    if usable:
        name = "Other attack" if creature.attacks else "Attack"
        hint = Passage((Span("Type what was rolled.", "dim"),))
        by_kind["action"].append(Entry(name, (hint,), usable=True, key=_key(None, numbered)))

    sections = [Section("", (*header_entries(who, rules), *header_marks(creature)))]
    for kind, title in describe.TITLES.items():
        parts = _spell_groups(who, by_kind[kind]) if kind == "spell" else tuple(by_kind[kind])
        sections.append(Section(title.capitalize(), parts, kind))
    sections.append(Section("Features", tuple(sorted(features, key=lambda entry: not entry.usable)), "trait"))
    if lore := description_passages(creature, rules.game):
        sections.append(Section("Description", (Entry(passages=with_rule_links(lore, None) if usable else lore),)))
    return StatBlock(score_rows(who, rules), tuple(section for section in sections if section.parts))


def _key(action: Action | None, numbered: list[Action | None]) -> int:
    return numbered.index(action) + 1 if action in numbered else 0


def _entry(who: Combatant, action: Action, rules: RuleSet, usable: bool, key: int) -> Entry:
    numbers = numbers_text(who, action, rules) or healing_text(who, action, rules)
    if action.text or not (numbers or action.kind == "spell"):
        shown = with_listed_damage(describe.entry_text(action), action, who, rules)
        passages = entry_passages(shown, action, who.creature, rules.game)
    elif action.kind == "spell" and (spell := catalog.spell(action.name, who.creature.source or rules.game.source)):
        passages = (*entry_passages(spell.text, action, who.creature, rules.game), Passage(spell_lines(spell)))
    else:
        passages = entry_passages("", action, who.creature, rules.game)
    passages = (*passages, *written_passages(action))
    passages = with_rule_links(passages, action) if usable else passages
    rolls = bool(action.attack or action.save or action.damage or multiattack_steps(who, action))
    usable = usable and (
        action.kind != "trait"
        or rolls
        or bool(action.uses or action.recharge or any(r.when == "use" or r.reaction for r in action.rules))
    )
    has_odds = usable and rolls and has_outcome(action)
    note = action.note.replace(f"Costs {action.cost} Actions", f"costs{TIE}{action.cost}") if usable else action.note
    return Entry(
        action.name, passages, linked(numbers, rules.game), note, action, usable, key, has_odds, in_lair=who.in_lair
    )


def _spell_groups(who: Combatant, entries: list[Entry]) -> tuple[SpellGroup, ...]:
    """Group spells by the slot that they take, the highest first, and the others by their uses, the fewest first.

    A level of slots with no spell of its own has a group too, since smites and lower spells spend them.
    """
    levels = [level for level in range(len(who.creature.slots), 0, -1) if slot_supply(who, level)]
    groups: dict[tuple[str, int], list[Entry]] = {(_level_title(level), level): [] for level in levels}
    spells = [(entry.action, entry) for entry in entries if entry.action]
    for spell, entry in sorted(spells, key=lambda pair: (-_slot(pair[0]), not pair[0].uses, pair[0].uses)):
        shared_slot = _slot(spell) if slot_supply(who, _slot(spell)) else 0
        groups.setdefault((_group_title(spell), shared_slot), []).append(entry)
    return tuple(SpellGroup(title, tuple(members), slot) for (title, slot), members in groups.items())


def _slot(spell: Action) -> int:
    return 0 if spell.uses or spell.recharge else spell.slot


def _group_title(spell: Action) -> str:
    if spell.recharge:
        return "Recharge"
    if spell.uses:
        return f"{spell.uses} a {'rest' if spell.per_rest else 'day'}"
    return _level_title(spell.slot) if spell.slot else "At will"


def _level_title(level: int) -> str:
    return f"{ordinal(level)} level"
