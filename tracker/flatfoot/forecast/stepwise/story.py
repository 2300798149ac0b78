"""One of a forecast's fights, worded as the GM's log would word it."""

from collections.abc import Callable

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Fight
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import LAST_ROUND, Assumptions, Story
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice, Played
from flatfoot.phrases import listed
from flatfoot.rules.refusal import Refusal
from flatfoot.views.log_wording import lines_of

MOST_TRIES = 300  # to find a defeat
Listener = Callable[[FightDraft], None]


def story(
    fight: Fight,
    assumptions: Assumptions,
    seed: int | None = None,
    check_cancelled: Callable[[], None] = lambda: None,
    *,
    defeat: bool = False,
) -> Story:
    """Play one fight and return its log. If a defeat is wanted and none comes up, it is the costliest win."""
    roster, dice = Roster(fight, assumptions), ForecastDice(seed)

    def play(listener: Listener) -> Played:
        check_cancelled()
        return FightPlayer(roster, dice, listener=listener).play()

    return story_from(play, defeat=defeat)


def story_from(play: Callable[[Listener], Played | None], *, defeat: bool) -> Story:
    """Return the log of one of the fights that `play` plays. It gives None when the party did not get to the fight."""
    worst: tuple[tuple[int, ...], Played, list[FightDraft]] | None = None
    for _ in range(MOST_TRIES):
        drafts: list[FightDraft] = []
        if not (played := play(drafts.append)):
            continue
        each = played.sums([who for who in played.before.combatants.values() if who.character]).characters
        cost = not played.won, sum(one.drops + one.deaths for one in each), sum(one.hp_lost for one in each)
        if not worst or cost > worst[0]:
            worst = cost, played, drafts
        if not (defeat and played.won):
            break
    if not worst:
        raise Refusal("The party never gets this far in the day.")
    _, played, drafts = worst
    lines = tuple(line for draft in drafts for line in lines_of(draft.events, draft.logged_names))
    opening = f"No defeat came up in {MOST_TRIES} tries. This fight cost the most. " if defeat and played.won else ""
    return Story(opening + _summary(played), lines)


def _summary(played: Played) -> str:
    party = [who for who in played.after.combatants.values() if who.character]
    dead = [who.name for who in party if who.state == "dead"]
    dropped = [who.name for who in party if who.id in played.dropped and who.state != "dead"]
    if played.after.round > LAST_ROUND and not played.won:
        sentences = [f"Nobody has won after {LAST_ROUND} rounds, which counts as a defeat."]
    else:
        sentences = [f"The party {'wins' if played.won else 'loses'} in round {played.rounds}."]
    sentences += [f"{listed(names)} {what}." for what, names in (("dropped", dropped), ("died", dead)) if names]
    return " ".join(sentences)
