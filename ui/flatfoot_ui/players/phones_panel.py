"""The panel that invites phones: the QR code, the links, and who is admitted."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLayout, QWidget

from flatfoot.commands.requests import (
    Admit,
    Decline,
    PhoneRequest,
    RemovePhone,
    RenewLinks,
    Share,
    StopSharing,
    TrustPhones,
)
from flatfoot.commands.verbs.phone_verbs import share_at
from flatfoot.rules.refusal import Refusal
from flatfoot.session.run_request import Reply
from flatfoot.web.addresses import ranked_addresses
from flatfoot_ui.players.phone_host import HEALTH, phone_host
from flatfoot_ui.players.qr_code import paint_qr_code
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import ErrorLabel, LineLabel, column, empty, field, holder, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown

_PRIVACY = "The traffic is not encrypted. Share only on a network that you trust."


class QrCodeView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.link = ""
        self.setAccessibleName("The QR code of the link to join")
        self.setFixedSize(theme.px(160), theme.px(160))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.link:
            with QPainter(self) as painter:
                paint_qr_code(painter, self.rect(), self.link)


class PhonesPanel(Panel):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window.session, "Phones")
        self._host = phone_host(window)
        self._sharing = self._host.sharing
        self.code, self.trouble, self._devices = QrCodeView(), ErrorLabel(), column(gap=4)
        self._list = holder(self._devices)
        self._listed: object = None
        self._places: dict[tuple[str, str], int] = {}  # by name and word, so that no row moves under the pointer
        self.switch = Button("", self._switch, look="primary")
        self.address = DropDown("The address to share on")
        typed = self.address.accept_typing("This computer's address")
        self.health = DropDown("Monsters' health", HEALTH.values())
        self.trust = QCheckBox("Play their attacks and healing at once")
        self.links = {"join": field("The link to join"), "watch": field("The link to watch")}
        invitation = column(
            label("Scan to join", "heading"),
            label("Players use this computer's Wi-Fi. The code is on the player screen too.", "dim", wrap=True),
            None,
            row(
                Button(
                    "New links",
                    partial(self._do, RenewLinks()),
                    name="Make new links, so that the old ones stop working",
                ),
                None,
            ),
        )
        top = row(self.code, gap=14)
        top.addLayout(invitation, 1)
        self._shared = holder(column(top, *map(self._link_row, self.links)))
        self._off = label("Nothing is shared, and nothing listens.", "dim", wrap=True)
        content = column(
            self.trouble,
            self._shared,
            self._off,
            label("Players", "caption"),
            self._list,
            self.trust,
            row(label("Monsters' health", "dim"), self.health),
            label("Network", "caption"),
            self.address,
            label(_PRIVACY, "dim", wrap=True),
            None,
            margins=(0, 0, 4, 0),
        )
        self.body.addWidget(scrolling(content), 1)
        self.body.addLayout(row(None, self.switch))
        self.setFocusPolicy(
            Qt.FocusPolicy.ClickFocus
        )  # no control has it at first, or a Space for the fight would work it
        self.trust.clicked.connect(lambda on: self._do(TrustPhones(on)))
        self.health.activated.connect(lambda n: self._host.show_health(list(HEALTH)[n]))
        self.address.activated.connect(self._move)
        typed.returnPressed.connect(self._move)
        self._host.changed.connect(self._follow)
        self.session.changed.connect(self._list_devices)
        self._served: str | None = None
        self._follow()

    def invite(self) -> None:
        self._do(Share())

    def _link_row(self, use: str) -> QLayout:
        line, title = self.links[use], label(use.capitalize(), "dim")
        line.setReadOnly(True)
        title.setFixedWidth(theme.px(44))
        copy = Button("Copy", lambda: QGuiApplication.clipboard().setText(line.text()), name=f"Copy the link to {use}")
        return row(title, line, copy)

    def _do(self, request: PhoneRequest) -> None:
        self.complain(self.session.guarded(partial(self._host.carry_out, request)))

    def _switch(self) -> None:
        if self._sharing.server:
            self._do(StopSharing())
        else:
            self._move()

    def _move(self) -> None:
        """Share on the address that is chosen or typed. A listed one has its adapter's name after it."""
        address = self.address.currentText().strip().partition(" ")[0]
        try:
            self._do(share_at(address) if address else Share())
        except Refusal as refusal:
            self.complain(str(refusal))

    def _follow(self) -> None:
        sharing, links = self._sharing, self._sharing.links
        self._shared.setVisible(bool(links))
        self._off.setVisible(not links)
        self.switch.setText("Stop" if links else "Invite phones")
        self.trouble.say(sharing.trouble or (" ".join(self._host.advice) if links else ""))
        self.trust.setChecked(sharing.seating.guests.trusted)
        self.health.setCurrentText(HEALTH[self._host.health])
        if self.code.link != links.get("join", ""):
            self.code.link = links.get("join", "")
            self.code.update()
            for use, line in self.links.items():
                line.setText(links.get(use, ""))
                line.setCursorPosition(0)
        self._list_addresses()
        self._list_devices()

    def _list_addresses(self) -> None:
        server = self._sharing.server
        served = f"{server.authority if server else ''} {self._sharing.trouble}"
        if served != self._served:
            self._served = served
            self.address.clear()
            self.address.addItems([f"{address.ip}  {address.adapter}" for address in ranked_addresses()])
            self.address.setCurrentIndex(-1)
            self.address.setEditText(server.authority if server else "")

    def _list_devices(self) -> None:
        sharing, fight = self._sharing, self.session.fight
        asking = [sent for sent in self.session.core.from_phones if sent.joins]
        seats = [
            (device, seat, device in sharing.lines, sharing.seating.is_admitted(device, fight))
            for device, seat in sharing.seating.guests.seats.items()
        ]
        if (asking, seats) == self._listed:
            return
        self._listed = asking, seats
        if self._list.isAncestorOf(QApplication.focusWidget() or self):
            self.setFocus()
        empty(self._devices)
        lines: list[tuple[str, str, str, tuple[Button, ...]]] = []
        for sent in asking:
            admit = Button("Admit", partial(self._do, Admit(id=sent.id)), look="primary", name=f"Admit {sent.who}")
            refuse = Button(
                "", partial(self._do, Decline(sent.id)), look="quiet", icon="x", name=f"Turn {sent.who} away"
            )
            lines.append((sent.who, sent.word, f"shows “{sent.word}”", (admit, refuse)))
        for device, seat, connected, admitted in seats:
            name, state = seat.name or "Guest", "connected" if connected else "away"
            remove = Button("Remove", partial(self._do, RemovePhone(id=device)), name=f"Remove {name}'s phone")
            lines.append((name, seat.word, f"{seat.word}, {state if admitted else 'no such character now'}", (remove,)))
        lines.sort(key=lambda line: self._places.setdefault(line[:2], len(self._places)))
        for name, _, state, buttons in lines:
            self._add_device(name, state, *buttons)
        if not asking and not seats:
            self._devices.addWidget(label("Nobody has joined yet.", "dim"))

    def _add_device(self, name: str, state: str, *buttons: Button) -> None:
        line = LineLabel()
        line.show_line((("strong", name), ("", f"  {state}")))
        self._devices.addLayout(row(line, *buttons))


def show_phones(window: WindowContext) -> PhonesPanel:
    panel = PhonesPanel(window)
    window.show_panel(panel)
    return panel


def carry_out(window: WindowContext, request: PhoneRequest) -> Reply | None:
    """Do what was typed or chosen. New links are shown in the panel, and never in the log."""
    reply = phone_host(window).carry_out(request)
    if isinstance(request, (Share, RenewLinks)) and not isinstance(window.panel, PhonesPanel):
        show_phones(window)
    return reply
