"""Reads a B/X attack routine: "2 × claw (1d4) or 1 × rock (1d6)", or Basic Fantasy's "2 claws" beside "1d4 claw"."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.entries.multiattack_text import LONGEST_ROUTINE
from flatfoot.bestiary.parse_bx.bx_shorthand import spelled_out
from flatfoot.bestiary.text.prose import folded, titled
from flatfoot.bestiary.text.rules_text import ranges_as_dice
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Rider, Save
from flatfoot.rules.dice import parse_dice

_SEPARATOR = re.compile(r"\([^()]{0,200}\)|(?P<joint>[,;&]|\+| and |/|(?: |(?<=bite))or |\[|\])")
_ITEM = re.compile(
    r"(?:(?P<dice>\d{1,2}d\d{1,2})|(?P<count>\d{1,3})(?:(?: to |[-–])\d{1,3})?)? ?(?:[×*]|x\b|(?<=\d)x)? ?"
)
_ASIDE = re.compile(r"\(([^()]{0,200})\)")
_CLAUSE = re.compile(r"\([^()]{0,200}\)|(?P<joint>,| or (?=\d)|(?<=[a-z]{2})(?=\d{1,2}d\d))")
_LEADING = re.compile(
    r"(?<![\d(])(\d{0,3}d\d{1,3}(?: ?[-+–−] ?\d{1,2}(?![\dd%]| point))?)|^(\d{1,3})(?:hp)?\b(?! level)"
)
_NO_ATTACK_ROLL = re.compile(
    r"breath|gaze|spell|magic|special|charm|(?<!lava )spray|cloud|blast|lightning|thunder|summon|slow|fear|possess"
    r"|transform|whirlwind|knock"
)
_RANGED = re.compile(r"rock|thrown|spike|bow\b|sling|spit|spray|javelin|boulder")
_SHARED = re.compile(r", (?:all plus|\+) ")
_OWN_BONUS = re.compile(r"(magic )?([-+]\d{1,2})(?: to hit)?(?:[,;]? |$)")
_PER_HIT_DIE = re.compile(r"1d(\d{1,2}) (?:points of damage )?per hit die", re.IGNORECASE)
_DAILY = "as many times per day as it has hit dice"
_RIDERS = {
    "poison": Rider("Save against poison", save=Save("death")),
    "paraly": Rider("Save or be paralyzed", save=Save("paralysis", conditions=("paralyzed",))),
    "petrif": Rider("Save or be petrified", save=Save("paralysis", conditions=("petrified",))),
}
_FILLER = frozenset({"see", "below", "each", "none", "but", "or", "by", "per", "giant", "the", "of", "to"})
_MOST_ITEMS = 20
_LONGEST_DAMAGE = 500


class BxAttacker(NamedTuple):
    bonus: int
    hit_dice: int
    touch: bool
    lore: str  # where a dragon's breath is described


class _ListedAttack(NamedTuple):
    name: str
    number: int
    aside: str
    usual: bool  # part of the first routine, rather than an alternative to it
    follows: bool  # comes with the attack before it, as a bear's hug does

    @property
    def rolls_to_hit(self) -> bool:
        """Whether it takes an attack roll."""
        return not (self.follows or self.aside.startswith("save ") or _NO_ATTACK_ROLL.search(self.name.lower()))


def read_routine(attacks: str, damage: str, attacker: BxAttacker) -> list[Action]:
    """Return one action for each kind of attack, after a Multiattack if a turn holds several.

    `damage` may be empty.
    """
    attacks, damage, in_turn = spelled_out(attacks, damage)
    items = list(islice(_items(attacks, inline=not damage), _MOST_ITEMS))
    own, *shared = _SHARED.split(damage[:_LONGEST_DAMAGE], maxsplit=1)
    clauses = [" + ".join([clause.strip(), *shared]) for clause in _split(own, _CLAUSE)[::2] if clause.strip()]
    actions: dict[str, Action] = {}
    routine: list[str] = []
    named = any(_shared_words(item, clause) for item in items for clause in clauses)
    placed = _damage_by_position(items, clauses) if in_turn or not named else {}
    for item in items:
        if item.name in actions and not all(other.usual for other in items):
            continue  # it is named again for another routine
        if item.name not in actions:
            clause = placed.get(item.name) or _clause_for(item, items, clauses)
            effect = _own_words(item, items, clause) if damage else ranges_as_dice(item.aside)
            actions[item.name] = _action(item, effect, attacker)
        if item.usual and actions[item.name].rolls:
            routine += [item.name] * item.number
    several = (
        [Action("Multiattack", text=f"{attacks}.", routine=tuple(routine[:LONGEST_ROUTINE]))]
        if len(routine) > 1
        else []
    )
    return [*several, *actions.values()]


def _split(text: str, pattern: re.Pattern[str]) -> list[str]:
    """Return the pieces and the separators between them in turn, leaving what is in parentheses whole."""
    pieces, start = [], 0
    for found in pattern.finditer(text):
        if found["joint"] is not None:
            pieces += [text[start : found.start()], found["joint"].strip()]
            start = found.end()
    return [*pieces, text[start:]]


def _items(attacks: str, inline: bool) -> Iterator[_ListedAttack]:
    pieces = _split(attacks, _SEPARATOR)
    alternative = in_alternative = False
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        alternative = alternative or joint in ("or", "/")
        in_alternative = alternative if joint == "[" else in_alternative and joint != "]"
        lead = _ITEM.match(piece.strip())
        assert lead
        words = _ASIDE.sub("", piece.strip()[lead.end() :]).removeprefix("by ").split()
        name = " ".join(words[:4]).partition(" per ")[0].partition(" on ")[0]
        if not (set(folded(name).split()) - _FILLER or (lead[0] and not joint)):
            continue
        number = parse_dice(lead["dice"]).average if lead["dice"] else int(lead["count"] or 1)
        if number > 1 or re.search(" to |[-–]", lead[0]):
            name = re.sub(r"(?<=[^s])s$", "", re.sub(r"(?<=oo)ves$", "f", name))
        follows = joint == "+" and not inline
        usual = not (alternative or in_alternative or follows)
        name = titled("weapon" if name == "wpn" else name) or "Attack"
        yield _ListedAttack(name, number, " ".join(_ASIDE.findall(piece)), usual, follows)
        alternative = False


def _damage_by_position(items: list[_ListedAttack], clauses: list[str]) -> dict[str, str]:
    """Match "1d4/1d4/1d6" to the attacks by position: one for each attack, or one for each kind of attack."""
    kinds = [item for item in items if item.rolls_to_hit]
    each_attack = [item for item in kinds for _ in range(item.number)]
    others = [item for item in items if not item.rolls_to_hit]
    rolled = sum(bool(_LEADING.match(clause) or clause.lower() in ("special", "nil")) for clause in clauses)
    order = next(
        (order for order in (each_attack, kinds, [*each_attack, *others], [*kinds, *others]) if len(order) == rolled),
        [],
    )
    return {item.name: clause for item, clause in zip(order, clauses, strict=False)}


def _clause_for(item: _ListedAttack, items: list[_ListedAttack], clauses: list[str]) -> str:
    """Return the damage clause that names the attack, or else the first that names no other attack."""
    best = max(clauses, key=lambda clause: _shared_words(item, clause), default="")
    if _shared_words(item, best) or len(items) == 1:
        return best
    free = (
        clause for clause in clauses if not any(_shared_words(other, clause) for other in items if other.rolls_to_hit)
    )
    return next(free, best) if item.rolls_to_hit else ""


def _shared_words(item: _ListedAttack, clause: str) -> int:
    name = folded(item.name)
    words = set(re.findall(r"[a-z]{3,}", clause.lower())) - _FILLER
    return sum(word in name or any(word.startswith(own) for own in name.split() if len(own) > 2) for word in words)


def _own_words(item: _ListedAttack, items: list[_ListedAttack], clause: str) -> str:
    """Return the part of a damage clause that belongs to this attack.

    In "3d8 bite or breath" the dice are the bite's, and in "1d6 bite + 1d6/round hold" the hold has its own.
    """
    pieces = re.split(r"(?= or | \+ )", clause)
    if item.rolls_to_hit:
        others = [other for other in items if not other.rolls_to_hit]
        return pieces[0] + "".join(piece for piece in pieces[1:] if not any(_shared_words(o, piece) for o in others))
    return next((piece for piece in pieces if _shared_words(item, piece)), clause).removeprefix(" or ").lstrip(" +")


def _action(item: _ListedAttack, effect: str, attacker: BxAttacker) -> Action:
    own = _OWN_BONUS.match(item.aside)
    magic = bool(own and own[1])
    bonus = attacker.bonus
    if own:
        bonus = bonus + int(own[2]) if magic else int(own[2])
        effect = effect.removeprefix(own[0])
    found = _LEADING.search(effect)
    damage = str(parse_dice(found[1] or found[2])) if found else ""
    rider = next((rider for word, rider in _RIDERS.items() if word in effect.lower()), None)
    text = f"{effect[:1].upper()}{effect[1:]}." if folded(effect) not in ("", folded(item.name)) else ""
    if item.rolls_to_hit:
        ranged = _RANGED.search(item.name.lower())
        forms: tuple[Form, ...] = ("ranged",) if ranged else ("touch",) if attacker.touch else ()
        attack = AttackStats(bonus, damage, (*forms, "magic") if magic else forms, (rider,) if rider else ())
        return Action(item.name, text=f"{bonus:+} to hit. {text}".strip(), attack=attack)
    save = rider.save if rider else None
    if "breath" not in item.name.lower():
        return Action(item.name, text=text or "See the description.", save=None if damage else save, damage=damage)
    if (die := _PER_HIT_DIE.search(effect if damage else attacker.lore)) and attacker.hit_dice and not save:
        damage = f"{attacker.hit_dice}d{die[1]}"
        text = f"{damage} damage, or half with a save against breath."
    save = replace(save or Save("breath", damage=damage, half=bool(damage)), area=True)
    uses = attacker.hit_dice if _DAILY in attacker.lore else 0
    note = f"{uses}/Day" if uses else ""
    return Action(item.name, text=text or "See the description.", note=note, save=save, uses=uses)
