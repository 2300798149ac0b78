"""A forecast, as what its charts show."""

from collections.abc import Sequence

from flatfoot.forecast.result import Forecast
from flatfoot.phrases import listed
from flatfoot_ui.forecast.charts import ChartBar, ChartFigure, ChartRow, binned, span_text

_WORRYING = 0.1
_MOST_AT_RISK = 8


def short(found: Forecast, share: float) -> str:
    return found.chance_text(share).replace("under ", "<").replace("over ", ">")


def headline(found: Forecast) -> list[ChartFigure]:
    """Return the main figures. Those whom a defeat leaves dying count with the dead."""
    worst, meaning = found.any_death, "someone dies"
    if found.leaves_dying:
        worst, meaning = found.any_doom, "dead or dying"
    return [
        ChartFigure(short(found, found.win), "the party wins", "danger" if found.win < 0.5 else "text"),
        ChartFigure(short(found, found.any_down), "someone drops"),
        ChartFigure(short(found, worst), meaning, "danger" if worst >= _WORRYING else "text"),
        ChartFigure(found.usual_rounds, "rounds"),
    ]


def who_drops(found: Forecast) -> list[ChartRow]:
    risks = sorted(found.risks, key=lambda risk: -risk.drop)[:_MOST_AT_RISK]
    return [ChartRow(risk.name, risk.drop, _brief(found, risk.drop), ()) for risk in risks]


def _brief(found: Forecast, share: float) -> str:
    return f"{round(10 * share)} in 10" if found.rough and 0.05 <= share < 0.95 else short(found, share)


def doom(found: Forecast) -> str:
    """Return the sentence that gives the deaths alone, where the headline also counts those left dying."""
    if not found.leaves_dying:
        return ""
    return f"Someone dies before the fight is over: {found.chance_text(found.any_death)}."


def limits(found: Forecast) -> str:
    """Return the caveats that change the figures' meaning too much to wait for the notes."""
    sentences = []
    if found.notable:
        worst, more = found.notable[0], len(found.omissions) - 1
        way = {True: "easier", False: "harder", None: "easier or harder"}[worst.friendly]
        sentences.append(f"Left out: {worst.title}, which could make the fight {way}.")
        if more:
            sentences.append(f"“All the figures” has {more} more.")
    if found.uncalled:
        sentences.append(f"Without {listed(list(found.uncalled))}: a wave counts only if it has a round.")
    return " ".join(sentences)


def rounds(found: Forecast, now: int) -> list[ChartBar]:
    first = min(max(now, 1), *found.by_round)
    bins = binned([{first + 4: 1.0}, found.by_round], first, 16)  # never fewer than five bars
    return [
        ChartBar(
            f"{span[0]}" + "+" * (span is bins[-1][0] and len(span) > 1),
            (share,),
            f"Ends in round {span_text(span)}: {found.chance_text(share)}",
        )
        for span, (_, share) in bins
    ]


def risks(found: Forecast) -> list[ChartRow]:
    mean = found.mean_text
    worn = any(float(mean(risk.steps_lost)) for risk in found.risks)
    return [
        ChartRow(
            risk.name,
            risk.drop,
            short(found, risk.drop),
            (
                _death(found, risk.death, risk.doom),
                f"loses {mean(risk.hp_lost)} hp",
                f"{mean(risk.steps_lost)} armor step{'s' * (mean(risk.steps_lost) != '1')}" * worn,
            ),
        )
        for risk in sorted(found.risks, key=lambda risk: -risk.drop)
    ]


def compared(names: Sequence[str], results: Sequence[Forecast | str], in_force: str) -> list[ChartRow]:
    rows = []
    for n, name in enumerate(names):
        found = results[n] if n < len(results) else "…"
        if isinstance(found, str):
            rows.append(ChartRow(name, None, "", (found,), strong=name == in_force))
            continue
        cells = (
            f"someone drops {short(found, found.any_down)}",
            _death(found, found.any_death, found.any_doom),
            f"{found.rounds_text.replace('about ', '~')} rounds",
        )
        rows.append(ChartRow(name, found.win, short(found, found.win), cells, "healthy", name == in_force))
    return rows


def _death(found: Forecast, dead: float, doomed: float) -> str:
    return f"dead or dying {short(found, doomed)}" if found.leaves_dying else f"dies {short(found, dead)}"
