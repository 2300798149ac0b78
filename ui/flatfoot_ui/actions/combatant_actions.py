"""The actions of a long fight: many at once, waiting, leaving, dying and changing sides."""

from collections.abc import Callable

from flatfoot.fight.command import Command, Together
from flatfoot.fight.damage.dying import DeathSave, SetHp, SetState
from flatfoot.fight.damage.morale import morale_check
from flatfoot.fight.effects.ready_made_effects import ready_apply
from flatfoot.fight.initiative.change_sides import TakeSide
from flatfoot.fight.roster.edit_combatants import Conceal, EditCombatant, SetAway
from flatfoot.fight.roster.roll_hit_points import RollHitPoints, can_roll_hit_points
from flatfoot.fight.turns.next_turn import Delay, StepIn
from flatfoot.rules.combatant import COLORS, Away, Combatant
from flatfoot.rules.effect import ready_made
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.actions.action_spec import (
    ActionContext,
    ActionSpec,
    InnerMenu,
    MenuName,
    Test,
    fighting,
    has_selection,
    in_fight,
    started,
)
from flatfoot_ui.tokens.give_picture import choose_picture, paste_picture, pictured, remove_picture

Fits = Callable[[Combatant], object]
Make = Callable[[tuple[int, ...]], Command]


def _those(window: ActionContext, fits: Fits) -> tuple[int, ...]:
    everyone = window.session.fight.combatants
    return tuple(who for who in window.selected() if who in everyone and fits(everyone[who]))


def _for(
    key: str, menu: MenuName | InnerMenu, text: str, fits: Fits, make: Make, *keys: str, shown: Test | None = None
) -> ActionSpec:
    """Return an action that applies to those of the selected whom it fits."""
    return ActionSpec(
        key, menu, text, lambda w: w.session.perform(make(_those(w, fits))), keys, lambda w: _those(w, fits), shown
    )


def _away(key: str, text: str, away: Away) -> ActionSpec:
    return _for(key, "Leaving and sides", text, lambda who: who.away != away, lambda ids: SetAway(ids, away))


def _edits(ids: tuple[int, ...], key: str, text: str) -> Command:
    return Together(tuple(EditCombatant(who, ((key, text),)) for who in ids))


def _color(color: str) -> ActionSpec:
    def make(ids: tuple[int, ...]) -> Command:
        return _edits(ids, "color", color or "auto")

    return _for(f"color-{color or 'none'}", "Color tag", color.capitalize() or "None", lambda c: c.color != color, make)


def _side(key: str, text: str, *, friendly: bool) -> ActionSpec:
    return _for(key, "Leaving and sides", text, lambda c: c.friendly != friendly, lambda ids: TakeSide(ids, friendly))


def _dying(window: ActionContext) -> bool:
    return window.session.rules.game.dying


def _own_turns(window: ActionContext) -> bool:
    return not initiative_of(window.session.rules).by_side


def _step_in(window: ActionContext) -> None:
    """End the delay of the selected combatant, or of the only one who is delaying."""
    everyone = window.session.fight.combatants.values()
    waiting = _those(window, lambda who: who.delaying) or tuple(who.id for who in everyone if who.delaying)
    if len(waiting) == 1:
        window.session.perform(StepIn(waiting[0]))
    else:
        window.session.told.emit("Select the one who steps in." if waiting else "Nobody is delaying.", True)


def _ready(window: ActionContext) -> None:
    fight = window.session.core.acting_fight
    if fight.turn is not None:
        window.session.perform(
            ready_apply(ready_made()["readied"], _those(window, fight.acting) or (fight.turn,), fight)
        )


def _conceal(window: ActionContext) -> None:
    hidden = _those(window, lambda who: who.concealed)
    window.session.perform(Conceal(hidden, False) if hidden else Conceal(window.selected()))


