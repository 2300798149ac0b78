"""The verbs for rules, who is in the fight, and whose turn it is."""

from msgspec.structs import replace

from flatfoot.commands.combatant_names import squeezed
from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words
from flatfoot.encounters.end_fight import EndFight
from flatfoot.fight.change_rules import ChangeRule, SetRules
from flatfoot.fight.command import Command
from flatfoot.fight.facts.field_table import FIELDS, field_named
from flatfoot.fight.facts.parse_values import is_whole
from flatfoot.fight.facts.set_facts import Facts
from flatfoot.fight.initiative.rolling import MoveInOrder, RollInitiative, SetInitiative, Surprise
from flatfoot.fight.remove_combatants import Remove
from flatfoot.fight.roster.add_combatants import AddCreatures, CallWave, Duplicate, NewCombatant
from flatfoot.fight.roster.edit_combatants import Conceal, EditCombatant, SetAway
from flatfoot.fight.roster.roll_hit_points import RollHitPoints
from flatfoot.fight.state import Squad
from flatfoot.fight.turns.next_turn import Delay, GiveTurn, NextTurn, StartFight, StepIn
from flatfoot.fight.turns.previous_turn import PreviousTurn
from flatfoot.library.creature_search import find_creature
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.refusal import Refusal, unknown
from flatfoot.rules.rule_options import ATTRIBUTES, choices, presets


def _rules(words: Words) -> Command:
    saved = {name.casefold(): SetRules(rules, name) for name, rules in words.library.all(RULE_SETS).items()}
    now = words.fight.rules
    named = saved | {key: SetRules(preset.rules.with_own_of(now), preset.title) for key, preset in presets().items()}
    whole = " ".join(words.left).replace('"', "").casefold()
    if whole in named:
        words.left.clear()
        return named[whole]
    key = words.take("a preset, or a rule and its value").lower()
    if words:
        return ChangeRule(key, words.rest("the value"))
    if key in ATTRIBUTES:
        raise words.missing(f"the value ({', '.join(choices(key)) or 'a number'})")
    raise unknown("preset", key, named)


def _facts(words: Words) -> Facts:
    facts = []
    while words:
        word, equals, text = words.take("a field").partition("=")
        key = field_named(word)
        drops_alias = key == "alias" and equals
        if not text and not drops_alias and (equals or FIELDS[key].kind != "switch"):
            raise words.missing(f"the value, as {key}=…")
        facts.append((key, text))
    return tuple(facts)


def _set(words: Words) -> EditCombatant:
    who = words.who()
    if not words:
        raise words.missing("a field")
    return EditCombatant(who.id, _facts(words))


def _add(words: Words) -> AddCreatures:
    def optional(word: str) -> bool:
        return word in ("ally", "concealed", "rolled") or word.startswith("alias=")

    count = words.number("the number of copies") if is_whole(words.next) else 1
    creature = find_creature(words.until(optional, "the creature"), words.fight.rules, words.library)
    squad = Squad(creature, count, "character" if creature.character else "enemy")
    while optional(words.next):
        if words.accept("ally"):
            squad = replace(squad, side="ally")
        elif words.accept("concealed"):
            squad = replace(squad, concealed=True)
        elif words.accept("rolled"):
            squad = replace(squad, rolled=True)
        else:
            squad = replace(squad, alias=words.take("the alias").partition("=")[2])
    return AddCreatures(squad)


def _init(words: Words) -> Command:
    if len(words.left) == 1 and words.accept("roll"):
        return RollInitiative(tuple(who.id for who in words.fight.combatants.values() if who.initiative is None))
    numbers = [(words.who().id, words.number("the initiative", -1000, 1000))]
    while words:
        numbers.append((words.who().id, words.number("the initiative", -1000, 1000)))
    return SetInitiative(tuple(numbers))


def _move(words: Words) -> MoveInOrder:
    who = words.who()
    after = words.expect("before", "after") == "after"
    return MoveInOrder(who.id, words.who().id, after)


def _wave(words: Words) -> CallWave:
    name = words.rest("the wave") if words else ""
    waves = words.fight.waves
    if not waves:
        raise Refusal("No wave is waiting.")
    for wave in waves:
        if squeezed(wave.label).startswith(squeezed(name)):
            return CallWave(wave)
    raise unknown("wave", name, [wave.label for wave in waves])


VERBS = (
    Verb("rules PRESET | RULE VALUE", "Switches to a preset or a saved rule set, or changes one rule.", _rules),
    Verb(
        "add [N] CREATURE [ally] [concealed] [rolled] [alias=NAME]",
        "From the bestiary, at average hit points unless `rolled`. The edition follows the game.",
        _add,
    ),
    Verb(
        "new NAME FIELD…",
        "A combatant from whatever you know of it.",
        lambda w: NewCombatant(w.take("the name"), _facts(w)),
    ),
    Verb("set WHO FIELD…", "Changes its numbers or details. `auto` puts one back.", _set),
    Verb("rollhp WHO…", "Rolls their hit points from their hit dice. Wounds stay.", lambda w: RollHitPoints(w.whom())),
    Verb("remove WHO…", "Takes them out of the fight.", lambda w: Remove(w.whom())),
    Verb("duplicate WHO…", "Adds a fresh copy of each.", lambda w: Duplicate(w.whom())),
    Verb("conceal WHO…", "Keeps them off the players' screen.", lambda w: Conceal(w.whom())),
    Verb("reveal WHO…", "Shows them to the players.", lambda w: Conceal(w.whom(), False)),
    Verb("wave [NAME]", "Calls in a waiting wave.", _wave),
    Verb("out WHO…", "They sit out, and the order passes over them.", lambda w: SetAway(w.whom(), "out")),
    Verb("absent WHO…", "They are not at the table tonight.", lambda w: SetAway(w.whom(), "absent")),
    Verb("flee WHO…", "They leave the order, count as down and give their XP.", lambda w: SetAway(w.whom(), "fled")),
    Verb("surrender WHO…", "The same, for those who give up.", lambda w: SetAway(w.whom(), "surrendered")),
    Verb("return WHO…", "They are back in the order.", lambda w: SetAway(w.whom(), "")),
    Verb("init WHO N [WHO N]… | roll", "Sets initiatives, or rolls those that are missing.", _init),
    Verb("surprise WHO…", "They are surprised.", lambda w: Surprise(w.whom())),
    Verb("move WHO before | after WHO", "Moves it in the order, to that one's initiative.", _move),
    Verb("start", "Starts round 1, rolling for whoever has no initiative.", lambda _: StartFight()),
    Verb("next", "Passes the turn; under side initiative, to the next side.", lambda _: NextTurn()),
    Verb("back", "Gives the turn back to whoever had it last. Damage since then stays.", lambda _: PreviousTurn()),
    Verb("turn WHO", "Makes it that combatant's turn. Nothing ticks.", lambda w: GiveTurn(w.who().id)),
    Verb("delay", "The acting combatant waits for a better moment.", lambda _: Delay()),
    Verb("act WHO", "One who delayed steps in now, and keeps that place.", lambda w: StepIn(w.who().id)),
    Verb("end", "Ends the fight with a summary. The party keeps its wounds and wear.", lambda _: EndFight()),
)
