"""The table of verbs. Parsing, completion, help and the manual's reference all come from it."""

from flatfoot.commands.requests import Help, QueueDice, Request, Revise, Show, Undo, Verb
from flatfoot.commands.verbs import (
    attack_verbs,
    character_verbs,
    encounter_verbs,
    forecast_verbs,
    health_verbs,
    magic_verbs,
    phone_verbs,
    position_verbs,
    setup_verbs,
)
from flatfoot.commands.words import Words
from flatfoot.fight.free_roll import RollDice
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import Library
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import unknown

MAX_STEP = 1_000_000_000


def parse(line: str, fight: Fight, library: Library) -> Request:
    words = Words(line, fight, library)
    verb = _verb(words.take("a command"))
    words.usage = verb.usage
    request = verb.parse(words)
    words.done()
    return request


def is_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def _verb(word: str) -> Verb:
    if word.lower() not in VERBS:
        raise unknown("command", word, VERBS)
    return VERBS[word.lower()]


def _step(words: Words) -> int:
    return words.number("the step", -MAX_STEP, MAX_STEP)


def _revise(words: Words) -> Revise:
    step = _step(words)
    if not words:
        raise words.missing("the command that takes its place")
    line, words.left = " ".join(words.left), []
    return Revise(step, line)


def _help(words: Words) -> Help:
    if not words:
        return Help((f"Commands: {', '.join(sorted(VERBS))}.", "“help attack” explains one."))
    verb = _verb(words.take("the command"))
    return Help((verb.usage, verb.help.replace("`", "")))


_OTHERS = (
    Verb("roll DICE", "Rolls dice for no one.", lambda w: RollDice(parse_dice(w.rest("the dice")))),
    Verb(
        "dice [N…]",
        "Queues faces for the next dice that the program rolls. Alone, it forgets them.",
        lambda w: QueueDice(w.numbers("the faces") if w else ()),
    ),
    Verb(
        "revise STEP COMMAND…",
        "Puts another command in an earlier step's place, and plays the later steps again with their dice. "
        "STEP is -1 for the last step, -2 for the one before, or the `step` that `play --json` gave.",
        _revise,
    ),
    Verb(
        "retract STEP", "Drops an earlier step, and plays the later ones again.", lambda w: Revise(_step(w), drop=True)
    ),
    Verb("undo", "Takes the last step back.", lambda _: Undo()),
    Verb("redo", "Does it again, with the same dice.", lambda _: Undo(redo=True)),
    Verb("show", "Prints the order.", lambda _: Show()),
    Verb("help [COMMAND]", "Lists the commands, or explains one.", _help),
)
GROUPS = {
    "Setting up and taking turns": setup_verbs.VERBS,
    "Prepared and parked fights": encounter_verbs.VERBS,
    "How hard a fight is": forecast_verbs.VERBS,
    "Attacks and damage": attack_verbs.VERBS,
    "Forms and summons": magic_verbs.VERBS,
    "Characters": character_verbs.VERBS,
    "Position": position_verbs.VERBS,
    "Hit points, effects and armor": health_verbs.VERBS,
    "Phones": phone_verbs.VERBS,
    "Everything else": _OTHERS,
}
VERBS = {verb.name: verb for verbs in GROUPS.values() for verb in verbs}
