"""The verbs for forms and summoned creatures."""

from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words
from flatfoot.fight.command import Command
from flatfoot.fight.effects.forms import LeaveForm, TakeForm
from flatfoot.fight.facts.parse_values import is_whole
from flatfoot.fight.summons import Summon
from flatfoot.library.creature_search import find_creature


def _form(words: Words) -> Command:
    who = words.who()
    if words.accept("off"):
        return LeaveForm((who.id,))
    shape = find_creature(words.until(lambda word: word == "as", "the creature"), words.fight.rules, words.library)
    return TakeForm(who.id, shape, words.rest("the kind of form") if words.accept("as") else "")


def _summon(words: Words) -> Summon:
    count = words.number("the number of copies") if is_whole(words.next) else 1
    creature = find_creature(words.until(lambda word: word == "by", "the creature"), words.fight.rules, words.library)
    owner = words.who() if words.accept("by") else words.actor()
    return Summon(owner.id, creature, count)


VERBS = (
    Verb(
        "form WHO CREATURE [as KIND] | WHO off",
        "Lays another stat block over it, or takes that off. KIND is polymorph, wild shape or the like.",
        _form,
    ),
    Verb(
        "summon [N] CREATURE [by WHO]",
        "They fight for WHO, share an initiative, and leave when its present concentration ends.",
        _summon,
    ),
)
