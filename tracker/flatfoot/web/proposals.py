"""What players send on their turns: it waits for the GM's one key, or is played at once if the phones are trusted."""

from msgspec import Struct

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.healing import Heal
from flatfoot.fight.state import ONE_TURN_QUESTIONS, Fight
from flatfoot.fight.turns.next_turn import NextTurn
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.session.run_request import Reply
from flatfoot.session.session import Message, Session
from flatfoot.storage.campaign import Update
from flatfoot.storage.journal import LogEntry
from flatfoot.web import own_turn
from flatfoot.web.handles import handle
from flatfoot.web.messages import OnTurn, PhoneRefusal, SendAttack, SendHealing
from flatfoot.web.secret_bonuses import has_secret_damage
from flatfoot.web.snapshots import Snapshots

MOST_WAITING = 8  # for one character


class Proposal(Struct, frozen=True):
    id: str
    who: int
    sender: str
    command: Command
    for_gm: str  # after the sender's name
    for_player: str
    turn: str  # in which it was sent
    has_secret: bool = False  # `for_gm` says what a secret effect does to it

    @property
    def ends_turn(self) -> bool:
        return isinstance(self.command, NextTurn)


class Outcome(Struct, frozen=True):
    text: str
    after: Update | None  # the step that it came with or followed; it goes when that does


class Proposals:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.waiting: list[Proposal] = []  # the oldest first
        self._outcomes: dict[int, Outcome] = {}  # of each character's last
        self._latest: Update | None = None  # the last new step
        self._count = 0

    def lines_for(self, who: int) -> list[str]:
        """Return what a player reads of what they have sent."""
        waiting = [f"Waiting for the GM: {one.for_player}" for one in self.waiting if one.who == who]
        return waiting or ([self._outcomes[who].text] if who in self._outcomes else [])

    def take(self, message: OnTurn, who: Combatant, now: Snapshots, *, trusted: bool) -> None:
        """Play what a phone has sent, or keep it for the GM."""
        if not now.seen.round or message.turn != own_turn.turn_handle(now.seen) or not now.seen.acting(who):
            raise PhoneRefusal("That turn is over, so this was not sent.")
        own = [one for one in self.waiting if one.who == who.id]
        if len(own) >= MOST_WAITING:
            raise PhoneRefusal(f"{MOST_WAITING} things wait for the GM already.")
        proposal, session = self._read(message, who, now), self._session
        acts = session.fight.acting(who)  # not if the turn has passed to someone concealed, which must not show
        if proposal.ends_turn and (not acts or any(one.ends_turn for one in own)):
            return
        in_the_clear = acts and not own and not session.waiting
        if isinstance(message, SendAttack) and message.damage is not None and has_secret_damage(who, session.fight):
            trusted = False
        self._outcomes.pop(who.id, None)
        if in_the_clear and (_passes_harmlessly(session.fight) if proposal.ends_turn else trusted):
            self._play(proposal)
            if proposal.has_secret:
                session.tell(Message(f"{proposal.sender} {proposal.for_gm}."))
        else:
            self.waiting.append(proposal)

    def accept(self, proposal: Proposal) -> Reply | None:
        """Play it. One that is refused stays, for the GM to decline."""
        place = self.waiting.index(proposal)
        del self.waiting[place]
        try:
            return self._play(proposal)
        except Refusal:
            self.waiting.insert(place, proposal)
            raise

    def decline(self, proposal: Proposal) -> None:
        self.waiting.remove(proposal)
        self._note(proposal.who, f"The GM declined: {proposal.for_player}")

    def follow(self, update: Update) -> list[Proposal]:
        """Note what came of a player's attack. Drop and return the proposals that make no sense any more."""
        fight, turn = self._session.fight, own_turn.turn_handle(self._session.fight)
        for who, outcome in list(self._outcomes.items()):  # a reaction can turn a hit
            if self._session.campaign.outdates(update, outcome.after) if outcome.after else not update.plain_entry:
                del self._outcomes[who]
        self._latest = update if update.plain_entry else None
        if update.plain_entry and update.plain_entry.author:
            self._note_verdict(update.plain_entry)
        self.waiting = [one for one in self.waiting if not one.ends_turn or one.turn == turn]
        lapsed = [one for one in self.waiting if not _makes_sense(one, fight)]
        for proposal in lapsed:
            self.waiting.remove(proposal)
            self._note(proposal.who, f"Not played: {proposal.for_player}")
        return lapsed

    def _read(self, message: OnTurn, who: Combatant, now: Snapshots) -> Proposal:
        self._count += 1
        id_, seen, names = handle("proposal", self._count), now.seen, now.names
        if isinstance(message, SendAttack):
            verb, (command, words, aside) = "attack", own_turn.attack_sent(message, who, seen, names, self._session)
        elif isinstance(message, SendHealing):
            verb, (command, words), aside = "heal", own_turn.healing_sent(message, seen, names), ""
        else:
            return Proposal(id_, who.id, who.name, NextTurn(), "ends the turn", "end the turn", message.turn)
        target = own_turn.target_of(message.target, seen, names)
        for_gm, for_player = f"{verb}s {target.name} {words}{aside}", f"{verb} {names[target.id]} {words}"
        return Proposal(id_, who.id, who.name, command, for_gm, for_player, message.turn, bool(aside))

    def _play(self, proposal: Proposal) -> Reply | None:
        self._outcomes.pop(proposal.who, None)
        reply = self._session.submit(proposal.command.for_replay(self._session.fight), author=proposal.sender)
        if reply and isinstance(proposal.command, Heal):
            self._note(proposal.who, f"Done: {proposal.for_player}")
        return reply

    def _note(self, who: int, text: str) -> None:
        self._outcomes[who] = Outcome(text, self._latest)

    def _note_verdict(self, entry: LogEntry) -> None:
        by = None
        for event in entry.events:
            if isinstance(event, events.Attacked):
                by = event.by
            elif by and isinstance(event, events.AttackHit):
                self._note(by, f"Your last attack {'was a critical hit' if event.critical else 'hit'}.")
            elif by and isinstance(event, events.AttackMissed):
                self._note(by, "Your last attack missed.")
            elif by and isinstance(event, events.DecoyDestroyed):
                self._note(by, "Your last attack destroyed a duplicate.")


def _makes_sense(proposal: Proposal, fight: Fight) -> bool:
    try:
        proposal.command.for_replay(fight)
    except Refusal:
        return False
    return bool(fight.round) and proposal.who in fight.combatants


def _passes_harmlessly(fight: Fight) -> bool:
    """Return whether passing the turn takes nothing from anyone else: a side's turn, or an offer to the GM."""
    if fight.is_sides_turn:
        return False
    return not any(question.kind in ONE_TURN_QUESTIONS for question in fight.questions)
