"""Gives one creature the rules that the GM has written: in one of its entries, or as a trait of their own."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.played.sentence_states import split_sentences
from flatfoot.fight.features.entry_rules import is_own_save
from flatfoot.rules.creatures.action import Action, WrittenRules
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.features.rule import NamedRules, Rule
from flatfoot.rules.own_rules.what_is_known import Holder
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.views.own_rules.plain_sentences import written_sentences


class RulePlace(Struct, frozen=True):
    """Where rules go in a stat block, and those that are there already."""

    name: str
    entry: Action | None = None  # None for a new trait

    @property
    def is_trait_of_its_own(self) -> bool:
        return not self.entry or bool(self.entry.written and self.entry.written.is_whole)

    @property
    def is_used(self) -> bool:
        return bool(self.entry and self.entry.kind != "trait")

    @property
    def holder(self) -> Holder:
        return "attack" if self.entry and self.entry.attack else "trait"

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.entry.written.rules if self.entry and self.entry.written else ()

    @property
    def covers(self) -> tuple[str, ...]:
        """The printed sentences that its rules play."""
        written = self.entry.written if self.entry else None
        own = split_sentences(written_sentences(self.rules))
        return tuple(sentence for sentence in written.covers if sentence not in own) if written else ()


def place_for(creature: Creature, entry_name: str) -> RulePlace:
    """Return the place for an entry's rule. A spell, a feature, a routine and plain damage get a trait beside them."""
    entry = creature.action(entry_name)
    if entry and entry.kind != "spell" and not (entry.feature or entry.routine or entry.damage):
        return RulePlace(entry.name, entry)
    name = f"{entry_name}'s rule" if entry_name else "Its own rule"
    made = creature.action(name)
    return RulePlace(name, made if entry_name and made and made.written else None)


def with_written_rules(
    creature: Creature, place: RulePlace, named: NamedRules | None, covers: tuple[str, ...] = ()
) -> Creature:
    """Return the creature with these rules in their place, or with None, without those that are there."""
    old = creature.action(place.entry.name) if place.entry else None
    if place.entry and not old:
        raise Refusal(f"{creature.name} no longer has {quoted(place.entry.name)}.")
    if old and not place.is_trait_of_its_own:
        new: Action | None = _with_rules(old, named, covers)
    elif named:
        if creature.action(named.name) not in (None, old):
            raise Refusal(f"{creature.name} already has {quoted(named.name)}. Choose another name.")
        text = written_sentences(named.rules)
        written = WrittenRules(named.rules, (*covers, *split_sentences(text)), is_whole=True)
        new = replace(old or Action("", "trait"), name=named.name, text=text, rules=named.rules, written=written)
    else:
        new = None
    actions = (new if action is old else action for action in creature.actions) if old else (*creature.actions, new)
    return replace(creature, actions=tuple(action for action in actions if action))


def _with_rules(entry: Action, named: NamedRules | None, covers: tuple[str, ...]) -> Action:
    if not named:
        return entry.as_printed
    if entry.save and any(map(is_own_save, named.rules)):
        raise Refusal(f"This rule can never fire: {entry.name} asks for a saving throw of its own already.")
    return entry.as_printed.with_written(WrittenRules(named.rules, covers))
