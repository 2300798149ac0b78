"""What one row of the grid shows. It is derived when the row is first painted, and kept until the row changes."""

from msgspec import Struct

from flatfoot.bestiary.describe import rating_text
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import after_steps, wear_of
from flatfoot.rules.armor.worn_armor import missing_fact
from flatfoot.rules.combat.attack_roll import is_flat_footed_against
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import hp, max_hp_breakdown
from flatfoot_ui.fight.grid.spent_uses import spent_of

Members = tuple[Combatant, ...]  # one combatant, or a folded group
SIDE_COLORS = {"character": "character", "ally": "healthy", "enemy": "danger"}


class StatusChip(Struct, frozen=True):
    text: str
    tone: str = "plain"
    icon: str = ""
    short: str = ""  # for when the row is crowded


class CellNumber(Struct, frozen=True):
    text: str
    overridden: bool = False
    lacks: str = ""


class RowView(Struct, frozen=True):
    name: str
    detail: str
    alias: str  # what the players see instead
    side: str
    tag: str
    acting: bool
    gone: str  # dead, fled…
    concealed: bool
    initiative: str
    hp: str
    of: str
    temp: str
    share: float | None
    down: bool
    numbers: tuple[CellNumber, ...]  # defense, touch, flat, and the system's figure
    stressed: int
    armor: str
    worn: str
    shield: bool
    marks: int
    limit: int  # 0 hides the marks
    limit_overridden: bool
    broken: bool
    chips: tuple[StatusChip, ...]


def gone(members: Members) -> str:
    """Why the row is out of the fight, if it is."""
    if any(who.state != "dead" and not who.away for who in members):
        return ""
    return (
        "Dead" if members[0].state == "dead" else {"out": "Sitting out"}.get(members[0].away, members[0].away.title())
    )


def speaker(members: Members, fight: Fight) -> Combatant:
    """The member of a group that its row shows."""
    return members[0] if len(members) == 1 else min(members, key=lambda c: (c.id != fight.turn, not c.standing))


def is_caught(who: Combatant, fight: Fight) -> bool:
    """Return whether the combatant is flat-footed against whoever acts."""
    if fight.actor:
        return is_flat_footed_against(fight.actor, who, fight.rules, fight.round)
    return bool(flat_footed(who, fight.rules, fight.round))


def row_view_of(members: Members, fight: Fight, *, shown_as: str = "", touch: bool = False) -> RowView:
    """`shown_as` is the players' name for it, if it differs. `touch` says that the attack in hand is a touch attack."""
    who, rules, system = speaker(members, fight), fight.rules, system_of(fight.rules)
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
    return RowView(
        name=f"{who.creature.name} ×{len(members)}" if grouped else who.name,
        detail=f"{who.name} acts" if grouped and who.id == fight.turn else _detail(who, shown_as),
        alias=shown_as,
        side=SIDE_COLORS[who.acting_side],
        tag=who.color,
        acting=any(map(fight.acting, members)),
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


def chips_of(who: Combatant, fight: Fight) -> tuple[StatusChip, ...]:
    chips, why = [], flat_footed(who, fight.rules, fight.round)
    if who.state == "dying":
        brief = f"Dying +{who.successes} −{who.failures}"
        chips.append(
            StatusChip(f"Dying · {who.successes} saved, {who.failures} failed", "danger", "heart-crack", brief)
        )
    elif who.state == "stable":
        chips.append(StatusChip("Stable", "danger", "heart-pulse"))
    if who.turned:
        chips.append(StatusChip("With the enemies", "danger", short="Turned"))
    if why and who.up:
        chips.append(StatusChip(f"Flat-footed · {why}", "flag", "flag", why.capitalize()))
    if who.creature.overrides.flat_footed is False and fight.rules.flat_footed:
        chips.append(StatusChip("Not flat-footed*"))
    if who.surprised and why != "surprised":
        chips.append(StatusChip("Surprised", "flag"))
    if who.delaying:
        chips.append(StatusChip("Delaying", icon="hourglass"))
    badges = [
        StatusChip(text, short=" ".join(text.split()[:2])) for text in system_of(fight.rules).badges(who, fight.rules)
    ]
    struck = who.pending or who.exposed_by
    if struck:  # what this turn's blows have left must not be crowded out
        chips += badges
    chips += {effect.label: _effect_chip(effect, fight) for effect in who.effects}.values()
    if who.concentration:
        chips.append(StatusChip(who.concentration, "magic", "circle-dot"))
    if not struck:
        chips += badges
    if who.spent and who.up:  # the list of actions counts the other kinds
        used = spent_of(who).items()
        chips += [_spent_chip(name, left) for name, (left, action) in used if action.kind in ("trait", "reaction")]
    return tuple(chips)


def _spent_chip(name: str, left: str) -> StatusChip:
    return StatusChip(f"{name} {left}", short=f"{name.rpartition(' ')[2]} {left}")


def _effect_chip(effect: Effect, fight: Fight) -> StatusChip:
    left = rounds_left(effect, fight)
    title, tone = effect.title, "plain" if effect.condition else "magic"
    if left is None:
        return StatusChip(f"{title} · save" if effect.save else title, tone, short=title)
    return StatusChip(f"{title} · {left} rd" if left else f"{title} · ends", tone, short=f"{title} · {left}")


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


def _detail(who: Combatant, shown_as: str) -> str:
    creature = who.creature
    if who.concealed:
        return "not shown to players"
    trade = (creature.class_name or "").capitalize()
    if creature.level:
        trade = f"{trade or 'Level'} {creature.level}"
    rating = "" if creature.hd is None else f"HD {rating_text(creature.hd)}"
    rating = rating if creature.cr is None else f"CR {rating_text(creature.cr)}"
    role = "Retainer" if who.retainer else "Ally" if who.side == "ally" else ""
    return " · ".join(filter(None, [role, trade or rating, shown_as and f"shown as {shown_as}"])) or who.side.title()
