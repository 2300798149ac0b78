"""The actions of the Rules menu that open a window or write a file."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, has_selection


def _show_rule_editor(window: ActionContext) -> None:
    from flatfoot_ui.rulebook.rule_editor import show_rule_editor

    show_rule_editor(window)


def _show_own_rules(window: ActionContext) -> None:
    from flatfoot_ui.rulebook.rule_editor import show_rule_editor

    show_rule_editor(window, own_rules=True)


def _write_combatant_rule(window: ActionContext) -> None:
    from flatfoot_ui.rulebook.own.rule_window import write_combatant_rule

    write_combatant_rule(window, window.selected()[0])


def _show_handout(window: ActionContext) -> None:
    from flatfoot_ui.rulebook.handout_preview import show_handout

    show_handout(window)


def _show_rule_chooser(window: ActionContext) -> None:
    from flatfoot_ui.rulebook.rule_chooser import show_rule_chooser

    show_rule_chooser(window)


ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec("choose-rules", "Rules", "Choose the rules…", _show_rule_chooser),
    ActionSpec("rules", "Rules", "Edit the rules…", _show_rule_editor, ("Ctrl+R",)),
    ActionSpec("own-rules", "Rules", "Write your own rules…", _show_own_rules),
    ActionSpec("combatant-rule", "Stat block", "Give it a rule…", _write_combatant_rule, (), has_selection),
    ActionSpec("handout", "Rules", "Handout for the players…", _show_handout),
)
