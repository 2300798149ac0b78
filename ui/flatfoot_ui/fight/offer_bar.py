"""The buttons beside the last attack for what may follow it: a reaction, or a form or summons still to be chosen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from flatfoot.fight.effects.forms import awaiting_forms
from flatfoot.fight.summons import awaiting_summons
from flatfoot.session.react_to_attack import reaction_offers
from flatfoot.session.save_offers import AuraOffer, aura_offers, revision_with_aura
from flatfoot.session.smite_offers import smite_offers
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import row, tip
from flatfoot_ui.widgets.buttons import Button

MOST_OFFERS = 3
_LONGEST = 44  # characters
_END = 14  # that stay of a longer offer, since it ends in its result


class OfferBar(QWidget):
    """It takes no room while it has nothing to offer. The `offer` action takes the first."""

    def __init__(self, session: QtSession, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self.offers: list[tuple[str, Callable[[], object]]] = []
        self._buttons: list[Button] = []
        self._row = row(gap=4)
        self.setLayout(self._row)
        self.hide()

    def take(self, n: int) -> None:
        if n < len(self.offers):
            self.offers[n][1]()

    def follow(self) -> None:
        fight, earlier = self._session.fight, [text for text, _ in self.offers]
        offers: list[tuple[str, Callable[[], object]]] = [
            (offer.text, partial(self._session.perform, offer.command))
            for offer in reaction_offers(self._session.campaign)
        ]
        campaign = self._session.campaign
        offers += [(aura.text, partial(self._take_aura, aura)) for aura in aura_offers(campaign)]
        offers += [(smite.text, partial(self._session.perform, smite.command)) for smite in smite_offers(campaign)]
        if bearers := awaiting_forms(fight):
            whose = f"{bearers[0].name}'s" if len(bearers) == 1 else "their"
            offers.append((f"Choose {whose} form…", self._actions["form"].trigger))
        if owner := awaiting_summons(fight):
            offers.append((f"Choose what {owner.name} summons…", self._actions["summon"].trigger))
        self.offers = offers[:MOST_OFFERS]
        if [text for text, _ in self.offers] != earlier:
            self._show()

    def _take_aura(self, offer: AuraOffer) -> None:
        session = self._session
        if refusal := session.guarded(lambda: session.perform(revision_with_aura(offer, session.campaign))):
            session.told.emit(refusal, True)

    def _show(self) -> None:
        key = self._actions["offer"].shortcut().toString()
        for n in range(len(self._buttons), len(self.offers)):
            self._buttons.append(Button("", partial(self.take, n), look="primary", key="" if n else key))
            self._row.addWidget(self._buttons[n])
        for n, button in enumerate(self._buttons):
            text = self.offers[n][0] if n < len(self.offers) else ""
            button.setText(text if len(text) <= _LONGEST else f"{text[: _LONGEST - _END - 1]}…{text[-_END:]}")
            button.setAccessibleName(text)
            button.setToolTip(tip(text))
            button.updateGeometry()
            button.setVisible(bool(text))
        self.setVisible(bool(self.offers))
