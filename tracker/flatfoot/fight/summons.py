"""Summoned creatures: they fight for their owner, share an initiative, and leave when its spell ends."""

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import rules_of_spell
from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.grapples import end_with_sources
from flatfoot.fight.remove_combatants import Remove
from flatfoot.fight.roster.add_combatants import add_combatants
from flatfoot.fight.state import MAX_COMBATANTS, Fight
from flatfoot.rules.combatant import Combatant, Summons
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal, within
from flatfoot.rules.spells.spell_rules import SpellRules


class Summon(Command, frozen=True):
    by: int
    creature: Creature
    count: int = 1

    def apply(self, draft: FightDraft) -> str:
        owner = draft[self.by]
        within("The number of copies", self.count, 1, MAX_COMBATANTS)
        if self.creature.character:
            raise Refusal(f"{self.creature.name} is a character, and cannot be summoned.")
        if owner.state == "dead":
            raise Refusal(f"{owner.name} is dead.")
        summons = Summons(owner.id, owner.concentration)
        draft.log(events.Summoned(owner.id, owner.concentration))
        creature, spell = self.creature, _spell_held(owner, draft.fight)
        if spell and spell.also_type not in creature.kind.lower():
            creature = replace(creature, kind=f"{creature.kind} ({spell.also_type})".strip())
        copy = Combatant(0, creature, "ally" if owner.friendly else "enemy", summons=summons, concealed=owner.concealed)
        return f"summoning {draft.names(add_combatants(draft, [copy] * self.count))}"


def _spell_held(owner: Combatant, fight: Fight) -> SpellRules | None:
    source = owner.creature.source or fight.rules.game.source
    return rules_of_spell(Action(owner.concentration, "spell"), source) if owner.concentration else None


def awaiting_summons(fight: Fight) -> Combatant | None:
    """Return whoever acts, if it concentrates on a spell that summons and nothing has been summoned for it."""
    owner = fight.actor
    spell = _spell_held(owner, fight) if owner else None
    if not (owner and spell and spell.summons):
        return None
    summons = Summons(owner.id, owner.concentration)
    return None if any(who.summons == summons for who in fight.combatants.values()) else owner


def dismiss_lapsed_summons(draft: FightDraft) -> None:
    """Remove the summoned whose spell has ended. Their leaving can end other spells, and pass the turn."""
    _keep_permanent(draft)
    while gone := tuple(who.id for who in draft.combatants.values() if who.summons and _has_lapsed(who, draft)):
        Remove(gone).apply(draft)
        end_with_sources(draft)


def _keep_permanent(draft: FightDraft) -> None:
    """Untie the summoned from a spell that has run for its whole duration, if that makes it permanent."""
    for who in list(draft.combatants.values()) if draft.expired else ():
        if who.summons and (who.summons.owner, who.summons.spell) in draft.expired:
            owner = draft.before.combatants.get(who.summons.owner)
            if owner and (spell := _spell_held(owner, draft.fight)) and spell.permanent:
                draft.change(who.id, summons=replace(who.summons, spell=""))


def _has_lapsed(who: Combatant, draft: FightDraft) -> bool:
    """A spell that the step has cast anew is another spell, though its name is the same."""
    if not (who.summons and who.summons.spell):
        return False
    owner, spell = draft.combatants.get(who.summons.owner), who.summons.spell
    if not owner or owner.concentration != spell:
        return True
    return who.id in draft.before.combatants and events.ConcentrationEnded(owner.id, spell) in draft.events
