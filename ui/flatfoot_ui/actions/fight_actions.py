"""The actions of a fight."""

from collections.abc import Callable

from flatfoot.commands.requests import Amend, AmendmentKind
from flatfoot.commands.sample_fight import Sample
from flatfoot.encounters.end_fight import EndFight
from flatfoot.fight.command import Command
from flatfoot.fight.effects.apply_effects import ClearEffect
from flatfoot.fight.initiative.rolling import RollInitiative, Surprise
from flatfoot.fight.remove_combatants import Remove
from flatfoot.fight.roster.add_combatants import CallWave, Duplicate
from flatfoot.fight.turns.next_turn import GiveTurn, NextTurn, StartFight
from flatfoot.fight.turns.previous_turn import PreviousTurn
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.actions import row_actions
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, Run, has_selection, in_fight, started


def doing(command: Command) -> Run:
    return lambda window: window.session.perform(command)


def to_selected(make: Callable[[tuple[int, ...]], Command]) -> Run:
    return lambda window: window.session.perform(make(window.selected()))


def _next(window: ActionContext) -> None:
    if window.panel and not started(window):
        window.close_panel()
    window.fight.grid.setFocus()
    window.session.perform(NextTurn() if started(window) else StartFight())


def _take_turn(window: ActionContext) -> None:
    window.session.perform(GiveTurn(window.selected()[0]))
    window.fight.pane.forget_click()


def _surprise(window: ActionContext, ids: tuple[int, ...]) -> None:
    """Takes it back if they all are."""
    everyone = window.session.fight.combatants
    if not ids:
        window.session.told.emit("There is nobody on that side yet.", True)
    else:
        window.session.perform(
            ClearEffect("surprised", ids) if all(everyone[who].surprised for who in ids) else Surprise(ids)
        )


def _side(window: ActionContext, friendly: bool) -> tuple[int, ...]:
    return tuple(c.id for c in window.session.fight.combatants.values() if c.friendly == friendly and c.standing)


def _roll_initiatives(window: ActionContext) -> None:
    missing = (who.id for who in window.session.fight.combatants.values() if who.initiative is None and not who.away)
    window.session.perform(RollInitiative(tuple(missing)), "program")


def _amend(how: AmendmentKind, text: str, key: str) -> ActionSpec:
    def run(window: ActionContext) -> None:
        if how == "target":
            window.show_view("Fight")
            window.fight.shortcuts.retarget.ask(window.fight.grid)
        else:
            window.session.perform(Amend(how, nth=window.fight.shortcuts.nth))

    return ActionSpec(
        f"amend-{how}",
        "Last attack",
        text,
        run,
        (key,),
        lambda w: f"amend-{how}" in w.fight.shortcuts.amends,
        rule=lambda rules: how != "full" or rules.wear,
    )


def _go_to_log(window: ActionContext) -> None:
    window.show_view("Fight")
    window.fight.log.setFocus()
    window.session.told.emit("Click the step's line in the log, or reach it with Up and press Enter.", False)


def _action(n: int) -> ActionSpec:
    def run(window: ActionContext) -> None:
        window.fight.pane.attacking.use_number(n - 1)

    return ActionSpec(
        f"action-{n}", "", f"The acting combatant's action {n}", run, (f"Ctrl+{n}",), lambda w: w.view is w.fight
    )


def _tick(key: str, text: str, shortcut: str) -> ActionSpec:
    def run(window: ActionContext) -> None:
        if window.fight.pane.attacking.option_chips.isVisible():
            window.fight.pane.attacking.option_chips.toggle(key)

    def rule(rules: RuleSet) -> bool:
        return {"adv": rules.game.advantage, "dis": rules.game.advantage, "touch": rules.touch}.get(key, True)

    return ActionSpec(f"tick-{key}", "", f"{text} for the next attack", run, (shortcut,), rule=rule)


def _amount(key: str, text: str, first: str, *keys: str) -> ActionSpec:
    return ActionSpec(
        key, "Combatant", text, lambda window: window.fight.amount.open(first, keypad=True), keys, in_fight
    )


def _new_character(window: ActionContext) -> None:

    from flatfoot_ui.forms.combatant_panels import NewCombatantPanel

    window.close_panel()  # first, since an open form leaves its draft for the new one as it closes
    window.show_panel(NewCombatantPanel(window.session))


def _edit(window: ActionContext) -> None:

    from flatfoot_ui.forms.combatant_panels import EditCombatantPanel

    window.show_panel(EditCombatantPanel(window.session, window.selected()[0]))


def _chart(window: ActionContext) -> None:
    if attack := window.fight.pane.attacking.first_attack():
        window.fight.show_chart(attack)
    else:
        window.session.told.emit("Pick a target for someone who has an attack.", True)


