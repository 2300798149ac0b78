"""The Campaign menu."""

from flatfoot_ui.actions.action_spec import ActionSpec
from flatfoot_ui.campaigns.backup_panel import show_backups
from flatfoot_ui.campaigns.campaign_panels import show_new, show_recent
from flatfoot_ui.campaigns.switch_campaign import choose_and_open, go_on_in_copy, save_copy, show_folder

ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec("new-campaign", "Campaign", "New campaign…", show_new, ("Ctrl+Shift+N",)),
    ActionSpec("open-campaign", "Campaign", "Open…", choose_and_open, ("Ctrl+O",)),
    ActionSpec("recent", "Campaign", "Recent campaigns…", show_recent, ("Ctrl+Shift+O",)),
    ActionSpec(
        "save-copy",
        "Campaign",
        "Save a copy…",
        save_copy,
        ("Ctrl+Shift+S",),
        apart=True,
    ),
    ActionSpec("go-on", "Campaign", "Go on in a copy…", go_on_in_copy),
    ActionSpec("restore", "Campaign", "Restore a backup…", show_backups),
    ActionSpec("show-folder", "Campaign", "Show the folder", show_folder),
)
