"""How long an effect lasts, and how much of that is left."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.extra_turns import extra_turns_left, extra_turns_taken
from flatfoot.fight.state import Fight
from flatfoot.rules.clock import time_text
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.creatures.action import Edge
from flatfoot.rules.effect import Effect, Ending
from flatfoot.rules.features.outcomes import EndEffects
from flatfoot.rules.features.rule import Rule, conditions_text

_TIES = {"able": "can act", "awake": "is conscious", "alive": "lives", "not-dead": "lives"}
_ASLEEP = frozenset(["unconscious", "incapacitated"])
_ENDS_WITH_TURN = Rule("turn-end", (EndEffects(),))


class Duration(Struct, frozen=True):
    """A number of rounds, or an edge of the anchor's next turn. With no anchor, each bearer is its own."""

    rounds: int = 0
    edge: Edge | None = None
    anchor: int | None = None

    def ending(self, fight: Fight, bearer: int) -> Ending | None:
        if self.rounds:
            return Ending(max(fight.round, 1) + self.rounds, fight.turn, extra_turn=fight.extra_turn)
        if not self.edge:
            return None
        anchor = fight.combatants[bearer if self.anchor is None else self.anchor]
        has_had_its_turn = anchor.acted >= fight.round
        if fight.round and has_had_its_turn and extra_turns_left(anchor, fight):
            return Ending(fight.round, anchor.id, self.edge, extra_turns_taken(anchor, fight) + 1)
        return Ending(fight.round + 1 if has_had_its_turn else fight.round, anchor.id, self.edge)


def rounds_left(effect: Effect, fight: Fight) -> int | None:
    if not effect.ends:
        return None
    anchor = fight.combatants.get(effect.ends.anchor or 0)
    left = effect.ends.round - max(fight.round, 1)
    if anchor and (anchor.acted < fight.round or extra_turns_taken(anchor, fight) < effect.ends.extra_turn):
        left += 1  # that turn is still to come in this round
    return max(0, left)


def duration_text(effect: Effect, fight: Fight, lead: str = "") -> str:
    """Return how long the effect has left, in words."""
    ways = []
    if effect.ends:
        anchor = fight.combatants.get(effect.ends.anchor or 0)
        left = rounds_left(effect, fight) or 0
        if left <= 1 and any(replace(rule, magic="") == _ENDS_WITH_TURN for rule in effect.rules):
            ways.append("until the end of its turn")
        elif anchor and left <= 1:
            ways.append(f"until the {effect.ends.edge} of {anchor.name}'s turn")
        else:
            ways.append(f"for {time_text(left, fight.rules.game)}")
    if effect.save:
        dc = f" DC {effect.save.dc}" if effect.save.dc else ""
        worse = conditions_text(effect.next_stage)
        failure = f"; {worse} if it fails" if worse else ""
        ways.append(f"until it saves ({SAVE_NAMES.get(effect.save.ability)}{dc}{failure})")
    if effect.escape is not None:
        ways.append("until an action ends it" if effect.check == "none" else f"until it escapes (DC {effect.escape})")
    if effect.tie and effect.label != "grappled" and (source := fight.combatants.get(effect.source or 0)):
        ways.append(f"while {source.name} {_TIES[effect.tie]}")
    if effect.during:
        ways.append(f"while {effect.during.lower()}")
    if effect.ends_on_damage:
        is_asleep = not _ASLEEP.isdisjoint((effect.label, *effect.includes))
        ways.append("until it takes damage or is woken" if is_asleep else "until it takes damage")
    if holder := fight.combatants.get(effect.holder or 0):
        ways.append(f"while {holder.name} concentrates")
    return lead + ", ".join(ways) if ways else ""
