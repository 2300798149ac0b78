"""What the players may see of a fight. Their screen is given this and nothing else."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.public_names import is_on_screen, public_names
from flatfoot.fight.rolls import NoDice
from flatfoot.fight.secrecy import players_see, players_see_spell
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.next_turn import up_next
from flatfoot.fight.turns.previous_turn import PreviousTurn
from flatfoot.library.shelves import Library
from flatfoot.rules.armor.wear import after_steps, wear_of
from flatfoot.rules.clock import MOST_ROUNDS_SHOWN
from flatfoot.rules.combatant import Color, Combatant, flat_footed
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import hp, max_hp, max_hp_breakdown
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.refusal import Refusal
from flatfoot.views.armor_steps_lost import StepLost
from flatfoot.views.last_hit import LastHit, is_witnessed
from flatfoot.views.tokens import Token, public_tokens

Health = Literal["words", "numbers", "none"]  # how monsters' health shows
MOST_ROWS = 30
PAGE = 24  # when not all fit, the rows move on by this many at once, and the rest show who is coming
_GONE = {"out": "Sitting out", "fled": "Fled", "surrendered": "Surrendered"}


class Tag(Struct, frozen=True):
    text: str
    kind: Literal["flag", "condition", "effect", "dying"]
    rounds: int | None = None
    detail: str = ""  # the death saves so far, or why it is flat-footed if that is plain to see


class PlayerRow(Struct, frozen=True):
    name: str
    token: Token
    color: Color
    initiative: int | None
    acting: bool
    next: bool
    gone: str  # why it is out of the fight
    health: str = ""
    share: float | None = None  # of its hit points, only where the numbers show
    armor: str = ""
    worn: str = ""  # the state of the armor, once it has lost a step
    marks: int = 0
    limit: int = 0
    tags: tuple[Tag, ...] = ()
    just_worn: Literal["", "step", "broken"] = ""  # what has just happened to its armor


class WearNews(Struct, frozen=True):
    text: str
    broken: bool


class HitNews(Struct, frozen=True):
    text: str
    damage: int


class PlayerView(Struct, frozen=True):
    round: int = 0
    acting: str = ""
    next: str = ""
    rows: tuple[PlayerRow, ...] = ()
    more: int = 0  # rows that do not fit
    wear: tuple[WearNews, ...] = ()
    critical: HitNews | None = None
    hit: HitNews | None = None  # the last, when it is no event
    fallen: tuple[str, ...] = ()  # the dead, who have no rows
    fled: tuple[str, ...] = ()
    acting_token: Token | None = None
    next_token: Token | None = None


def player_view(
    fight: Fight,
    health: Health = "words",
    lost: Sequence[StepLost] = (),
    library: Library | None = None,
    hit: LastHit | None = None,
) -> PlayerView:
    """Return all that the players may see. `lost` and `hit` are to be announced. `library` has the pictures."""
    worn = {step.who: step for step in lost if step.witnessed and step.who in fight.combatants}
    worn = {who: step for who, step in worn.items() if is_on_screen(fight.combatants[who], fight)}
    names = public_names(fight)
    news = _hit_news(hit, names) if hit and is_witnessed(hit, fight) else None
    fight = as_seen(fight)
    shown = [who for who in fight.combatants.values() if is_on_screen(who, fight)]
    sides = initiative_of(fight.rules).by_side
    actor = next((who for who in shown if fight.acting(who)), None)
    coming = up_next(replace(fight, combatants={who.id: who for who in shown})) if actor and not sides else None
    coming = None if coming is actor else coming
    folded = {who.id: who for who in shown if _is_folded(who, fight) and who is not coming}
    listed = [who for who in shown if who.id not in folded]
    page = _page(listed, actor, coming)
    tokens = public_tokens(shown, page, library or Library())
    rows = [_row(who, names[who.id], tokens[who.id], who is coming, fight, health) for who in page]
    view = PlayerView(
        round=fight.round,
        rows=tuple(_marked(row, worn.get(who.id)) for row, who in zip(rows, page, strict=True)),
        more=len(listed) - len(page),
        wear=tuple(
            _wear_news(step, fight.combatants[who], names[who]) for who, step in worn.items() if who in fight.combatants
        ),
        critical=news if hit and hit.critical else None,
        hit=None if hit and hit.critical else news,
        fallen=tuple(names[who.id] for who in folded.values() if who.state == "dead"),
        fled=tuple(names[who.id] for who in folded.values() if who.state != "dead"),
    )
    if actor and fight.is_sides_turn:
        token = Token("character", "", "users") if actor.friendly else Token("enemy", "", "swords")
        return replace(view, acting="The party" if actor.friendly else "The enemies", acting_token=token)
    if actor:
        view = replace(view, acting=names[actor.id], acting_token=tokens[actor.id])
    if coming:
        view = replace(view, next=names[coming.id], next_token=tokens[coming.id])
    return view


def own_row(who: Combatant, name: str, seen: Fight, library: Library) -> PlayerRow:
    """Return a character's row for its own player, whether or not the screen has room for it."""
    return _row(who, name, public_tokens([who], [who], library)[who.id], False, seen, "numbers")


def countdown(effect: Effect, fight: Fight) -> int | None:
    """Return the rounds that an effect has left, if they are few enough to count."""
    left = rounds_left(effect, fight)
    return None if left is None or left > MOST_ROUNDS_SHOWN else left


def _is_folded(who: Combatant, fight: Fight) -> bool:
    """Return whether a combatant is only named at the foot of the screen."""
    if who.state != "dead" and who.away != "fled":
        return False
    return not fight.acting(who) and not fight.strikes_back(who)


