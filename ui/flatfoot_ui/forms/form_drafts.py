"""Forms that were left with someone in them who could not be added. They outlast the program."""

from hashlib import sha256

import msgspec
from PySide6.QtCore import QSettings

from flatfoot.rules.combatant import Side
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.paths import home
from flatfoot_ui.forms.form_inputs import FormDraft


class DraftSlot:
    """Holds one draft for a campaign and a side."""

    def __init__(self, campaign: Campaign, side: Side) -> None:
        self._file = QSettings(str(home() / "drafts.ini"), QSettings.Format.IniFormat)
        self._key = f"{sha256(ascii(str(campaign.store.path)).encode()).hexdigest()[:16]}/{side}"

    def read(self) -> FormDraft | None:
        try:
            return msgspec.json.decode(str(self._file.value(self._key, "")), type=FormDraft)
        except msgspec.DecodeError:
            return None

    def write(self, draft: FormDraft | None) -> None:
        if draft:
            self._file.setValue(self._key, msgspec.json.encode(draft).decode())
        else:
            self._file.remove(self._key)
        self._file.sync()
