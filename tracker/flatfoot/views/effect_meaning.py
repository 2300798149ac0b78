"""What an effect does, in words, for the GM's tooltips and a player's phone."""

from flatfoot.fight.state import Fight
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.rule_text import rule_text
from flatfoot.views.statblock.reference_text import condition_rules


def meaning(effect: Effect, fight: Fight) -> str:
    """Return a condition's text in the SRD, or what an effect adds."""
    game = fight.rules.game
    if effect.condition and effect.label == "hidden":
        return f"Its next attack {'has advantage, and ' if game.advantage else ''}finds the target flat-footed."
    if effect.condition:
        own = effect.note or ", ".join(filter(None, map(rule_text, effect.rules))).capitalize()
        return f"{own}\n{condition_rules(effect.label, game)}".strip()
    if effect.note:
        return effect.note
    pieces = [*effect.includes, *(rule_text(rule, advantage=game.advantage) for rule in effect.rules)]
    text = ", ".join(filter(None, pieces))
    return f"{text[0].upper()}{text[1:]}." if text else ""
