"""The rolls that the table owes for one character, worded for its player, and what answering each does."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.roll_damage import instructions
from flatfoot.fight.initiative.rolling import RollInitiative, SetInitiative
from flatfoot.fight.questions import Answer, question_text
from flatfoot.fight.rolls import ProgramDice, Roll, RollId, RollNeeded, RollRequest
from flatfoot.fight.run_command import run_command
from flatfoot.fight.secrecy import VEIL, players_see_spell
from flatfoot.fight.state import Fight, Question
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combat.attack_roll import d20
from flatfoot.rules.combat.save_modifiers import initiative_roll
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import UNTYPED
from flatfoot.rules.dice import Dice
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.refusal import Refusal
from flatfoot.session.session import Message, Session
from flatfoot.views.character_sheet import as_known
from flatfoot.web.handles import handle
from flatfoot.web.messages import GiveRoll, PhoneRefusal
from flatfoot.web.secret_bonuses import has_secret_damage, known_bonus, roll_secret, secret_bonus

_TITLES = {
    "armor": "Armor die",
    "attack": "Attack roll",
    "attacks": "Number of attacks",
    "bonus": "Dice from effects",
    "crit dice": "Critical damage",
    "damage": "Damage",
    "death": "Death save",
    "decoy": "Roll for your duplicates",
    "escape": "Escape check",
    "healing": "Healing",
    "initiative": "Initiative",
    "recharge": "Recharge",
    "reduction": "Damage that you ward off",
    "summons": "Number of creatures",
    "table": "Roll for what happens",
}
_THE_GMS = ("morale",)
_SAVES = ("save", "death", "escape")


class RollCard(Struct, frozen=True):
    """A roll as the phone shows it."""

    id: str
    title: str
    text: str
    faces: tuple[int, ...] = ()  # of the d20, that a total does not tell
    can_roll: bool = True
    optional: bool = False  # nobody waits for it yet


class PlayersRoll(Struct, frozen=True):
    card: RollCard
    request: RollRequest
    give: Callable[[Roll | None], object]
    dice_only: bool = False
    is_for_a_revision: bool = False
    secret: Dice = Dice()  # the part of its bonus that the card leaves out

    def answer(self, message: GiveRoll, session: Session) -> None:
        roll = self._read(message)
        if not (roll and roll.total is not None and self.secret != Dice()):
            self.give(roll)
            return
        total = roll.total + roll_secret(self.secret, session)
        self.give(Roll(total=total))
        session.tell(Message(f"The phone's {roll.total} counts as {total}, with a secret effect."))

    def _read(self, message: GiveRoll) -> Roll | None:
        """Return the roll that was sent, or refuse one that its dice cannot give."""
        if message.face is not None and message.face not in self.card.faces:
            raise PhoneRefusal("Send the total of that roll.")
        if message.face is not None:
            roll = Roll(message.face)
        elif message.number is not None:
            roll = Roll(message.number) if self.dice_only else Roll(total=message.number)
        elif self.card.can_roll:
            return None
        else:
            raise PhoneRefusal("The program has no dice for that roll. Send its total.")
        if self.secret == Dice() and (doubt := self.request.doubt(roll)):
            raise PhoneRefusal(doubt.prompt)
        try:
            return self.request.checked(roll)
        except Refusal as refusal:  # it speaks only of the dice
            raise PhoneRefusal(str(refusal)) from None


def rolls_owed(session: Session, who: Combatant, sender: str) -> list[PlayersRoll]:
    """Return the rolls that hold up a step, then the open questions, and then an initiative that is not asked yet."""
    fight, owed = session.fight, []
    for waiting in session.waiting:
        for one in waiting.owed:
            if _is_the_players(one.request, who, fight):
                give = partial(session.answer, waiting, roll_id=one.id, sender=sender)
                roll = _worded(handle(waiting.dice.serial, one.id, one.request.dice), one.request, give, fight)
                owed.append(replace(roll, is_for_a_revision=not isinstance(waiting.request, Command)))
    begun = [waiting.request.question for waiting in session.waiting if isinstance(waiting.request, Answer)]
    for question in fight.questions:
        concerned = who.id in (question.who, *question.possible[:1])
        if concerned and question not in begun and (save := _save_asked(session, question, who, sender)):
            owed.append(save)
    asked = any(one.request.purpose == "initiative" for one in owed)
    if who.initiative is None and not who.away and not asked and not initiative_of(fight.rules).by_side:
        owed.append(_early_initiative(session, who, sender))
    return owed


def _is_the_players(request: RollRequest, who: Combatant, fight: Fight) -> bool:
    """The GM keeps a verdict, damage whose type nobody has stated, and dice that would give a secret away."""
    if not request.roller or request.roller.id != who.id or request.purpose in _THE_GMS:
        return False
    if request.purpose == "bonus" and secret_bonus(request.modifiers, fight).groups:
        return False
    if request.purpose in ("damage", "crit dice") and has_secret_damage(who, fight):
        return False
    return bool(request.takes and (request.dice or request.purpose == "attack"))


class _UntilTheirRoll:
    """Plays a command up to one combatant's first d20, with dice that count for nothing."""

    def __init__(self, who: int) -> None:
        self._who, self._scratch = who, ProgramDice(0)

    def roll(self, request: RollRequest, roll_id: RollId) -> Roll:
        if request.roller and request.roller.id == self._who and request.purpose in _SAVES:
            raise RollNeeded(request, roll_id)
        return self._scratch.roll(request)


