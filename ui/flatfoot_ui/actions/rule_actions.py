from flatfoot_ui.actions.action_spec import ActionSpec, late

ACTIONS = (
    ActionSpec("choose-rules", "Rules", "Choose the rules…", late("rulebook.rule_chooser:show_rule_chooser")),
    ActionSpec("rules", "Rules", "Edit the rules…", late("rulebook.rule_editor:show_rule_editor"), ("Ctrl+R",)),
    ActionSpec("handout", "Rules", "Handout for the players…", late("rulebook.handout:save_handout")),
)
