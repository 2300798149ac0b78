"""A forecast, as what its charts show."""

from collections.abc import Sequence

from flatfoot.forecast.result import Forecast
from flatfoot.phrases import counted, listed
from flatfoot_ui.forecast.charts import ChartBar, ChartFigure, ChartRow, binned, span_text

_WORRYING = 0.1


def short(found: Forecast, share: float) -> str:
    return found.chance_text(share).replace("under ", "<").replace("over ", ">")


def headline(found: Forecast) -> list[ChartFigure]:
    """Return the three main figures. Those whom a defeat leaves dying count with the dead."""
    worst, meaning = found.any_death, "someone dies"
    if found.leaves_dying:
        worst, meaning = found.any_doom, "dead or left dying"
    return [
        ChartFigure(short(found, found.win), "the party wins", "danger" if found.win < 0.5 else "text"),
        ChartFigure(
            short(found, found.any_down), "someone drops", "warning" if found.any_down >= _WORRYING else "text"
        ),
        ChartFigure(short(found, worst), meaning, "danger" if worst >= _WORRYING else "text"),
    ]


def doom(found: Forecast) -> str:
    """Return the sentence that gives the deaths alone, where the headline also counts those left dying."""
    if not found.leaves_dying:
        return ""
    return f"Someone dies before the fight is over: {found.chance_text(found.any_death)}."


def limits(found: Forecast) -> str:
    """Return the caveats that change the figures' meaning too much to wait for the notes."""
    rough = [f"Rough, with {counted(len(found.guesses), 'character')} guessed below."] * found.rough
    waves = [f"Without {listed(list(found.uncalled))}: a wave counts only if it has a round."] * bool(found.uncalled)
    return " ".join(rough + waves)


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


def notes(found: Forecast) -> tuple[str, str]:
    """Return what was assumed, and what was left out. The guesses have cards of their own."""
    caveats = found.caveats()[len(found.guesses) :]
    assumed, left_out = caveats[: len(found.assumed)], caveats[len(found.assumed) :]
    return " ".join(assumed), "\n".join(left_out)
