"""Changing who is in the fight, and the facts about them."""

from flatfoot.fight import events
from flatfoot.fight.change_rules import say_hit_points
from flatfoot.fight.command import Command
from flatfoot.fight.damage.dying import drop_to_zero
from flatfoot.fight.damage.morale import offer_morale_checks
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.facts.field_table import field_named
from flatfoot.fight.facts.set_facts import Facts, with_creature, with_facts
from flatfoot.fight.initiative.change_sides import put_on_its_side
from flatfoot.fight.initiative.rolling import place_newcomers, roll_missing
from flatfoot.fight.roster.add_combatants import check_name_is_free, name_copies
from flatfoot.fight.roster.roll_hit_points import dice_in, roll_hit_points
from flatfoot.rules.classes.sheet import with_own_features
from flatfoot.rules.combatant import Away, Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.hit_points import max_hp

_GOING = {
    "": "coming back",
    "out": "sitting out",
    "absent": "being absent",
    "fled": "fleeing",
    "surrendered": "surrendering",
}


class EditCombatant(Command, frozen=True):
    who: int
    facts: Facts = ()
    creature: Creature | None = None  # a whole new stat block, to which the facts are then added

    def apply(self, draft: FightDraft) -> str:
        old = draft[self.who]
        new = with_facts(with_creature(old, self.creature) if self.creature else old, self.facts, draft.rules)
        new = with_own_features(new, draft.rules)
        if new.name != old.name or new.character != old.character:
            check_name_is_free(draft, new)
        put_on_its_side(draft, new)
        if new.concealed != old.concealed:
            name_copies(draft, [new.id])
        said = tuple(_as_logged(key, text, new) for key, text in self.facts if key != "name")
        if draft[new.id].name != old.name:
            draft.log(events.Renamed(new.id, old.name))
        else:
            draft.log(events.Mentioned(old.id))
        if said or self.creature:
            draft.log(events.FactsChanged(said))
        if dice := dice_in(self.facts):
            roll_hit_points(draft, new.id, dice)
            new = draft[new.id]
        if new.character != old.character:
            say_hit_points(draft, [old], draft.rules)
        most = max_hp(new, draft.rules)
        if new.up and most is not None and new.lost >= most and max_hp(old, draft.rules) is None:
            drop_to_zero(draft, new.id)
        return f"editing {old.name}"


class Conceal(Command, frozen=True):
    """Keeps them off the players' screen, or shows them."""

    who: tuple[int, ...]
    concealed: bool = True

    def apply(self, draft: FightDraft) -> str:
        names = draft.names(self.who)
        kinds: dict[str, list[int]] = {}
        for who in sorted(self.who):
            if draft[who].concealed != self.concealed and not draft[who].character:
                kinds.setdefault(draft[who].creature.name, []).append(who)
            draft.change(who, concealed=self.concealed)
        for copies in kinds.values():
            name_copies(draft, copies)
        draft.log(events.ConcealmentChanged(self.who, self.concealed, "" if draft.names(self.who) == names else names))
        return f"{'concealing' if self.concealed else 'revealing'} {names}"


class SetAway(Command, frozen=True):
    """Marks combatants as sitting out, absent, fled or surrendered, or brings them back."""

    who: tuple[int, ...]
    away: Away

    def apply(self, draft: FightDraft) -> str:
        for who in self.who:
            old = draft[who]
            draft.change(who, away=self.away, was_defeated=old.was_defeated or (old.defeated and not old.in_party))
            draft.log(events.WentAway(who, self.away))
        if self.away in ("fled", "surrendered"):
            offer_morale_checks(draft, self.who)
        if draft.round and not self.away:
            for who in self.who:
                if draft[who].initiative is None:
                    draft.change(who, joined=draft.round)
            roll_missing(draft, self.who)
            place_newcomers(draft, self.who)
        return f"{draft.names(self.who)} {_GOING[self.away]}"


def _as_logged(key: str, text: str, who: Combatant) -> tuple[str, str]:
    """Return a fact as it was typed, or for some fields as it came out."""
    results = {"side": who.side, "turned": "off" if who.friendly else "on", "color": who.color, "alias": who.alias}
    return key, results.get(field_named(key), text)
