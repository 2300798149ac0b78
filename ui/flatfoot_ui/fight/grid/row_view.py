"""What one row of the grid shows. It is derived when the row is first painted, and kept until the row changes."""

from msgspec import Struct

from flatfoot.bestiary.describe import classes_text, rating_text
from flatfoot.fight.extra_turns import turn_name
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.acted import has_acted_this_round
from flatfoot.library.shelves import Library
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import after_steps, wear_of
from flatfoot.rules.armor.worn_armor import missing_fact
from flatfoot.rules.combat.attack_roll import is_flat_footed_against
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.hit_points import hp, max_hp_breakdown
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.views.tokens import Token, token_of
from flatfoot_ui.fight.grid.status_chips import StatusChip, chips_of

Members = tuple[Combatant, ...]  # one combatant, or a folded group


class CellNumber(Struct, frozen=True):
    text: str
    overridden: bool = False
    lacks: str = ""


class RowView(Struct, frozen=True):
    name: str
    detail: str  # a second line: what the players see instead, or which of a group acts
    alias: str  # what the players see instead
    token: Token
    tag: str  # the color that the GM gave it
    acting: bool
    has_acted: bool  # in this round, under side initiative
    turn_mark: StatusChip | None
    gone: str  # dead, fled…
    concealed: bool
    initiative: str
    hp: str
    of: str  # what follows the hit points: the maximum, or a group's size
    temp: str
    share: float | None  # of its hit points that are left
    down: bool
    numbers: tuple[CellNumber, ...]  # defense, touch, flat, and the system's figure
    stressed: int  # which of them the actor would roll against
    armor: str
    worn: str  # the armor's state, once it has lost a step
    shield: bool
    marks: int
    limit: int  # 0 hides the marks
    limit_overridden: bool
    broken: bool
    chips: tuple[StatusChip, ...]


def gone(members: Members) -> str:
    """Return why the row is out of the fight, or "" if it is not."""
    if any(who.state != "dead" and not who.away for who in members):
        return ""
    first = members[0]
    if first.state == "dead":
        return "Dead"
    return "Sitting out" if first.away == "out" else first.away.title()


def shown_member(members: Members, fight: Fight) -> Combatant:
    """Return the member of a group whose numbers its row shows: the one who acts, or else one who stands."""
    return members[0] if len(members) == 1 else min(members, key=lambda c: (c.id != fight.turn, not c.standing))


def is_caught(who: Combatant, fight: Fight) -> bool:
    """Return whether the combatant is flat-footed against whoever acts."""
    if fight.actor:
        return is_flat_footed_against(fight.actor, who, fight.rules, fight.round)
    return bool(flat_footed(who, fight.rules, fight.round))


def row_view_of(
    members: Members,
    fight: Fight,
    library: Library,
    *,
    shown_as: str = "",
    touch: bool = False,
    attacker: int | None = None,
) -> RowView:
    """Derive a row.

    `shown_as` is the players' name for it, if that differs. `touch` says that the next attack is a touch attack.
    `attacker` is the member who attacks for a side that acts as one.
    """
    who, rules, system = shown_member(members, fight), fight.rules, system_of(fight.rules)
    numbers, wear, figure = defenses(who, rules), wear_of(who, rules), system.figure(who, rules)
    caught = is_caught(who, fight)
    shown = (numbers.normal, numbers.against(touch=True, caught=touch and caught), numbers.flat)
    cells = [CellNumber(defense_text(d, rules), d.overridden, d.lacks) for d in shown]
    if figure:
        cells.append(CellNumber((figure.text or "–") + ("?" if figure.lacks else ""), figure.overridden, figure.lacks))
    name = wear.armor.name.capitalize()
    magic = f" +{who.creature.armor_magic}" if who.creature.armor_magic > 0 else ""
    left, of, share = _health(members, fight)
    grouped = len(members) > 1
    acting = any(map(fight.acting, members))
    attacks = acting and (attacker is None or any(member.id == attacker for member in members))
    able = [member for member in members if member.standing] if initiative_of(rules).by_side else []
    has_acted = bool(able) and all(has_acted_this_round(fight, member) for member in able)
    return RowView(
        name=f"{who.creature.name} ×{len(members)}" if grouped else who.name,
        detail=f"{who.name} acts" if grouped and who.id == fight.turn else _secrecy(who, shown_as),
        alias=shown_as,
        token=token_of(who, library),
        tag=who.color,
        acting=acting,
        has_acted=has_acted,
        turn_mark=_turn_mark(fight, attacks=attacks, has_acted=has_acted),
        gone=gone(members),
        concealed=who.concealed,
        initiative="" if who.initiative is None else str(who.initiative),
        hp=left,
        of=of,
        temp=f"+{who.temp}" if who.temp and not grouped else "",
        share=share,
        down=not who.up,
        numbers=tuple(cells),
        stressed=1 if touch else 2 if caught else 0,
        armor=name + magic or ("Armor?" if who.character and missing_fact(who, "armor") else ""),
        worn=after_steps(wear, wear.steps, rules) if wear.steps and wear.left else "",
        shield=bool(who.creature.shield),
        marks=wear.marks,
        limit=wear.limit if wear.left and (rules.wear or wear.marks or wear.steps) else 0,
        limit_overridden=who.creature.overrides.limit is not None,
        broken=wear.broken,
        chips=chips_of(who, fight),
    )


def _turn_mark(fight: Fight, *, attacks: bool, has_acted: bool) -> StatusChip | None:
    """Return the words for where a row stands in the round, if there are any."""
    if has_acted:
        return StatusChip("Acted", "turn" if attacks else "quiet", "check")
    if not attacks:
        return None
    return StatusChip(turn_name(fight).capitalize() if fight.extra_turn else "Acting", "turn", "play")


def _health(members: Members, fight: Fight) -> tuple[str, str, float | None]:
    if len(members) > 1:
        up = sum(who.standing for who in members)
        return str(up), f" of {len(members)} up", up / len(members)
    who = members[0]
    left, most = hp(who, fight.rules), max_hp_breakdown(who, fight.rules)
    if left is None or most is None:
        return "", f"took {who.lost}" if who.lost else "not given", None
    total = max(1, most.total)
    return str(left), f" / {total}{'?' if most.lacks else ''}{'*' if most.overridden else ''}", left / total


def _secrecy(who: Combatant, shown_as: str) -> str:
    if who.concealed:
        return "concealed"
    return f"shown as {shown_as}" if shown_as else ""


def role_of(who: Combatant) -> str:
    """Return a few words on what a combatant is, such as "Retainer · Fighter 2" or "CR 5"."""
    creature = who.creature
    strength = (creature.class_name or "").capitalize()
    if creature.levels:
        strength = classes_text(creature).title()
    elif creature.level:
        strength = f"{strength or 'Level'} {creature.level}"
    if not strength and creature.cr is not None:
        strength = f"CR {rating_text(creature.cr)}"
    if not strength and creature.hd is not None:
        strength = f"HD {rating_text(creature.hd)}"
    side = "Retainer" if who.retainer else "Ally" if who.side == "ally" else ""
    return " · ".join(filter(None, [side, strength])) or who.side.title()
