"""What an effect does, in words, for the GM's tooltips and a player's phone."""

from msgspec.structs import replace

from flatfoot.fight.state import Fight
from flatfoot.rules.effect import Effect
from flatfoot.views.statblock.reference_text import condition_rules


def meaning(effect: Effect, fight: Fight) -> str:
    """Return a condition's text in the SRD, or what an effect adds."""
    game = fight.rules.game
    if effect.condition and effect.label == "hidden":
        return f"Its next attack {'has advantage, and ' if game.advantage else ''}finds the target flat-footed."
    if effect.condition:
        return condition_rules(effect.label, game)
    advantages = {1: "advantage", -1: "disadvantage"}
    if not game.advantage:
        effect = replace(effect, attacks=0, attacked=0, saves={})
    pieces = [
        *(
            f"{text} to {what}"
            for what, text in (("attacks", effect.to_hit), ("saves", effect.to_save), ("damage", effect.to_damage))
            if text
        ),
        *(f"{part} {number:+}" for part, number in effect.defense.items()),
        *(
            f"{advantages[n]} on {what}"
            for what, n in (("its attacks", effect.attacks), ("attacks against it", effect.attacked))
            if n
        ),
        *(f"{advantages[n]} on {ability.capitalize()} saves" for ability, n in effect.saves.items() if n),
        *effect.includes,
        f"resists {', '.join(effect.resist)}" if effect.resist else "",
        f"{effect.harm} each turn" if effect.harm else "",
        "regains no hit points" if effect.blocks_healing else "",
        f"heals {effect.healing} each turn" if effect.healing else "",
        f"maximum {effect.max_hp:+}" if effect.max_hp else "",
    ]
    text = ", ".join(filter(None, pieces))
    return f"{text[0].upper()}{text[1:]}." if text else effect.note
