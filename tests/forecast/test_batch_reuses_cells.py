"""A fight that takes the cells of one that is over must go as it would in new cells."""

import pytest

from flatfoot.forecast.batch.play_fights import BatchPlayer
from flatfoot.forecast.batch.rules.vocabulary import Vocabulary
from flatfoot.forecast.batch.state.fights import Known
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.totals import Totals
from playing import Table

FIGHTS = 4000
PARTY = "new Ann pc class=fighter level=3; new Bo pc class=cleric level=3;"
SCENES = {
    "slots, wear and more than 16 rows": f"rules house; {PARTY} add 2 ghoul; add 14 rat",
    "under way": f"{PARTY} add ogre; add wolf; init Bo 9 Ann 7 Ogre 8 Wolf 3; start; next; temp Ann 9;"
    "apply stunned Ogre until end of Bo",
}


@pytest.mark.parametrize("name", SCENES)
def test_the_figures_do_not_depend_on_how_many_are_played_at_once(name):
    roster = Roster(Table(SCENES[name]).fight, Assumptions())
    known = Known(roster, frozenset(Vocabulary(roster).words), 1)

    def played(at_once):
        totals = Totals(roster, FIGHTS, stepwise=False)
        for sums in BatchPlayer(known, at_once).play(lambda: None, FIGHTS):
            totals.add(sums)
        return totals.result()

    together, in_turn = played(FIGHTS), played(FIGHTS // 4)
    assert together.fights == in_turn.fights == FIGHTS
    assert (in_turn.win, in_turn.any_down) == pytest.approx((together.win, together.any_down), abs=0.045)
    assert in_turn.rounds == pytest.approx(together.rounds, rel=0.04)
