"""Running a prepared encounter, and who an ambush surprises."""

import re

from msgspec.structs import replace

from flatfoot.encounters.end_fight import clear_field
from flatfoot.encounters.parking import Park, can_park
from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import DiceSum
from flatfoot.fight.initiative.rolling import Surprise
from flatfoot.fight.rolls import ProgramDice, RollRequest
from flatfoot.fight.roster.add_combatants import add_squad
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight, Squad
from flatfoot.fight.step_dice import StepDice
from flatfoot.library.encounter import Encounter
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.dice import Dice, die
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet

BX_SURPRISED = 2  # B/X: a side is surprised on a 1 or 2 on a d6


class RunEncounter(Command, frozen=True):
    """Adds copies of an encounter's creatures. A fight in progress is parked in `slot` first."""

    encounter: Encounter
    slot: str
    stealth: int | None = None  # the ambush's total, if it is known already
    surprised: tuple[int, ...] | None = None  # the GM's last word on who of the party is
    key: str = ""  # the encounter's in the library, to mark it as played when the fight ends

    def apply(self, draft: FightDraft) -> str:
        encounter = self.encounter
        if not any(encounter.groups):
            raise Refusal(f"{quoted(encounter.name)} has no creatures yet.")
        if in_progress(draft.fight):
            Park(self.slot).apply(draft)
        waves = tuple(wave for wave in encounter.waves if wave.squads)
        draft.set(title=encounter.name, notes=encounter.notes.strip(), waves=(*draft.fight.waves, *waves))
        draft.set(encounter=self.key, settings=tuple(dict.fromkeys((*draft.fight.settings, *encounter.settings))))
        draft.log(events.EncounterBegan(encounter.name, encounter.notes.strip()))
        caught = self._caught(draft)
        added = [who for squad in encounter.squads for who in add_squad(draft, squad)]
        caught += tuple(who for who in added if encounter.unaware and not draft[who].friendly)
        if caught:
            Surprise(caught).apply(draft)
        return f"running {encounter.name}"

    def _caught(self, draft: FightDraft) -> tuple[int, ...]:
        total, roll = self.stealth, None
        if total is None and self.encounter.ambush and self.surprised is None:
            total, roll = roll_ambush(self.encounter, draft.rules, draft.dice)
        if total is not None:
            draft.log(events.FreeRollMade(total, roll, ambush_roll(self.encounter, draft.rules)[0]))
        return surprised_by(self.encounter, draft.fight, total) if self.surprised is None else self.surprised


def in_progress(fight: Fight) -> bool:
    """Return whether running an encounter parks this fight. Monsters added by hand before the start stay."""
    return bool(fight.round or fight.title) and can_park(fight)


def party_of(fight: Fight) -> list[Combatant]:
    """Return the party in order of joining, which a fight's initiative does not change."""
    return sorted((who for who in fight.combatants.values() if who.in_party), key=lambda who: who.id)


def present(fight: Fight) -> list[Combatant]:
    return [who for who in party_of(fight) if who.away != "absent" and who.state != "dead"]


def surprised_by(encounter: Encounter, fight: Fight, total: int | None) -> tuple[int, ...]:
    """Return who is surprised: those that the encounter names, and those who miss an ambush with this total."""

    def misses(who: Combatant) -> bool:
        if total is None:
            return False
        if not fight.rules.game.has_perception:
            return total <= surprise_chance(encounter)
        passive = passive_perception(who.creature, fight.rules)
        return passive is not None and passive < total

    return tuple(who.id for who in present(fight) if who.name in encounter.surprised or misses(who))


def surprise_chance(encounter: Encounter) -> int:
    """Return the highest face of a d6 on which a B/X ambush surprises. The least stealthy enemy decides."""
    enemies = (squad.creature for squad in encounter.squads if squad.side == "enemy")
    return min((creature.surprises or BX_SURPRISED for creature in enemies), default=BX_SURPRISED)


def passive_perception(creature: Creature, rules: RuleSet) -> int | None:
    """Return the stated passive Perception, or else 10 + Wisdom, or None if neither is stated."""
    if creature.perception is not None or "wis" not in creature.scores:
        return creature.perception
    return 10 + rules.game.ability(creature, "wis")


def stealth_bonus(creature: Creature, rules: RuleSet) -> int:
    printed = re.search(r"Stealth\s*([+−–-])\s*(\d{1,2})", creature.lines.get("Skills", ""), re.IGNORECASE)
    return int(printed[2]) * (1 if printed[1] == "+" else -1) if printed else rules.game.ability(creature, "dex")


def ambush_roll(encounter: Encounter, rules: RuleSet) -> tuple[str, Dice]:
    """Return the ambush roll's name and dice. Noticing one enemy spoils it, so the clumsiest rolls for all."""
    if not rules.game.has_perception:
        return "Surprise roll", die(6)
    bonuses = [stealth_bonus(squad.creature, rules) for squad in encounter.squads if squad.side == "enemy"]
    return "Stealth", replace(die(20), modifier=min(bonuses, default=0))


def roll_ambush(encounter: Encounter, rules: RuleSet, source: StepDice | ProgramDice) -> tuple[int, DiceSum | None]:
    """Return the total, and the dice that led to it."""
    name, dice = ambush_roll(encounter, rules)
    roll = source.roll(RollRequest("ambush", None, name, dice))
    return roll.value(dice), roll.for_log(dice)


def rehearsal(encounter: Encounter, fight: Fight) -> Fight:
    """Return the fight that the encounter would set up against the party, at average hit points."""

    def average(squads: tuple[Squad, ...]) -> tuple[Squad, ...]:
        return tuple(replace(squad, rolled=False) for squad in squads)

    waves = tuple(replace(wave, squads=average(wave.squads)) for wave in encounter.waves)
    plain = replace(encounter, squads=average(encounter.squads), waves=waves, ambush=False)
    return run_command(party_alone(fight), RunEncounter(plain, ""), ProgramDice(0)).fight


def party_alone(fight: Fight) -> Fight:
    """Return the party as it would come to its next fight."""
    draft = FightDraft(fight, ProgramDice(0))
    clear_field(draft)
    return replace(draft.fight, questions=())
