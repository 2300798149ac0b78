"""The open fight. There is always one, at round 0 between fights, and the party is its characters."""

from collections.abc import Iterable
from typing import Literal

from flatfoot.rules.combatant import Combatant, Side, unnumbered
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect, Secrecy
from flatfoot.rules.features.predicate import Setting
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

MAX_COMBATANTS = 1000
ONE_TURN_QUESTIONS = ("legendary", "lair", "reminder", "escape", "offer")  # they last only until the turn passes


class Question(Record, frozen=True):
    """Something that waits for the GM under the log. The fight goes on past it."""

    kind: Literal[
        "concentration", "death", "save", "rider", "morale", "legendary", "lair", "reminder", "escape", "rule", "offer"
    ]
    who: int
    label: str = ""
    dc: int | None = None
    by: int | None = None
    rider: Rider | None = None
    text: str = ""  # what the attacker's entry says of the rider
    drain: int | None = None  # the hit points that the rider takes off the maximum, if its save fails
    step: int = 0  # that dealt the damage which it is about, if it is about any
    attack: int = 0  # the number of that attack in its step
    turn: tuple[int, int] = (0, 0)  # the round and extra turn at whose end a save is owed, so that each turn owes one
    rule: Rule | None = None  # of `by`, to be played on those who are ticked
    ticked: tuple[int, ...] = ()
    possible: tuple[int, ...] = ()  # all whom the rule could reach
    amount: int = 0  # of the damage that set the rule off
    holder: int | None = None  # whose concentration keeps the rule going

    @property
    def id(self) -> tuple[object, ...]:
        """What stays the same about it when an earlier step changes, though its DC may not."""
        return self.kind, self.who, self.label, self.step, self.attack, self.rider.label if self.rider else self.by


class TurnMarkers(Record, frozen=True):
    """What passing a turn changed about one combatant, as it was before."""

    id: int
    acted: int = 0
    begun: bool = False
    surprised: int = 0
    delaying: bool = False
    initiative: int | None = None  # only if the passing turn changed it
    concentration: str = ""  # likewise
    exposed_by: tuple[int, ...] = ()
    expired: tuple[Effect, ...] = ()
    concentration_secrecy: Secrecy | None = None
    rank: int | None = None  # only if the passing turn changed it
    extra_turns: tuple[int, int] = (0, 0)


class PastTurn(Record, frozen=True, rename={"markers": "clocks"}):
    """What `back` needs to give a turn back."""

    round: int
    turn: int | None
    markers: tuple[TurnMarkers, ...] = ()
    extra_turn: int = 0
    waves: tuple[tuple[str, tuple[int, ...]], ...] = ()  # that arrived as the turn passed: their labels and members


class Squad(Record, frozen=True):
    """Copies of one creature, and how they come into a fight."""

    creature: Creature
    count: int = 1
    side: Side = "enemy"
    concealed: bool = False
    alias: str = ""
    rolled: bool = False  # hit points from its hit dice, not the average


class Wave(Record, frozen=True):
    label: str
    squads: tuple[Squad, ...] = ()
    round: int | None = None  # None waits for the GM's call
    sent_back: tuple[Combatant, ...] = ()  # its members as they were when `back` took their arrival back


