from flatfoot_ui.act import Act, late

ACTS = (
    Act("choose-rules", "Rules", "Choose the rules…", late("rulebook.chooser:show_chooser")),
    Act("rules", "Rules", "Edit the rules…", late("rulebook.editor:show_editor"), ("Ctrl+R",)),
    Act("handout", "Rules", "Handout for the players…", late("rulebook.handout:save_handout")),
)
