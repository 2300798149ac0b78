"""Bringing creatures in, taking them out, and changing them."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, has_selection


def _show_import(window: ActionContext) -> None:
    from flatfoot_ui.creatures.import_window import show_import

    show_import(window)


def _import_clipboard(window: ActionContext) -> None:
    from flatfoot_ui.creatures.import_window import import_clipboard

    import_clipboard(window)


def _export_campaign(window: ActionContext) -> None:
    from flatfoot_ui.creatures.export_dialogs import export_campaign

    export_campaign(window)


def _edit_selected(window: ActionContext) -> None:
    from flatfoot_ui.creatures.creature_editor import edit_selected

    edit_selected(window)


def _keep_selected(window: ActionContext) -> None:
    from flatfoot_ui.creatures.creature_editor import keep_selected

    keep_selected(window)


ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec("import", "Campaign", "Import…", _show_import, ("Ctrl+I",), apart=True),
    ActionSpec(
        "import-paste",
        "Campaign",
        "Import from the clipboard",
        _import_clipboard,
        ("Ctrl+Shift+V",),
    ),
    ActionSpec(
        "export",
        "Campaign",
        "Export creatures, party and encounters…",
        _export_campaign,
    ),
    ActionSpec(
        "edit-block",
        "Stat block",
        "Edit its stat block…",
        _edit_selected,
        (),
        has_selection,
    ),
    ActionSpec(
        "keep-block",
        "Stat block",
        "Keep as my creature",
        _keep_selected,
        (),
        has_selection,
    ),
)