class Fight(Record, frozen=True, rename={"turn_history": "trail", "morale_causes": "shaken"}):
    """The state of the open fight. Each combatant, and each other field, is stored as a record of its own."""

    combatants: dict[int, Combatant] = {}  # by id, in turn order
    rules: RuleSet = RuleSet()
    title: str = ""
    notes: str = ""  # of the prepared encounter
    encounter: str = ""  # its key in the library
    round: int = 0
    turn: int | None = None
    next_id: int = 1
    clock: int = 0  # the campaign's time in seconds, not counting this fight's rounds
    extra_turn: int = 0  # which of the actor's extra turns this is; 0 on its first turn of the round
    numbers: dict[str, int] = {}  # the highest number given, by creature
    letters: dict[str, int] = {}
    public_numbers: dict[str, dict[int, int]] = {}  # by kind and id; see public_names.py
    questions: tuple[Question, ...] = ()
    turn_history: tuple[PastTurn, ...] = ()
    waves: tuple[Wave, ...] = ()
    near: tuple[tuple[int, int], ...] = ()  # the pairs that the GM has said are near each other
    settings: tuple[Setting, ...] = ()
    morale_causes: tuple[str, ...] = ()  # the causes for a morale check that have come up
    lair: int = 0  # the last round in which lair actions were offered
    earned: int = 0  # XP for defeated enemies that were removed
    secret_labels: dict[str, Secrecy] = {}  # case-folded, so that one given again is as secret as it was
    veils: dict[str, str] = {}  # format 1 only: what the players read for a label whose secret owner has gone

    @property
    def actor(self) -> Combatant | None:
        return None if self.turn is None else self.combatants.get(self.turn)

    @property
    def is_sides_turn(self) -> bool:
        """Whether the actor's whole side acts with it. It acts alone in an extra turn, or once it has changed sides."""
        actor = self.actor
        if actor is None or not initiative_of(self.rules).by_side:
            return False
        return not self.extra_turn and actor.turn_spent != self.round

    @property
    def time(self) -> int:
        """The campaign's time in seconds."""
        return self.clock + max(self.round - 1, 0) * self.rules.game.round_seconds

    def acting(self, who: Combatant) -> bool:
        """Return whether it is this combatant's turn, or its side's."""
        actor = self.actor
        if actor is None or not self.is_sides_turn:
            return who.id == self.turn
        able = who.state != "dead" or who.id == self.turn or self.strikes_back(who)
        here = not (who.away or who.banished)
        return who.friendly == actor.friendly and here and able and who.turn_spent != self.round

    def strikes_back(self, who: Combatant) -> bool:
        """Return whether a combatant who died in this round still acts, because the sides are tied."""
        return who.state == "dead" and not who.away and 0 < self.round == who.fell and self.tied

    @property
    def tied(self) -> bool:
        """Whether the two sides rolled the same number, under side initiative."""
        if not initiative_of(self.rules).by_side or not self.combatants:
            return False
        # The order is sorted, so in a tie it begins with one side and ends with the other.
        first = next(iter(self.combatants.values()))
        last = next((c for c in reversed(self.combatants.values()) if c.initiative is not None), first)
        return first.friendly != last.friendly and first.initiative == last.initiative


def check_room(combatants: int) -> None:
    if combatants > MAX_COMBATANTS:
        raise Refusal(f"A fight can hold at most {MAX_COMBATANTS:,} combatants.")


def in_order(combatants: Iterable[Combatant], rules: RuleSet) -> dict[int, Combatant]:
    """Sort the combatants by initiative, then the GM's own order, Dex, characters first, and order of adding."""
    game = rules.game
    sides = initiative_of(rules).by_side
    combatants = list(combatants)
    models = _models(combatants)

    def place(who: Combatant) -> tuple[int, ...]:
        if who.initiative is None:
            return 1, who.id
        model, added = models.get(who.id) or (who, who.id)
        dex = model.creature.scores.get("dex", 10 + 2 * game.ability(model.creature, "dex"))
        side = sides and not who.friendly
        return 0, -who.initiative, side, who.rank, -dex, not who.character, added, added != who.id, who.id

    return {who.id: who for who in sorted(combatants, key=place)}


def _models(combatants: list[Combatant]) -> dict[int, tuple[Combatant, int]]:
    """Return whose Dex each impostor takes in a tie, and its place in the order of adding, so that it blends in."""
    models = {}
    for alias in {unnumbered(who.alias).casefold() for who in combatants if who.alias}:
        alike = [who for who in combatants if unnumbered(who.public_kind).casefold() == alias]
        alike.sort(key=lambda who: who.id)
        reals = [who for who in alike if not who.alias and not who.concealed]
        for who in (who for who in alike if who.alias):
            earlier = max((real.number for real in reals if real.id < who.id), default=0)
            # With no number left for it where it was added, it is numbered after the real ones.
            numbered_last = any(real.id > who.id and real.number == earlier + 1 for real in reals)
            models[who.id] = (reals or alike)[0], reals[-1].id if numbered_last else who.id
    return models
