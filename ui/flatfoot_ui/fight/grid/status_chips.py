"""The chips in a row's status: dying, flat-footed, conditions, concentration and spent uses."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.extra_turns import extra_turn_counts
from flatfoot.fight.state import Fight
from flatfoot.phrases import counted, listed
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.clock import MOST_ROUNDS_SHOWN, time_text
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.effect import Effect
from flatfoot.rules.forms import PLAIN_FORM
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.fight.grid.spent_uses import spent_uses


class StatusChip(Struct, frozen=True):
    text: str
    tone: str = "plain"
    icon: str = ""
    short: str = ""  # the text for a crowded row
    clears: str = ""  # the label that `ClearEffect` takes to end it, if a click can
    uses: tuple[int, int] = (0, 0)  # how many are left, and of how many, drawn as circles

    @property
    def spoken(self) -> str:
        """The text, with the circles in words."""
        left, most = self.uses
        return f"{self.text}: {left} of {most} left" if most else self.text


MOST_CIRCLES = 6


def chips_of(who: Combatant, fight: Fight) -> tuple[StatusChip, ...]:
    """Return a combatant's chips, the most urgent first."""
    badges = system_of(fight.rules).badges(who, fight.rules)
    armor_chips = [StatusChip(text, short=" ".join(text.split()[:2])) for text in badges]
    effect_chips = list(
        {
            effect.label: _effect_chip(effect, who, fight)
            for effect in who.effects
            if not (_is_bare_form(effect) or effect.only_grants)
        }.values()
    )
    if spell := who.concentration:
        chip = StatusChip(f"Concentrating on {spell}", "magic", "focus", spell, "concentration")
        own = next(
            (e for e in who.effects if e.label == spell and e.holder == who.id and e.spell_level is not None), None
        )
        if own:  # one chip says both
            timed = _effect_chip(own, who, fight)
            chip = replace(chip, text=f"Concentrating on {timed.text}", short=timed.short)
            effect_chips.remove(timed)
        effect_chips.append(chip)
    just_hit = who.pending or who.exposed_by  # what this turn's hits have left must not be crowded out
    middle = armor_chips + effect_chips if just_hit else effect_chips + armor_chips
    return (*_state_chips(who, fight), *middle, *_use_chips(who))


def _state_chips(who: Combatant, fight: Fight) -> list[StatusChip]:
    chips, reason = [], flat_footed(who, fight.rules, fight.round)
    if who.state == "dying":
        saves = f"{who.successes} saved, {who.failures} failed"
        chips.append(StatusChip(f"Dying: {saves}", "dying", "heart-crack"))
    elif who.state == "stable":
        chips.append(StatusChip("Stable", "dying", "heart-pulse"))
    if who.turned:
        chips.append(StatusChip("Fights for the enemies", "danger", short="Changed sides"))
    flagged = reason if who.up else ""
    if flagged:
        clears = "surprised" if reason == "surprised" else ""
        chips.append(StatusChip(f"Flat-footed: {reason}", "flag", "flag", reason[0].upper() + reason[1:], clears))
    if who.creature.overrides.flat_footed is False and fight.rules.flat_footed:
        chips.append(StatusChip("Not flat-footed*"))
    if who.surprised and flagged != "surprised":
        chips.append(StatusChip("Surprised", "magic", clears="surprised"))
    if who.creature.turns > 1 and who.up:
        counts = [str(count) for count in (who.initiative, *extra_turn_counts(who))]
        text = f"Turns on {listed(counts)}" if counts[1:] and not initiative_of(fight.rules).by_side else ""
        chips.append(StatusChip(text or f"{who.creature.turns} turns a round", short=f"{who.creature.turns} turns"))
    if who.form:
        chips.append(StatusChip(f"As {who.form.name}", "magic", short=who.form.name, clears=who.form.kind.name))
    if who.summons and (owner := fight.combatants.get(who.summons.owner)):
        chips.append(StatusChip(f"Summoned by {owner.name}", short="Summoned"))
    if who.delaying:
        chips.append(StatusChip("Delaying", icon="hourglass"))
    return chips


def _effect_chip(effect: Effect, who: Combatant, fight: Fight) -> StatusChip:
    """Return a chip that names the effect, whose entry gave it, and what ends it."""
    title, source = effect.title, fight.combatants.get(effect.source or 0)
    is_anothers = source and source.id != who.id and effect.cause and not effect.during and not effect.immunity
    named = f"{title} by {source.name}" if source and is_anothers else title
    end, short = _end_words(effect, fight)
    return StatusChip(
        " · ".join(filter(None, (named, end))),
        "magic",
        short=f"{title} · {short}" if short else title,
        clears=effect.label,
    )


def _end_words(effect: Effect, fight: Fight) -> tuple[str, str]:
    """Return what ends an effect first, and that for a crowded row."""
    left = rounds_left(effect, fight)
    if effect.escape is not None:
        return (
            ("an action ends it", "")
            if effect.check == "none"
            else (f"escape DC {effect.escape}", f"DC {effect.escape}")
        )
    if left is None:
        return "save ends" if effect.save else "", ""
    if left > MOST_ROUNDS_SHOWN:
        return time_text(left, fight.rules.game), ""
    if not left:
        return "ending", "0"
    return counted(left, "round") + (" or a save" if effect.save and effect.cause else ""), str(left)


def _use_chips(who: Combatant) -> list[StatusChip]:
    """Return chips for the traits and reactions that have been used. The stat block counts the other uses."""
    if not (who.spent and who.up):
        return []
    chips = []
    for name, spent in spent_uses(who).items():
        if spent.action.kind not in ("trait", "reaction"):
            continue
        last_word = name.rpartition(" ")[2]
        if spent.action.recharge or spent.most > MOST_CIRCLES:
            chips.append(StatusChip(f"{name} {spent.text}", short=f"{last_word} {spent.text}"))
        else:
            chips.append(StatusChip(name, short=last_word, uses=(spent.left, spent.most)))
    return chips


def _is_bare_form(effect: Effect) -> bool:
    """The chip of the form itself says all that this effect's would."""
    return effect.label == PLAIN_FORM and not effect.ends
