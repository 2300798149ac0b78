"""What a forecast had to assume, and what it left out."""

from collections import Counter
from collections.abc import Iterator

from flatfoot.bestiary.played.sentence_states import description_sentences, header_remarks, yours_in_entry
from flatfoot.fight.damage.morale import USUAL_MORALE
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import LAST_ROUND, PLAIN_AREA, LeftOut
from flatfoot.phrases import listed
from flatfoot.rules.armor.defenses import defense_name, defenses
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.outcomes import AssumeForm, SummonCreatures
from flatfoot.rules.features.rule import outcomes_of

_LEAST_WEIGHT = 0.1  # a creature's share of its side's hit points, times its entry's weight
_THE_TABLE = "the table"
_MOST_NAMED = 6
_LONGEST_QUOTE = 300
_USED, _PASSIVE, _UNUSED = 1.0, 0.8, 0.6  # the weight of an entry


def assumed(roster: Roster) -> tuple[str, ...]:
    """Return a sentence for each assumption that bears on this fight."""
    given, rules = roster.assumptions, roster.rules
    standing = [who for who in roster.everyone if who.standing]
    plans = [roster.planner.plan(who) for who in standing]
    guessed = {guess.id for guess in roster.guesses}
    unsure = [who.name for who in standing if who.id not in guessed and defenses(who, rules).normal.lacks]
    idle = [who.creature.name for who, plan in zip(standing, plans, strict=True) if not plan.options.get("action")]
    own_rules = [rule for who in standing for action in who.creature.actions for rule in action.rules]
    party, enemies = (
        "the enemy with the fewest hit points" if given.focuses(friendly=side) else "an enemy at random"
        for side in (True, False)
    )
    by_size = given.area is None and given.targets == "sensible"
    catches = "by its size, and at most three quarters of a side" if by_size else given.area or PLAIN_AREA
    uncalled = ", ".join(roster.uncalled)
    sentences = {
        f"There is no map: each of the party attacks {party}, and each enemy {enemies}, never the dying.": True,
        "In the first round the sides are too far apart for melee.": given.apart,
        f"An area catches {catches}.": any(move.area is not None for plan in plans for move in plan.moves),
        "The party spends no slots or limited features, except on the dying.": given.thrifty,
        "Each character has one potion, and spends a turn to give it to the dying.": given.heal,
        "Whoever is still dying at the end, even of a defeat, is not counted as dead.": rules.game.dying,
        f"Enemies check morale, at {USUAL_MORALE} if they have no score.": given.morale,
        "Nobody flees.": not given.morale,
        "Nobody chooses to summon or to change shape.": bool(
            outcomes_of(own_rules, SummonCreatures) or outcomes_of(own_rules, AssumeForm)
        ),
        f"The {defense_name(rules)} of {listed(unsure)} is an estimate.": bool(unsure),
        f"No attack that works here is known for {listed([*dict.fromkeys(idle)])}.": bool(idle),
        f"Waves that wait to be called, or for a round past {LAST_ROUND}, never come: {uncalled}.": bool(uncalled),
    }
    return tuple(sentence for sentence, holds in sentences.items() if holds)


def left_out(roster: Roster) -> tuple[LeftOut, ...]:
    """Return what is the GM's to apply and could matter, the worst first."""
    hit_points = Counter[tuple[bool, str]]()
    kinds: dict[tuple[bool, str], Combatant] = {}
    for who in roster.calm.combatants.values():
        hit_points[who.friendly, who.creature.name] += roster.planner.appraiser.hit_points(who)
        kinds[who.friendly, who.creature.name] = who
    weighed = []
    for (friendly, name), who in kinds.items():
        share = hit_points[friendly, name] / sum(n for (side, _), n in hit_points.items() if side == friendly)
        for entry, sentences, weight in _yours(who, roster):
            if sentences and share * weight >= _LEAST_WEIGHT:
                weighed.append((share * weight, LeftOut(name, entry, _quoted(" ".join(sentences)), friendly)))
    weighed.sort(key=lambda pair: -pair[0])
    return (*tuple(dict.fromkeys(one for _, one in weighed))[:_MOST_NAMED], *_house_rules_left_out(roster))


def _house_rules_left_out(roster: Roster) -> Iterator[LeftOut]:
    """Yield each house rule that is only words, or that offers a choice which nobody in a forecast makes."""
    everyone = roster.calm.combatants.values()
    for named in roster.rules.house_rules:
        choices = [rule for rule in named.rules if rule.changes and (rule.optional or rule.reaction)]
        if not named.rules:
            yield LeftOut(_THE_TABLE, named.name, _quoted(named.text or "It has no rule to play."), None)
        elif any(not any(roster.planner.accepts(who, named.name, rule) for who in everyone) for rule in choices):
            yield LeftOut(_THE_TABLE, named.name, "It is a choice, which nobody in a forecast makes.", None)


def _quoted(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def _yours(who: Combatant, roster: Roster) -> Iterator[tuple[str, list[str], float]]:
    """Yield each part of a stat block with the sentences of it that are the GM's, and with its weight."""
    creature, used = who.creature, {move.entry.name for move in roster.planner.plan(who).moves}
    for action in creature.actions:
        if action.kind != "spell" or action.name in used:
            weight = _USED if action.name in used else _PASSIVE if action.kind in ("trait", "reaction") else _UNUSED
            yield action.name, yours_in_entry(action, creature, roster.rules.game.source), weight
    yield "resistances", header_remarks(creature), _PASSIVE
    yield "description", [text for text, state in description_sentences(creature) if state == "yours"], _PASSIVE
