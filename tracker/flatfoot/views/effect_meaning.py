"""What an effect does, in words, for the GM's tooltips and a player's phone."""

from flatfoot.bestiary import catalog
from flatfoot.fight.state import Fight
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.rule_text import rule_text
from flatfoot.views.statblock.reference_text import condition_rules

LONGEST_SPELL = 900  # characters; the lookup has the rest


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


def spell_behind(effect: Effect, fight: Fight) -> str:
    """Return the text of the spell that gave an effect, for the GM alone, or ""."""
    spell = catalog.spell(effect.cause, fight.rules.game.source) if effect.spell_level is not None else None
    return (
        f"{spell.name}: {spell.text[:LONGEST_SPELL]}{'…' if len(spell.text) > LONGEST_SPELL else ''}" if spell else ""
    )