def _show_add(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.add_panel import show_add

    show_add(window)


def _show_effects(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.effects_panel import show_effects

    show_effects(window)


def _show_ending(window: ActionContext) -> None:
    from flatfoot_ui.fight.panels.end_effect_menu import show_end_effect_menu

    show_end_effect_menu(window.session, window.fight.grid)


def _show_armor(window: ActionContext) -> None:
    from flatfoot_ui.party.armor_panel import show_armor

    show_armor(window)


ACTIONS = (
    ActionSpec("next", "Fight", "Start, or next turn", _next, ("Space",), lambda w: w.session.fight.combatants),
    ActionSpec(
        "back",
        "Fight",
        "Previous turn",
        doing(PreviousTurn()),
        ("Shift+Space",),
        lambda w: w.session.fight.turn_history,
    ),
    ActionSpec("add", "Fight", "Add monsters…", _show_add, ("A", "Insert"), apart=True),
    ActionSpec("character", "Fight", "New character…", _new_character, ("N",)),
    ActionSpec(
        "wave",
        "Fight",
        "Call the next wave",
        lambda w: w.session.perform(CallWave(w.session.fight.waves[0])),
        shown=lambda w: w.session.fight.waves,
    ),
    ActionSpec(
        "sample", "Fight", "Open the sample fight", doing(Sample()), shown=lambda w: not w.session.fight.combatants
    ),
    ActionSpec(
        "initiatives",
        "Initiative and surprise",
        "Type initiatives",
        lambda w: w.fight.editing.type_initiatives(),
        ("I",),
    ),
    ActionSpec(
        "roll-initiatives", "Initiative and surprise", "Roll the missing initiatives", _roll_initiatives, ("Shift+I",)
    ),
    ActionSpec(
        "surprise-party", "Initiative and surprise", "The party is surprised", lambda w: _surprise(w, _side(w, True))
    ),
    ActionSpec(
        "surprise-enemies",
        "Initiative and surprise",
        "The enemies are surprised",
        lambda w: _surprise(w, _side(w, False)),
    ),
    ActionSpec("command", "Fight", "Type a command", lambda w: w.fight.bar.setFocus(), ("/",), apart=True),
    ActionSpec(
        "question",
        "Fight",
        "Answer what waits",
        lambda w: w.fight.prompt.take_focus(),
        ("Q",),
        lambda w: w.session.fight.questions or w.session.core.waiting or w.session.core.from_phones,
    ),
    ActionSpec("chart", "Fight", "Chart the damage of an attack", _chart, enabled=in_fight),
    *row_actions.SELECTING,
    *map(_action, range(1, 10)),
    _tick("adv", "Advantage", "Shift+A"),
    _tick("dis", "Disadvantage", "Shift+D"),
    _tick("touch", "Touch", "Shift+T"),
    _tick("crit", "A crit", "Shift+C"),
    _tick("table", "Real dice", "Shift+R"),
    _amend("hit", "Hit", "J"),
    _amend("halve", "Halve", "V"),
    _amend("miss", "Miss", "M"),
    _amend("crit", "Critical", "X"),
    _amend("full", "Full blow", "F"),
    _amend("target", "Other target", "O"),
    ActionSpec(
        "amend-earlier",
        "Last attack",
        "Pick an earlier attack of the same step",
        lambda w: w.fight.shortcuts.pick_earlier(),
        (",",),
        lambda w: len(w.fight.shortcuts.attacks) > 1,
        apart=True,
    ),
    ActionSpec("change-step", "Edit", "Change an earlier step", _go_to_log, ("Ctrl+L",)),
    _amount("damage", "Damage", "", "D"),
    _amount("heal", "Heal", "+", "H"),
    _amount("temp", "Temporary hit points", "t", "Shift+H"),
    ActionSpec(
        "condition",
        "Combatant",
        "Condition or effect…",
        _show_effects,
        ("C",),
        has_selection,
    ),
    ActionSpec("end-effect", "Recover", "End a condition or effect…", _show_ending, ("Backspace",), in_fight),
    ActionSpec("armor", "Combatant", "Armor and wear…", _show_armor, ("W",), has_selection),
    ActionSpec("edit", "Combatant", "Edit…", _edit, ("E",), has_selection),
    ActionSpec("surprise", "Combatant", "Surprised", lambda w: _surprise(w, w.selected()), ("U",), has_selection),
    ActionSpec("take-turn", "Combatant", "Make it its turn", _take_turn, ("T",), lambda w: in_fight(w) and started(w)),
    ActionSpec(
        "stat-block", "View", "The selected one's stat block", lambda w: w.fight.pane.read_selected(), ("B",), in_fight
    ),
    row_actions.COMPACT,
)
LAST_ACTIONS = (
    *row_actions.ARRANGING,
    ActionSpec("duplicate", "Its row", "Duplicate", to_selected(Duplicate), ("Ctrl+D",), in_fight),
    ActionSpec("remove", "Combatant", "Remove", to_selected(Remove), ("Delete",), has_selection),
    ActionSpec(
        "end",
        "Fight",
        "End the fight",
        doing(EndFight()),
        ("Ctrl+E",),
        lambda w: w.session.fight.combatants,
        apart=True,
    ),
)
