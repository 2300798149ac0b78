"""The words of a Foundry item: its HTML, with the links and rolls that Foundry fills in when it shows them."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from flatfoot.bestiary.describe import attack_text
from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.common.markup import ABILITY_NAMES, plain_paragraphs, with_note
from flatfoot.bestiary.readers.foundry.foundry_actor import FoundryActor
from flatfoot.rules.creatures.action import AttackStats, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.refusal import Refusal

_LINK = re.compile(r"(?:@|&amp;|&)(\w{1,20})\[([^\[\]]{0,300})\](?:\{([^{}]{0,200})\})?")
_ROLL = re.compile(r"\[\[(/?[a-zA-Z]{2,20}|/r)? ?((?:[^\[\]]|\[\w{1,20}\]){0,300})\]\](?:\{([^{}]{0,200})\})?")
_OPTION = re.compile(r"\b(?:average|extended|(?:format|activity|apply)=\S{1,40}|average=\w{1,5})|\b\w{1,12}=")
_ACTIVITY = re.compile(r"\bactivity=(\w{1,40})")
_ID = re.compile(r"^(?:\w{0,40}(?:\.\w{1,40}){1,8})$")
_ADVICE = re.compile(r"<section\b[^<>]{0,200}>\s*<p>\s*<strong>Foundry Note.{0,5000}?</section>", re.DOTALL)
_PERIODS = {"sr": "Short Rest", "lr": "Day", "day": "Day", "dawn": "Day", "dusk": "Day"}


class DescriptionContext(Struct, frozen=True):
    """What the rolls and links in a description stand for."""

    creature: str
    actor: FoundryActor
    names: Mapping[str, str]  # of its items, by id
    system: Node = NOTHING  # of the item that is described
    attack: AttackStats | None = None
    saves: Mapping[str, Save] = {}  # by the activity's id
    damages: Mapping[str, str] = {}  # likewise


def names_by_id(items: Iterable[Node]) -> dict[str, str]:
    """Return the items' names by their ids.

    A spell is also known by the activity that casts it, and by its place in a compendium.
    """
    keys = ("_stats.compendiumSource", "flags.dnd5e.cachedFor", "_id")
    return {found.text.rpartition(".")[2]: item["name"].text for item in items for key in keys if (found := item[key])}


def heading(name: str, system: Node, activation: Node) -> str:
    """Return the name with its limits, as a book prints them."""
    if "(" in name:
        return name
    uses = system["uses"]
    if not uses["max"]:
        uses = next((one["uses"] for _, one in system["activities"].items() if one["uses.max"]), uses)
    if not (uses["max"] or uses["recovery"] or system["recharge.value"] or activation["type"].value == "legendary"):
        return name
    recovery = next(iter(uses["recovery"]), NOTHING)
    period, most = (recovery["period"] | uses["per"]).text, uses["max"].text
    recharge = (recovery["formula"] if period == "recharge" else system["recharge.value"]).text
    cost = (activation["value"] | activation["cost"]).text
    if recharge not in ("", "0"):
        return with_note(name, "Recharge 6" if recharge == "6" else f"Recharge {recharge}–6")
    if activation["type"].text == "legendary" and cost not in ("", "0", "1"):
        return with_note(name, f"Costs {cost} Actions")
    return with_note(name, f"{most}/{_PERIODS[period]}" if most.isdecimal() and period in _PERIODS else "")


def description(html: str, context: DescriptionContext) -> str:
    if "[" in html:
        html = _ROLL.sub(lambda roll: _roll_text(roll, context), html)
        html = _LINK.sub(lambda link: _linked(link, context), html)
    return (
        plain_paragraphs(_ADVICE.sub("", html) if "Foundry Note" in html else html)
        .replace(",,", ",")
        .replace("Attack:+", "Attack: +")
    )


def _roll_text(roll: re.Match[str], context: DescriptionContext) -> str:
    """Return the words for an inline roll.

    A roll with no numbers of its own has those of the activity that it names, or else of the first that fits.
    """
    command, words, shown = roll[1], _OPTION.sub("", roll[2]).strip(), roll[3]
    key = named[1] if (named := _ACTIVITY.search(roll[2])) else ""
    save = context.saves.get(key) or next(iter(context.saves.values()), None)
    if command == "lookup":
        path = words.partition(" ")[0]
        if path == "@save.dc.value" and save:
            return str(save.dc)
        return _looked_up(path, context.system["activities"][key] | context.system, context) or shown or ""
    if command == "/item":
        return shown or (context.names.get(words.rpartition(".")[2]) or _ID.sub("", words))
    if command == "/attack" and (attack := context.attack):
        return attack_text(AttackStats(attack.bonus, forms=attack.forms)).rstrip(".")
    if command == "/damage" and not words:
        usual = context.attack or save
        damage = context.damages.get(key) or (usual.damage if usual else next(iter(context.damages.values()), ""))
        amounts = " damage plus ".join(map(str, parse_damage(damage)))
        return f"Hit: {amounts} damage" if "extended" in roll[2] else amounts
    if command == "/save" and not shown:
        text = _save_text(words, save)
        return f"{text} saving throw" if "format=long" in roll[2] else text
    return shown or _formula_text(words, context.actor)


def _formula_text(words: str, actor: FoundryActor) -> str:
    """Return a formula as its dice or number. Anything else stays as it is."""
    try:
        return str(actor.roll(words)) if "@" in words else words
    except Refusal:
        return words


def _save_text(words: str, stored: Save | None) -> str:
    ability = next((word[:3] for word in words.lower().split() if word[:3] in ABILITY_NAMES), "")
    dc = next(filter(str.isdecimal, words.split()), None) or (stored and stored.dc)
    ability = ability or (stored.ability if stored else "")
    name = ABILITY_NAMES.get(ability, ability).title()
    return f"DC {dc} {name}" if dc else name


def _looked_up(path: str, activity: Node, context: DescriptionContext) -> str:
    if path == "@name":
        return context.creature
    area = activity["target.template"]
    if path == "@labels.description.template" and area["type"]:
        return f"{area['size'].text}-foot {area['type'].text.title()}"
    if path in ("@labels.description.affects", "@target.affects.labels.statblock"):
        return "each creature" if area["type"] else "one creature"
    stored = activity[path.removeprefix("@").removeprefix("item.")] | context.system[path.removeprefix("@item.")]
    if stored.stated:
        return "" if stored.mapping else stored.text
    return _formula_text(path, context.actor).removeprefix(path)


def _linked(link: re.Match[str], context: DescriptionContext) -> str:
    if link[1].lower() == "reference":
        return link[3] or _OPTION.sub("", link[2]).strip()
    return link[3] or context.names.get(link[2].rpartition(".")[2], "")
