"""The Campaign menu."""

from flatfoot_ui.act import Act, late

ACTS: tuple[Act, ...] = (
    Act("new-campaign", "Campaign", "New campaign…", late("files.panels:show_new"), ("Ctrl+Shift+N",)),
    Act("open-campaign", "Campaign", "Open…", late("files.switching:choose_and_open"), ("Ctrl+O",)),
    Act("recent", "Campaign", "Recent campaigns…", late("files.panels:show_recent"), ("Ctrl+Shift+O",)),
    Act("save-copy", "Campaign", "Save a copy…", late("files.switching:save_copy"), ("Ctrl+Shift+S",), apart=True),
    Act("go-on", "Campaign", "Go on in a copy…", late("files.switching:go_on_in_copy")),
    Act("restore", "Campaign", "Restore a backup…", late("files.backup_panel:show_backups")),
    Act("show-folder", "Campaign", "Show the folder", late("files.switching:show_folder")),
)
