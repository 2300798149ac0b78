"""The Campaign menu. What it does is loaded on first use, since it brings the backups' machinery with it."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec


def _show_new(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.campaign_panels import show_new

    show_new(window)


def _choose_and_open(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.switch_campaign import choose_and_open

    choose_and_open(window)


def _show_recent(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.campaign_panels import show_recent

    show_recent(window)


def _save_copy(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.switch_campaign import save_copy

    save_copy(window)


def _go_on_in_copy(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.switch_campaign import go_on_in_copy

    go_on_in_copy(window)


def _show_backups(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.backup_panel import show_backups

    show_backups(window)


def _show_folder(window: ActionContext) -> None:
    from flatfoot_ui.campaigns.switch_campaign import show_folder

    show_folder(window)


ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec("new-campaign", "Campaign", "New campaign…", _show_new, ("Ctrl+Shift+N",)),
    ActionSpec("open-campaign", "Campaign", "Open…", _choose_and_open, ("Ctrl+O",)),
    ActionSpec("recent", "Campaign", "Recent campaigns…", _show_recent, ("Ctrl+Shift+O",)),
    ActionSpec("save-copy", "Campaign", "Save a copy…", _save_copy, ("Ctrl+Shift+S",), apart=True),
    ActionSpec("go-on", "Campaign", "Go on in a copy…", _go_on_in_copy),
    ActionSpec("restore", "Campaign", "Restore a backup…", _show_backups),
    ActionSpec("show-folder", "Campaign", "Show the folder", _show_folder),
)
