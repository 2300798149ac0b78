"""The Campaign menu."""

from flatfoot_ui.actions.action_spec import ActionSpec, late

ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec(
        "new-campaign", "Campaign", "New campaign…", late("campaigns.campaign_panels:show_new"), ("Ctrl+Shift+N",)
    ),
    ActionSpec("open-campaign", "Campaign", "Open…", late("campaigns.switch_campaign:choose_and_open"), ("Ctrl+O",)),
    ActionSpec(
        "recent", "Campaign", "Recent campaigns…", late("campaigns.campaign_panels:show_recent"), ("Ctrl+Shift+O",)
    ),
    ActionSpec(
        "save-copy",
        "Campaign",
        "Save a copy…",
        late("campaigns.switch_campaign:save_copy"),
        ("Ctrl+Shift+S",),
        apart=True,
    ),
    ActionSpec("go-on", "Campaign", "Go on in a copy…", late("campaigns.switch_campaign:go_on_in_copy")),
    ActionSpec("restore", "Campaign", "Restore a backup…", late("campaigns.backup_panel:show_backups")),
    ActionSpec("show-folder", "Campaign", "Show the folder", late("campaigns.switch_campaign:show_folder")),
)
