"""Bringing creatures in, taking them out, and changing them."""

from flatfoot_ui.actions.action_spec import ActionSpec, has_selection, late

ACTIONS = (
    ActionSpec("import", "Campaign", "Import…", late("creatures.import_window:show_import"), ("Ctrl+I",), apart=True),
    ActionSpec(
        "import-paste",
        "Campaign",
        "Import from the clipboard",
        late("creatures.import_window:import_clipboard"),
        ("Ctrl+Shift+V",),
    ),
    ActionSpec(
        "export",
        "Campaign",
        "Export creatures, party and encounters…",
        late("creatures.export_dialogs:export_campaign"),
    ),
    ActionSpec(
        "edit-block",
        "Stat block",
        "Edit its stat block…",
        late("creatures.creature_editor:edit_selected"),
        (),
        has_selection,
    ),
    ActionSpec(
        "keep-block",
        "Stat block",
        "Keep as my creature",
        late("creatures.creature_editor:keep_selected"),
        (),
        has_selection,
    ),
)
