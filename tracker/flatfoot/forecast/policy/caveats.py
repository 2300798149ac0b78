"""What a forecast had to assume, and what it left out."""

from flatfoot.fight.damage.morale import USUAL_MORALE
from flatfoot.forecast.policy.participants import Roster, wave_comes
from flatfoot.forecast.policy.tactics import POTION, Tactics, extras, reach, riders, sneaks
from flatfoot.forecast.result import LAST_ROUND, LeftOut
from flatfoot.phrases import listed
from flatfoot.rules.armor.defenses import defense_name, defenses
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.common_rules import regeneration_in


def assumed(roster: Roster) -> tuple[str, ...]:
    """Return a sentence for each assumption that bears on this fight."""
    given, rules, everyone = roster.assumptions, roster.rules, [member.who for member in roster.members]
    steps = [step for plan in roster.tactics for step in plan.steps]
    guessed = {guess.id for guess in roster.guesses}
    unsure = [who.name for who in everyone if who.id not in guessed and defenses(who, rules).normal.lacks]
    idle = dict.fromkeys(m.who.creature.name for m in roster.members if m.who.up and not roster.tactics[m.model].turn)
    late = ", ".join(uncalled(roster))
    picks = "a random enemy" if given.targets == "random" else "the enemy with the fewest hit points"
    sentences = {
        f"There is no map: each attack picks {picks}, and never the dying.": True,
        f"An area action catches {given.area}.": any(reach(step, 2) > 1 for step in steps),
        f"Each character has one potion ({POTION}), and spends a turn to give it to the dying.": given.heal,
        "Nobody heals the dying.": not given.heal and rules.game.dying,
        "Whoever is still dying at the end, even of a defeat, is not counted as dead.": rules.game.dying,
        f"Enemies check morale, at {USUAL_MORALE} if they have no score.": given.morale,
        "Extra turns come at the end of each round.": any(who.creature.turns > 1 for who in everyone),
        "Nobody flees.": not given.morale,
        "Sneak attack goes with the first attack of each turn.": any(map(sneaks, roster.models)),
        "Concentration ends only when the caster drops.": any(e.holder for who in everyone for e in who.effects),
        f"The {defense_name(rules)} of {listed(unsure)} is an estimate.": bool(unsure),
        f"No attack is known for {listed(list(idle))}.": bool(idle),
        f"Waves that wait to be called, or for a round past {LAST_ROUND}, never come: {late}.": bool(late),
    }
    return tuple(sentence for sentence, holds in sentences.items() if holds)


def uncalled(roster: Roster) -> tuple[str, ...]:
    """Return the labels of the waves that never come."""
    return tuple(wave.label for wave in roster.fight.waves if not wave_comes(wave))


def left_out(roster: Roster) -> tuple[LeftOut, ...]:
    """Return, for each creature, what the forecast does not play."""
    named = dict.fromkeys((m.who.creature.name, m.model) for m in roster.members if m.who.state != "dead")
    found = (LeftOut(name, _unplayed(roster.models[model], roster.tactics[model])) for name, model in named)
    return tuple(dict.fromkeys(left for left in found if left.entries))


def _unplayed(who: Combatant, plan: Tactics) -> tuple[str, ...]:
    played = plan.played
    names = []
    for action in who.creature.actions:
        if action not in played:
            if not regeneration_in(action.rules).amount and not any(rule.when == "saved" for rule in action.rules):
                names.append(action.name)
            continue
        saves = [save for save in (action.save, *(rider.save for rider in riders(action))) if save]
        conditions = [name for save in saves for name in save.conditions]
        conditions += [name for rider in riders(action) for name in rider.conditions]
        more = [r.label for r in riders(action) if r.damage and not r.crit_only]
        if conditions or more:
            names.append(f"{action.name}'s {'/'.join(dict.fromkeys(conditions + more))}")
    names += [rider.label for rider in who.creature.extras if rider not in extras(who, first=True)]
    return tuple(dict.fromkeys(names))
