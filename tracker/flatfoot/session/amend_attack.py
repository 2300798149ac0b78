"""Amending the last attack: the short way to revise it, for “Shield!” or Uncanny Dodge."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import AMENDMENTS, Amend, AmendmentKind, Revise
from flatfoot.fight import events
from flatfoot.fight.draft import Amendment
from flatfoot.fight.state import Fight
from flatfoot.phrases import counted
from flatfoot.rules.attack import NO_CRIT, ORDINARY
from flatfoot.rules.refusal import Refusal
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.journal import LogEntry

FLAGS = {"halve": {"halved"}, "crit": {"crit", ORDINARY}, "full": {"full"}}
_WORDS = {
    "hit": "a hit",
    "halve": "halved",
    "miss": "a miss",
    "crit": "a crit",
    "full": "a full blow",
    "target": "another target",
}


class LoggedAttack(Struct, frozen=True):
    """One attack as the log has it."""

    step: int
    opening: events.Attacked
    caption: str  # such as "Orc → Rogue"
    rolled: bool = False  # a total was set against the defense
    missed: bool = False
    critical: bool = False

    @property
    def unamended(self) -> Amendment:
        """An amendment of this attack that changes nothing."""
        return Amendment(self.opening.number, self.opening.first_target or self.opening.who)


def attacks_in(step: int, entry: LogEntry) -> list[LoggedAttack]:
    found: list[LoggedAttack] = []
    for event in entry.events:
        if isinstance(event, events.Attacked):
            names = [entry.names[who] for who in (event.by if event.names_attacker else None, event.who) if who]
            found.append(LoggedAttack(step, event, " → ".join(names)))
        elif isinstance(event, events.AttackRolled):
            found[-1] = replace(found[-1], rolled=True)
        elif isinstance(event, events.AttackHit):
            found[-1] = replace(found[-1], critical=event.critical)
        elif isinstance(event, events.AttackMissed):
            found[-1] = replace(found[-1], missed=True)
    return found


def last_attacks(campaign: Campaign) -> list[LoggedAttack]:
    """Return the attacks of the latest step that has any, unless other damage or the fight's end has come since."""
    for step, entry in campaign.latest_entries():
        if attacks := attacks_in(step, entry):
            return attacks
        if entry.closes_fight or _deals_other_damage(entry):
            break
    return []


def offered(attack: LoggedAttack, fight: Fight) -> list[AmendmentKind]:
    return [how for how in AMENDMENTS if not why_not(attack, how, fight)]


def why_not(attack: LoggedAttack | None, how: AmendmentKind, fight: Fight) -> str:
    """Return why an attack cannot be amended so, or nothing if it can."""
    if not attack:
        return "There is no attack to amend. To change an earlier step, click its line in the log."
    if attack.missed:
        return (
            "" if how in ("hit", "target") else "The last attack missed. It can be made a hit, or given another target."
        )
    if how == "hit":
        return "The last attack hit already."
    if how == "halve" and "halved" in attack.opening.flags:
        return "The last hit cannot be halved again."
    cause = _hindrance(attack, how, fight) if how in ("crit", "full") else ""
    return cause and f"The last hit cannot be made {_WORDS[how]}: {cause}."


def as_revision(request: Amend, attack: LoggedAttack, earlier: tuple[Amendment, ...]) -> Revise:
    """Return the revision that an amendment stands for. `earlier` holds those that the step has already."""
    plain = attack.unamended
    amendment = next((one for one in earlier if one.place == plain.place), plain)
    if request.how == "target":
        hits = None if attack.rolled else amendment.hits
        amendment = replace(amendment, target=request.target, hits=hits, reactions=())
    elif request.how in FLAGS:
        amendment = replace(
            amendment, flags=(amendment.flags | FLAGS[request.how]) - ({NO_CRIT} if request.how == "crit" else set())
        )
    else:
        amendment = replace(amendment, hits=request.how == "hit")
    return Revise(attack.step, amendments=(amendment,), amendment_words=_WORDS[request.how])


def chosen_attack(request: Amend, campaign: Campaign) -> LoggedAttack:
    """Return the attack that is to be amended, or refuse if it cannot be."""
    attacks = last_attacks(campaign)
    if attacks and request.nth > len(attacks):
        raise Refusal(f"The last step with an attack has only {counted(len(attacks), 'attack')}.")
    attack = attacks[request.nth - 1] if attacks else None
    if not attack and any(
        isinstance(e, events.Format1Line) for _, one in campaign.latest_entries() for e in one.events
    ):
        raise Refusal(
            "There is no attack to amend. Those that an earlier version of Flatfoot stored can only be undone."
        )
    if why := why_not(attack, request.how, campaign.fight):
        raise Refusal(why)
    assert attack
    return attack


def _deals_other_damage(entry: LogEntry) -> bool:
    """Return whether a step with no attack rolled damage, other than for a hit's rider."""
    kinds = {type(event) for event in entry.events}
    return events.DamageRolled in kinds and events.RiderAnswered not in kinds


def _hindrance(attack: LoggedAttack, how: AmendmentKind, fight: Fight) -> str:
    """Return what keeps a hit from being made a crit or a full blow."""
    flags, rules, target = attack.opening.flags, fight.rules, fight.combatants.get(attack.opening.who)
    if "direct" in flags or "exact" in flags:
        return "it had no attack roll"
    if attack.critical if how == "crit" else "full" in flags:
        return "it is one already"
    if how == "crit":
        if target and target.creature.adamantine:
            return f"{target.name} is in adamantine"
        return "these rules have no crits" if rules.crit == "none" else ""
    if not rules.wear:
        return "armor does not wear under these rules"
    if rules.wear_trigger != "full":
        return "every hit marks armor under these rules"
    return "a touch attack does not wear armor" if "touch" in flags else ""
