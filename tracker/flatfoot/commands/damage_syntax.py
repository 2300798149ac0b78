"""How a hit is written: its damage, its flags and the action that it is made with."""

from msgspec.structs import replace

from flatfoot.commands import combatant_names
from flatfoot.commands.words import Words
from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.facts.parse_values import whole
from flatfoot.phrases import listed
from flatfoot.rules.attack import FLAGS
from flatfoot.rules.combat.weapon_attack import weapon_action
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.gear import weapons
from flatfoot.rules.damage import UNTYPED, damage_text, parse_damage
from flatfoot.rules.refusal import Refusal, quoted, unknown
from flatfoot.rules.ruleset import RuleSet

MAX_HITS = 100
_KEYWORDS = {*FLAGS, "by", "with", "nat", "hit", "for", "rolled", "plus", "half", "or"}


class Flags:
    """The flags typed after an attack or damage, such as `adv` and `cover=2`."""

    def __init__(self) -> None:
        self.words: frozenset[str] = frozenset()
        self.numbers: dict[str, int] = {}

    def take(self, words: Words, *others: str) -> None:
        """Take the next word, which must be a flag. `others` are the keywords that could have come instead."""
        key, _, number = words.take("a flag").lower().partition("=")
        if key in ("cover", "spend") and number:
            self.numbers[key] = whole(key.capitalize(), number, 0, 100)
        elif key in FLAGS and not number:
            self.words |= {key}
        else:
            raise unknown("flag", key, (*FLAGS, "cover=", "spend=", *others))

    @property
    def cover(self) -> int:
        return self.numbers.get("cover", 0)

    @property
    def spend(self) -> int | None:
        return self.numbers.get("spend")

    def rest(self, words: Words) -> "Flags":
        while words:
            self.take(words)
        return self


def action_named(name: str, who: Combatant, rules: RuleSet, *, thrown: bool = False) -> Action:
    """Return the combatant's action of that name, else a weapon from the table, else the one action that starts so."""
    key = combatant_names.squeezed(name)
    known = {combatant_names.squeezed(a.name): a for a in (*who.creature.actions, *reversed(actions_of(who)))}
    if found := known.get(key) or weapon_action(name, who.creature, rules, thrown=thrown):
        return found
    started = [action for word, action in known.items() if word.startswith(key)]
    started = [action for action in started if action.rolls] or started
    if len(started) > 1:
        raise Refusal(f"{quoted(name)} could be {listed([action.name for action in started], 'or')}.")
    if not started:
        choices = [action.name for action in known.values()] or weapons()
        raise Refusal(f"{who.name}: {unknown('action or weapon', name, choices)}")
    return started[0]


def hits(text: str) -> tuple[str, ...]:
    """Split text such as "13,14,9 slashing" into separate hits. One with no type takes that of the next."""
    kind = UNTYPED
    found = []
    for piece in reversed(text.split(",")):
        parts = parse_damage(piece)
        if not parts or any(not part.dice.groups and part.dice.modifier < 0 for part in parts):
            raise Refusal(f"{quoted(text)} is not damage, such as 7 or 2d6+3 slashing.")
        kind = kind if parts[-1].type == UNTYPED else parts[-1].type
        found.append(damage_text((*parts[:-1], replace(parts[-1], type=kind))))
    if len(found) > MAX_HITS:
        raise Refusal(f"One command can have at most {MAX_HITS} hits.")
    return tuple(reversed(found))


def ends_damage(word: str) -> bool:
    return word in _KEYWORDS or "=" in word


def one_hit(words: Words) -> str:
    first, *more = hits(words.until(ends_damage, "the damage"))
    if more:
        raise Refusal("Only “damage” takes several hits.")
    return first