def _page(listed: list[Combatant], actor: Combatant | None, coming: Combatant | None) -> list[Combatant]:
    """Return those whose rows fit, with the actor and whoever is next among them."""
    if len(listed) <= MOST_ROWS:
        return listed
    start = next((n for n, who in enumerate(listed) if who is actor), 0) // PAGE * PAGE
    page = (listed[start:] + listed[:start])[:MOST_ROWS]
    if coming and not any(who is coming for who in page):
        page[-1] = coming
    return page


def health_word(who: Combatant, fight: Fight) -> str:
    left, most = hp(who, fight.rules), max_hp(who, fight.rules)
    if not who.up:
        return "Down"
    if left is None or most is None or left * 2 > most:
        return "Hurt" if who.lost else "Unhurt"
    return "Bloodied" if left * 4 > most else "Near death"


def _hit_news(hit: LastHit, names: dict[int, str]) -> HitNews:
    """Word a hit. The attack is not named, because its name could give an impostor away."""
    target = names[hit.target]
    return HitNews(f"{target} is hit" if hit.by is None else f"{names[hit.by]} hits {target}", hit.damage)


def _wear_news(step: StepLost, who: Combatant, name: str) -> WearNews:
    """Word a step of wear. No monster's armor is named, or an impostor would be the one whose armor is not."""
    if who.character and not who.alias:
        return WearNews(step.sentence(name), step.broken)
    return WearNews(f"{name}'s armor {'breaks' if step.broken else 'drops a step'}", step.broken)


def _marked(row: PlayerRow, step: StepLost | None) -> PlayerRow:
    return replace(row, just_worn="broken" if step.broken else "step") if step else row


def _seen(who: Combatant) -> bool:
    return not who.concealed and who.away != "absent"


def _secret_turn(fight: Fight) -> bool:
    actor = fight.actor
    return bool(actor and not _seen(actor) and not any(_seen(c) and fight.acting(c) for c in fight.combatants.values()))


def as_seen(fight: Fight) -> Fight:
    """Return the fight at the last turn that the players saw, if someone concealed acts. Wounds still show."""
    if not _secret_turn(fight):
        return fight
    draft = FightDraft(fight, NoDice())
    try:
        while _secret_turn(draft.fight):
            PreviousTurn().apply(draft)
    except Refusal:  # the turn history does not reach that far
        begun = [who for who in draft.order() if _seen(who) and who.begun]
        last = max(reversed(begun), key=lambda who: who.acted, default=None)
        draft.set(round=last.acted if last else 0, turn=last and last.id)
    draft.order()
    return draft.fight


def _is_seen_helpless(who: Combatant, fight: Fight) -> bool:
    """Return whether the players can tell that it takes no part in its side's turn."""
    if not who.is_helpless(fight.rules):
        return False
    sights = ((effect, players_see(effect, who, fight)) for effect in who.effects)
    seen = tuple(effect for effect, sight in sights if sight.title or sight.conditions)
    return replace(who, effects=seen).is_helpless(fight.rules)


def _row(who: Combatant, name: str, token: Token, coming: bool, fight: Fight, health: Health) -> PlayerRow:
    rules = fight.rules
    gone = "Dead" if who.state == "dead" else _GONE.get(who.away, "")
    acting = fight.acting(who) and not (fight.is_sides_turn and _is_seen_helpless(who, fight))
    row = PlayerRow(name, token, who.color, who.initiative, acting, coming, gone)
    if gone:
        return row
    left, most = hp(who, rules), max_hp(who, rules)
    if (who.character or health == "numbers") and left is not None and most is not None:
        parts = max_hp_breakdown(who, rules)
        guess = "?" if parts and parts.lacks else ""
        temp = f" +{who.temp}" if who.temp else ""
        row = replace(row, health=f"{left} / {most}{guess}{temp}", share=left / most)
    elif who.character or health != "none":
        row = replace(row, health=health_word(who, fight))
    if who.character:
        wear = wear_of(who, rules)
        worn = after_steps(wear, wear.steps, rules) if wear.steps else ""
        limit = wear.limit if wear.left and rules.wear else 0
        armor = "" if who.creature.unnamed and not (worn or limit) else wear.armor.name.capitalize()
        row = replace(row, armor=armor, worn=worn, marks=min(wear.marks, limit), limit=limit)
    return replace(row, tags=_tags(who, fight))


def _tags(who: Combatant, fight: Fight) -> tuple[Tag, ...]:
    tags = []
    if who.character and who.state == "dying":
        tags.append(Tag("Dying", "dying", detail=f"{who.successes} saved, {who.failures} failed"))
    elif not who.up:
        tags.append(Tag("Stable" if who.character else "Unconscious", "dying"))
    elif flat_footed(who, fight.rules, fight.round):
        # An effect may be a secret, so it is never the reason given.
        reason = "surprised" if who.surprised else "hasn't acted" if fight.round == 1 and not who.begun else ""
        tags.append(Tag("Flat-footed", "flag", detail=reason))
    if who.surprised and not any(tag.kind == "flag" for tag in tags):
        tags.append(Tag("Surprised", "condition"))
    if who.delaying:
        tags.append(Tag("Delaying", "condition"))
    for effect in who.effects:
        sight = players_see(effect, who, fight)
        tags += [Tag(name, "condition") for name in sight.conditions]
        if sight.title:
            tags.append(Tag(sight.title, "condition" if effect.condition else "effect", countdown(effect, fight)))
    if who.concentration:
        named = players_see_spell(who, fight)
        tags.append(Tag(f"Concentrating: {who.concentration}" if named else "Concentrating", "effect"))
    return tuple({tag.text: tag for tag in tags}.values())
