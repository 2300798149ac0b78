"""Fits the table of typical numbers for each rating to the bundled creatures, and says how well it estimates them.

`python benchmarks/fit_challenge.py` rewrites resources/flatfoot_data/rules/challenge.toml.
"""

from statistics import fmean

import numpy as np

from flatfoot.bestiary import catalog
from flatfoot.bestiary.text.header_values import experience
from flatfoot.encounters.challenge import ratings
from flatfoot.rules.editions import EDITIONS
from flatfoot_data import FOLDER

HEAD = """\
# The typical creature of each rating, fitted to each bundled source by benchmarks/fit_challenge.py.
# A row is: challenge rating or hit dice, hit points, AC, attack bonus, damage in a round, save DC, XP.
# For hit dice, the save is the number that the creature's own saving throws need.
"""
RATINGS = {"cr": [0, 0.125, 0.25, 0.5, *range(1, 31)], "hd": [0.5, *range(1, 31)]}


def fitted(pairs, wanted, *, grows_by_factors):
    """Fit a smooth curve through (rating, number) pairs, and return its values at the wanted ratings."""
    known, numbers = np.array([pair for pair in pairs if pair[1]]).T

    def terms(rating):
        eased = np.log(rating + 0.125)
        return np.column_stack([np.ones_like(rating), eased, rating])

    weights, *_ = np.linalg.lstsq(terms(known), np.log(numbers) if grows_by_factors else numbers, rcond=None)
    values = terms(np.array(wanted, float)) @ weights
    return np.exp(values) if grows_by_factors else values


def rated(game):
    creatures = map(catalog.load, catalog.entries(game.source))
    return [(getattr(one, game.strength), one) for one in creatures if getattr(one, game.strength) is not None]


def rows_for(game):
    creatures, wanted = rated(game), RATINGS[game.strength]

    def column(measure, *, grows_by_factors=False):
        return fitted([(n, measure(one)) for n, one in creatures], wanted, grows_by_factors=grows_by_factors)

    if game.strength == "cr":
        saves = column(ratings.best_dc)
        xp = [experience("", rating) or 10 for rating in wanted]
    else:
        saves = np.minimum.accumulate(column(lambda one: one.saves and fmean(one.saves.values())).clip(2))
        xp = [5 * round(n / 5) for n in column(lambda one: one.xp, grows_by_factors=True)]
    growing = [
        column(ratings.effective_hit_points, grows_by_factors=True),
        column(lambda one: one.ac),
        column(ratings.best_attack_bonus),
        column(ratings.damage_per_round, grows_by_factors=True),
    ]
    columns = [np.maximum.accumulate(values).round(1).tolist() for values in growing]
    return [list(row) for row in zip(wanted, *columns, saves.round(1).tolist(), xp, strict=True)]


def main():
    text = HEAD
    for game in EDITIONS.values():
        text += f"\n{game.source} = [\n" + "".join(f"  {row},\n" for row in rows_for(game)) + "]\n"
    (FOLDER / "rules" / "challenge.toml").write_text(text, encoding="utf-8")
    for game in EDITIONS.values():
        steps = np.array(RATINGS[game.strength])
        pairs = [(ratings.estimated_rating(one, game), printed) for printed, one in rated(game) if one.hp]
        off = [abs(abs(steps - estimate).argmin() - abs(steps - printed).argmin()) for estimate, printed in pairs]
        shares = ", ".join(f"within {most}: {fmean(gap <= most for gap in off):.0%}" for most in (0, 1, 2))
        print(f"{game.source}, {len(off)} creatures, in steps of the table: {shares}")


if __name__ == "__main__":
    main()