def _summon(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.add_panel import AddPanel

    window.show_view("Fight")
    panel = AddPanel(window)
    panel.ally.setChecked(True)
    panel.retitle("Summon an ally")
    window.show_panel(panel)


def _show_area(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.area_panel import show_area

    show_area(window)


def _show_multiattack(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.multiattack_panel import show_multiattack

    show_multiattack(window)


def _show_volley(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.volley_panel import show_volley

    show_volley(window)


def _export_log(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.summary_panel import export_log

    export_log(window)


def _show_regain(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.regain_panel import show_regain

    show_regain(window)


ACTIONS = (
    ActionSpec(
        "area",
        "Fight",
        "Area effect or saving throw…",
        _show_area,
        ("S",),
        fighting,
        apart=True,
    ),
    ActionSpec("routine", "Fight", "Multiattack…", _show_multiattack, ("R",), fighting),
    ActionSpec("volley", "Fight", "Volley…", _show_volley, ("L",), fighting),
    ActionSpec("delay", "Delay or ready", "Delay", lambda w: w.session.perform(Delay()), ("Z",), started, _own_turns),
    ActionSpec("step-in", "Delay or ready", "Step in after a delay", _step_in, ("Shift+Z",), started, _own_turns),
    ActionSpec(
        "ready",
        "Delay or ready",
        "Ready an action",
        _ready,
        ("Y",),
        started,
        lambda w: w.session.rules.game.has_readied_actions,
    ),
    ActionSpec("summon-ally", "Fight", "Summon an ally…", _summon),
    ActionSpec("export-log", "Fight", "Export the log…", _export_log),
    ActionSpec("area-selected", "Combatant", "Saving throw…", _show_area, (), in_fight),
    ActionSpec("volley-selected", "Combatant", "Volley…", _show_volley, (), in_fight),
    ActionSpec("conceal", "Combatant", "Conceal or reveal", _conceal, ("P",), has_selection),
    ActionSpec("regain", "Recover", "Regain a use or slot…", _show_regain, (), has_selection),
    _for("roll-hp", "Combatant", "Roll hit points", can_roll_hit_points, RollHitPoints),
    ActionSpec(
        "morale",
        "Leaving and sides",
        "Check morale",
        lambda w: w.session.perform(morale_check(_those(w, lambda who: who.standing), w.session.fight)),
        ("Shift+M",),
        lambda w: _those(w, lambda who: who.standing),
        lambda w: w.session.rules.game.morale,
    ),
    _for(
        "knock-out", "Life and death", "Knock out", lambda c: c.state != "stable", lambda i: SetState(i, "stable"), "K"
    ),
    _for(
        "stabilize",
        "Life and death",
        "Stabilize",
        lambda who: who.state == "dying",
        lambda ids: SetState(ids, "stable"),
        shown=_dying,
    ),
    _for(
        "dying",
        "Life and death",
        "Dying, with death saves",
        lambda who: who.state != "dying",
        lambda ids: SetState(ids, "dying"),
        shown=_dying,
    ),
    _for(
        "death-save",
        "Life and death",
        "Make a death save",
        lambda who: who.state == "dying",
        lambda ids: Together(tuple(map(DeathSave, ids))),
        shown=_dying,
    ),
    _for("kill", "Life and death", "Kill", lambda c: c.state != "dead", lambda ids: SetState(ids, "dead"), "Shift+K"),
    _for("revive", "Life and death", "Revive with 1 hit point", lambda who: not who.up, lambda ids: SetHp(ids, 1)),
    _away("sit-out", "Sit out", "out"),
    _away("flee", "Flee", "fled"),
    _away("surrender", "Surrender", "surrendered"),
    _away("come-back", "Come back", ""),
    _side("side-ally", "Side with the party", friendly=True),
    _side("side-enemy", "Side with the enemies", friendly=False),
    _for(
        "side-character",
        "Leaving and sides",
        "Make it a character",
        lambda who: not who.character,
        lambda ids: _edits(ids, "side", "character"),
    ),
    *map(_color, (*COLORS, "")),
    ActionSpec("picture", "Picture", "Choose a file…", choose_picture, enabled=has_selection),
    ActionSpec(
        "picture-own",
        "Picture",
        "Choose a file for this copy only…",
        lambda w: choose_picture(w, own=True),
        shown=lambda w: _those(w, lambda who: who.suffix),
    ),
    ActionSpec("picture-paste", "Picture", "Paste a picture", paste_picture, ("Ctrl+V",)),
    ActionSpec("picture-remove", "Picture", "Remove the picture", remove_picture, enabled=pictured),
)
