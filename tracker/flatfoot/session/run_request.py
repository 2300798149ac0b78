"""Carries out what a typed line asks for. The window's command bar and `play` both come through here."""

from collections.abc import Mapping
from functools import partial

from msgspec import Struct

from flatfoot.commands.requests import Amend, AskForecast, AskOdds, Help, QueueDice, Request, Revise, Show, Undo
from flatfoot.fight.command import Command
from flatfoot.fight.rolls import DiceSource
from flatfoot.forecast.planning.suggestion import Wish, adding, own_creatures, with_enemies
from flatfoot.phrases import counted, listed
from flatfoot.rules.refusal import Refusal
from flatfoot.session.react_to_attack import as_reaction
from flatfoot.session.save_offers import as_reroll, as_second_chance
from flatfoot.session.smite_offers import as_smite
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.views.fight_report import order_of
from flatfoot.views.styled_text import plain


class Reply(Struct, frozen=True):
    said: list[str]
    update: Update | None = None
    figures: dict[str, Mapping[str, object]] = {}  # odds, a forecast or links, as `play --json` gives them


def run_line(campaign: Campaign, line: str) -> Reply:
    from flatfoot.commands.parser import parse

    return carry_out(campaign, parse(line, campaign.fight, campaign.library))


def carry_out(campaign: Campaign, request: Request, dice: DiceSource | None = None, author: str = "") -> Reply:
    request = as_answer(request, campaign)
    match request:
        case Command():
            update = campaign.perform(request, dice, author)
            return Reply([plain(line) for line in update.lines], update)
        case Revise() | Amend():
            from flatfoot.session.revise_step import revise  # with every command and the importer behind it

            update, lines = revise(campaign, request, dice or campaign.dice, author)
            return Reply([plain(line) for line in lines], update)
        case Undo(redo):
            update = campaign.undo(redo=redo)
            return Reply([f"{'Redid' if redo else 'Undid'} {update.title}."], update)
        case QueueDice(faces):
            if not faces:
                campaign.dice.queue.clear()
            campaign.dice.queue.extend(faces)
            return Reply([f"{counted(len(campaign.dice.queue), 'face')} queued."])
        case Show():
            return Reply(order_of(campaign.fight))
        case Help(lines):
            return Reply(list(lines))
        case AskOdds():
            return _odds(campaign, request)
        case AskForecast():
            return _forecast(campaign, request, dice, author)
        case _:
            raise Refusal("Only the window and `play` can share with phones.")


def _odds(campaign: Campaign, request: AskOdds) -> Reply:
    from flatfoot.forecast.odds.damage_odds import odds

    found = odds(campaign.fight, request.attack)
    said = f"Hits {found.hit:.1%}, crits {found.crit:.1%}, {found.mean:.2f} on average, drops it {found.drop:.1%}."
    return Reply([said], figures={"odds": {key: getattr(found, key) for key in ("hit", "crit", "mean", "drop")}})


def _forecast(campaign: Campaign, request: AskForecast, dice: DiceSource | None, author: str) -> Reply:
    from flatfoot.forecast.planning.day import day_forecast
    from flatfoot.forecast.planning.suggest import suggest
    from flatfoot.forecast.simulate import forecast
    from flatfoot.forecast.stepwise.story import story

    fight, assumptions, seed = campaign.fight, request.assumptions, campaign.dice.seed
    if request.suggest:
        own, seed = own_creatures(campaign.library), campaign.dice.random.getrandbits(32)
        suggestion = suggest(partial(with_enemies, fight), Wish(request.suggest, request.words, own), assumptions, seed)
        if not suggestion.fits:
            lines = (f"`add {squad.count} {squad.creature.name}`" for squad in suggestion.squads)
            raise Refusal(f"{suggestion.sentence} To take it, type {listed(list(lines))}.")
        reply = carry_out(campaign, adding(suggestion.squads), dice, author)
        return Reply([suggestion.sentence, *reply.said], reply.update, {"forecast": suggestion.found.figures()})
    if request.read:
        told = story(fight, assumptions, seed, defeat=request.read == "defeat")
        return Reply([*map(plain, told.lines), told.summary])
    if request.day:
        day = day_forecast(fight, request.day, assumptions, request.fights, seed)
        return Reply(day.sentences(), figures={"forecast": day.figures()})
    found = forecast(fight, assumptions, request.fights, seed)
    return Reply(found.sentences(), figures={"forecast": found.figures()})


def as_answer(request: Request, campaign: Campaign) -> Request:
    """Return the revision that an answer to the last step, such as a reaction, stands for, or else the request."""
    for as_revision in (as_reaction, as_smite, as_reroll, as_second_chance):
        request = as_revision(request, campaign)
    return request
