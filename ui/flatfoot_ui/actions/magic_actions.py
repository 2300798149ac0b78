"""The actions for spells, reactions, forms and summoned creatures."""

from flatfoot.fight.effects.forms import LeaveForm, awaiting_forms
from flatfoot.fight.summons import awaiting_summons
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, fighting


def _selected(window: ActionContext) -> list[Combatant]:
    everyone = window.session.fight.combatants
    return [everyone[who] for who in window.selected() if who in everyone]


def _cast(window: ActionContext) -> None:
    from flatfoot_ui.fight.magic.cast_panel import show_cast

    show_cast(window)


def _choose_form(window: ActionContext) -> None:
    """It is for those who wait for one, or else the selected, or else whoever acts."""
    from flatfoot_ui.fight.magic.creature_panels import FormPanel

    fight = window.session.core.acting_fight
    if bearers := awaiting_forms(fight) or _selected(window) or ([fight.actor] if fight.actor else []):
        window.show_panel(FormPanel(window.session, bearers))
    else:
        window.session.told.emit("Select whoever takes the form first.", True)


def _summon(window: ActionContext) -> None:
    from flatfoot_ui.fight.magic.creature_panels import SummonPanel

    fight = window.session.core.acting_fight
    if owner := awaiting_summons(fight) or next(iter(_selected(window)), fight.actor):
        window.show_panel(SummonPanel(window.session, owner))
    else:
        window.session.told.emit("Select whoever summons first.", True)


def _in_a_form(window: ActionContext) -> tuple[int, ...]:
    return tuple(who.id for who in _selected(window) if who.form)


ACTIONS = (
    ActionSpec(
        "cast",
        "Stat block",
        "Cast a spell…",
        _cast,
        ("Shift+S",),
        fighting,
    ),
    ActionSpec(
        "offer",
        "Last attack",
        "Take the offered reaction",
        lambda window: window.fight.shortcuts.offer_bar.take(0),
        ("Shift+Q",),
        lambda window: window.fight.shortcuts.offer_bar.offers,
    ),
    ActionSpec("form", "Stat block", "Take a form…", _choose_form, ("Shift+F",), fighting),
    ActionSpec(
        "form-off",
        "Stat block",
        "Return to its true form",
        lambda window: window.session.perform(LeaveForm(_in_a_form(window))),
        enabled=_in_a_form,
    ),
    ActionSpec("summon", "Leaving and sides", "Summon creatures…", _summon, ("Shift+N",), fighting),
)
