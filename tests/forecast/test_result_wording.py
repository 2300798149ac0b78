"""When a forecast gives bands, and what it names as left out."""

import pytest

from flatfoot.forecast.result import Forecast, Guess, LeftOut

CALL = LeftOut("Vampire", "Children of the Night", "It calls wolves.")
INSPIRATION = LeftOut("Ann", "Bardic Inspiration", "Its player adds the die.", friendly=True)
HEALTH = LeftOut("Bo", "Divine Health", "It is immune to disease.", friendly=True)
RECOVERY = LeftOut("Cy", "Arcane Recovery", "It gets back slots.", friendly=True)


@pytest.mark.parametrize(
    ("win", "any_down", "of_a_day", "named"),
    [
        (0.9, 0.5, False, [CALL, INSPIRATION]),
        (0.9, 0.5, True, [CALL, INSPIRATION, RECOVERY]),
        (1, 0.01, False, [CALL]),
        (0.01, 1, False, [INSPIRATION]),
    ],
)
def test_only_what_could_turn_the_result_is_named(win, any_down, of_a_day, named):
    found = Forecast(1000, win, 3, any_down, 0, left_out=(CALL, INSPIRATION, HEALTH, RECOVERY), of_a_day=of_a_day)
    assert found.notable == named


def test_a_minor_feature_leaves_the_percentages():
    assert Forecast(20_000, 0.9, 3, 0.5, 0, left_out=(HEALTH,)).chance_text(0.5) == "50%"


@pytest.mark.parametrize(
    ("fights", "share", "text"),
    [(20_000, 1, "over 9 in 10"), (5, 1, "7–10 in 10"), (20_000, 0.6, "5–7 in 10"), (10, 0.6, "4–8 in 10")],
)
def test_a_band_is_wider_after_few_fights(fights, share, text):
    assert Forecast(fights, share, 3, 0, 0, guesses=(Guess(1, "Ann", "rogue", ()),)).chance_text(share) == text


@pytest.mark.parametrize(
    ("fights", "win", "any_down", "said"),
    [
        (50, 0.82, 0.8, "Hard or deadly. It is too early to tell."),
        (50, 0.2, 1, "Deadly. The party is more likely to lose than to win."),
        (3, 1, 0, "Easy to deadly. It is too early to tell."),
        (2000, 0.82, 0.8, "Deadly. The party may well lose."),
        (2000, 1, 0.405, "Fair or hard. It is too close to call from"),
    ],
)
def test_a_verdict_in_doubt_says_so(fights, win, any_down, said):
    assert Forecast(fights, win, 3, any_down, 0, planned=2000).sentences()[0].startswith(said)