def _save_asked(session: Session, question: Question, who: Combatant, sender: str) -> PlayersRoll | None:
    """Return the save that answers a question, of whatever kind.

    The GM keeps a choice, a save that several make, and one that would give a secret away.
    """
    fight, source = session.fight, session.fight.combatants.get(question.by or 0)
    if (source and source.concealed) or question.kind == "offer" or not question_text(question, fight).roll:
        return None
    with suppress(Refusal):
        try:
            run_command(fight, Answer(question), _UntilTheirRoll(who.id), session.campaign.store.step + 1)
        except RollNeeded as stop:
            request, roll_id = stop.request, stop.roll_id
            began = next((event for event in reversed(stop.events) if isinstance(event, events.SaveBegan)), None)
            if (stake := _stake(began, question, who, fight)) is None:
                return None

            def give(roll: Roll | None) -> None:
                dice = session.dice_for()
                if roll is None:
                    dice.answer(request, roll_id, None)
                session.submit(Answer(question, roll), author=sender, dice=dice)

            roll = _worded(handle(question, who.successes, who.failures), request, give, fight, stake)
            return replace(roll, card=replace(roll.card, optional=question.kind == "escape"))
    return None


def _stake(began: events.SaveBegan | None, question: Question, who: Combatant, fight: Fight) -> str | None:
    """Return what the player is told of a save's purpose, or None if it is to end an effect that they do not see."""
    if began and began.holds:
        return f"DC {question.dc} to keep {began.holds if players_see_spell(who, fight) else 'concentrating'}. "
    if label := question.label if question.kind == "escape" else began and began.ends:
        ended = tuple(effect for effect in who.effects if effect.label == label)
        known = as_known(replace(who, effects=ended), fight).effects
        if not known:
            return None
        return "To end an effect. " if known[0].label == VEIL else f"To end {known[0].title}. "
    return ""


def _early_initiative(session: Session, who: Combatant, sender: str) -> PlayersRoll:
    """It is offered whether or not an enemy waits, or the offer would give an ambush away."""
    check = initiative_roll(replace(who, surprised=0), session.rules)
    request = RollRequest("initiative", who, "", d20(check.advantage), bonus=check.bonus, modifiers=check.modifiers)

    def give(roll: Roll | None) -> None:
        command = SetInitiative(((who.id, roll.total),)) if roll else RollInitiative((who.id,))
        session.submit(command, "program", sender)

    roll = _worded(handle("initiative", who.id), request, give, session.fight)
    return replace(roll, card=replace(roll.card, optional=True))


def _worded(
    id_: str, request: RollRequest, give: Callable[[Roll | None], object], fight: Fight, stake: str = ""
) -> PlayersRoll:
    """Word a roll from its dice and its purpose. Its prompt is never used."""
    title = request.title or _TITLES.get(request.purpose, "A roll")
    by_dice = request.purpose == "damage" and system_of(fight.rules).dice_decide
    dice_only = request.takes[0] == "shown" or request.purpose == "death" or by_dice
    secret = secret_bonus(request.modifiers, fight) if request.bonus and request.dice else Dice()
    if not request.dice:
        text = "Send the total."
    elif dice_only:
        text = f"Roll {_dice_words(request.dice)}, and add nothing."
    elif request.purpose == "damage" and request.damage_roll:
        kind = request.damage_roll.type
        title = title if kind == UNTYPED else f"{kind.capitalize()} damage"
        text = f"{instructions(request.damage_roll.without(request.added_to_total)).capitalize()}."
    else:
        bonus = known_bonus(request.bonus, secret) if request.bonus else Dice((), request.dice.modifier)
        text = f"Roll {_dice_words(request.dice, bonus)}."
    if request.critical:
        title = f"Critical! {title}"
    faces = natural_faces(request.crit_range) if request.purpose == "attack" else ()
    card = RollCard(id_, title, stake + text, faces, bool(request.dice))
    return PlayersRoll(card, request, give, dice_only, secret=secret)


def natural_faces(crit_range: int) -> tuple[int, ...]:
    """Return the faces of an attack's d20 that decide more than their total does."""
    return (*range(20, crit_range - 1, -1), 1)


def _dice_words(dice: Dice, bonus: Dice | None = None) -> str:
    added = str(bonus) if bonus and (bonus.groups or bonus.modifier) else ""
    added = f"+{added}" if added and not added.startswith("-") else added
    for advantage, words in ((0, ""), (1, " with advantage"), (-1, " with disadvantage")):
        if dice.groups == d20(advantage).groups:
            return f"d20{added}{words}"
    return f"{Dice(dice.groups)}{added}"
