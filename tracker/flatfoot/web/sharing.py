"""The phones' front end of a session. It runs on the session's thread, and sees only the players' views."""

import time
from collections import OrderedDict
from collections.abc import Callable

import msgspec

from flatfoot.commands.requests import (
    Accept,
    Admit,
    Decline,
    PhoneRequest,
    RemovePhone,
    RenewLinks,
    Share,
    StopSharing,
    TrustPhones,
)
from flatfoot.fight.command import Command
from flatfoot.phrases import counted
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.session.run_request import Reply
from flatfoot.session.session import FromPhone, Message, Notice, Session
from flatfoot.storage.campaign import Update
from flatfoot.views.player_view import Health
from flatfoot.web import messages, server
from flatfoot.web.addresses import USUAL_PORT, ip_of, listen_on, ranked_addresses
from flatfoot.web.guest_list import Seat, guest_list_path
from flatfoot.web.handles import handle
from flatfoot.web.messages import PhoneRefusal, Receipt
from flatfoot.web.owed_rolls import rolls_owed
from flatfoot.web.page_files import File, picture_file, picture_path
from flatfoot.web.proposals import Proposal, Proposals
from flatfoot.web.recent_news import RecentNews
from flatfoot.web.seating import MAX_DEVICES, Seating
from flatfoot.web.server import Line, Post, Server
from flatfoot.web.snapshots import Look, Snapshots

RECEIPTS_KEPT = 2048
SILENCE = 60.0  # seconds after which the GM hears that nobody has come
NOBODY_CAME = (
    "No phone has arrived yet. Put the phones on this computer's Wi-Fi, with mobile data off; a guest network may keep "
    "them apart. Let Flatfoot through the firewall, or choose another address."
)
NETWORK_LOST = (
    "This computer no longer has the address {}. Check its Wi-Fi, or choose another address. Nothing is lost."
)
_NOT_NOW = "The table could not take that. Tell the GM what you rolled."


class Sharing:
    def __init__(self, session: Session, post: Post, after_frame: Post | None = None) -> None:
        """`post` hands a job to the session's thread. `after_frame` does too, once the GM's screen has painted."""
        self._session, self._post, self._after_frame = session, post, after_frame or post
        self.server: Server | None = None
        self.lines: dict[str, Line] = {}  # by device
        self.health: Health = "words"
        self.trouble = ""  # with the network
        self.on_change: list[Callable[[], None]] = []  # called when the server or the devices change
        self._receipts: OrderedDict[tuple[str, str], Receipt] = OrderedDict()
        self._lonely_since: float | None = None
        self._look = Look()
        self._backdrop: dict[str, File] = {}
        self._is_due = False
        self._take_up_campaign()
        session.listen(self._follow)

    @property
    def links(self) -> dict[str, str]:
        if not self.server:
            return {}
        guests, start = self.seating.guests, f"http://{self.server.authority}"
        return {"join": f"{start}/{guests.join_key}/", "watch": f"{start}/{guests.watch_key}/"}

    # The GM's side

    def carry_out(self, request: PhoneRequest) -> Reply | None:
        try:
            match request:
                case Share():
                    return Reply(self._start(request), figures={"share": self.links})
                case StopSharing():
                    if not self.server:
                        raise Refusal("Nothing is being shared.")
                    self.stop()
                    return Reply(["Stopped sharing with phones."])
                case RenewLinks():
                    return self._renew()
                case TrustPhones(on):
                    self.seating.guests.trusted = on
                    self.seating.save()
                    return Reply([f"The phones' attacks and healing {'are played at once' if on else 'wait for you'}."])
                case RemovePhone():
                    return self._remove(request)
                case Admit():
                    return self._admit(request)
                case Accept():
                    return self.proposals.accept(self._proposal(request.id))
                case Decline():
                    return self._decline(request)
        finally:
            self._changed()

    def stop(self) -> None:
        """Stop listening. What players have sent still waits for the GM."""
        running, self.server = self.server, None
        if running:
            running.stop()
            self.lines.clear()
            self.seating.asking.clear()
            self.trouble = ""
            self._changed()

    def show_health(self, health: Health) -> None:
        self.health = health
        self._publish_soon()

    def show_look(self, backdrop: bytes, *, moves: bool) -> None:
        """Give the watching pages the player screen's picture, or none, and its choice of movement."""
        self._look = Look(moves, picture_path(backdrop) if backdrop else "")
        self._backdrop = {self._look.backdrop: picture_file(backdrop)} if backdrop else {}
        self._publish_soon()

    def _start(self, request: Share) -> list[str]:
        guests, said = self.seating.guests, []
        if not self.server or not self._serves(request):
            name = request.host.lower() or self._usual_host()
            ip, port = ip_of(name), (guests.port or USUAL_PORT) if request.port is None else request.port
            if self.server and (self.server.ip, self.server.port) == (ip, port):
                self.stop()
            listener = listen_on(ip, port, or_next=request.port is None)
            self.stop()
            self.server = Server(listener, name, (guests.join_key, guests.watch_key), self, self._post)
            self._lonely_since = time.monotonic()
            if port and port != self.server.port:
                said.append(
                    f"Port {port} is taken by another program, so each phone has to scan and be admitted again."
                )
            guests.host, guests.port = request.host.lower() or guests.host, self.server.port
            try:
                self.seating.save()
            except Refusal as refusal:
                said.append(str(refusal))
        if self.server.ip.startswith("127."):
            said.append("Only this computer can reach that address. For phones, join a Wi-Fi network and share again.")
        return [f"Sharing with phones at {self.server.authority}.", *said]

    def _serves(self, request: Share) -> bool:
        """Return whether the running server is what is asked for."""
        assert self.server
        if not request.host:
            return not self._has_lost_address() and self.server.name == self._usual_host()
        return request.host.lower() == self.server.name and request.port in (None, 0, self.server.port)

    def _usual_host(self) -> str:
        """Return the address that the GM chose last, if the computer still has it, or else the likeliest."""
        chosen, ips = self.seating.guests.host, [address.ip for address in ranked_addresses()]
        if chosen in ips or chosen[:1].isalpha():
            return chosen
        if not ips:
            raise Refusal(
                "This computer is on no network. Join the table's Wi-Fi, or a phone's hotspot, and try again."
            )
        return ips[0]

    def _renew(self) -> Reply:
        self.seating.renew_keys()
        if self.server:
            self.server.keys = self.seating.guests.join_key, self.seating.guests.watch_key
        for line in list(self.lines.values()):
            self._hang_up(line, server.RENEWED)
        self.seating.save()
        said = ["The old links no longer work. An admitted phone only has to scan the new code."]
        return Reply(said, figures={"share": self.links} if self.server else {})

    def _remove(self, request: RemovePhone) -> Reply:
        seats = self.seating.guests.seats
        devices = [device for device, seat in seats.items() if device == request.id or seat.who == request.who]
        if not devices:
            raise Refusal("No such phone is admitted.")
        for device in devices:
            self.seating.remove(device)
        self.seating.save()
        return Reply([f"Removed {counted(len(devices), 'device')}."])

    def _admit(self, request: Admit) -> Reply:
        for device, seat in self.seating.asking.items():
            if request.id in ("", _request_id(device, seat)) and request.who in (None, seat.who):
                self.seating.admit(device)
                self.seating.save()
                return Reply([f"Admitted {_phone_of(seat)}, which shows {quoted(seat.word)}."])
        raise Refusal("No such phone asks to join." if self.seating.asking else "No phone asks to join.")

    def _decline(self, request: Decline) -> Reply:
        if request.id or not self.proposals.waiting:
            for device, seat in self.seating.asking.items():
                if request.id in ("", _request_id(device, seat)):
                    self.seating.turn_away(device)
                    return Reply([f"Turned away {_phone_of(seat)}."])
        proposal = self._proposal(request.id)
        self.proposals.decline(proposal)
        return Reply([f"Declined: {proposal.sender} {proposal.for_gm}."])

    def _proposal(self, id_: str) -> Proposal:
        for proposal in self.proposals.waiting:
            if id_ in ("", proposal.id):
                return proposal
        raise Refusal("Nothing that a player sent is waiting.")

    # The server's side

    def arrived(self, line: Line) -> None:
        if not self.server or line.key not in self.server.keys:
            line.close(server.RENEWED)
            return
        if line.key == self.seating.guests.watch_key:
            line.device = f"watcher {id(line)}"  # so that one browser can have both links open
        if old := self.lines.get(line.device):
            self._hang_up(old, server.REPLACED)
        if len(self.lines) >= MAX_DEVICES:
            idle = next((other for other in self.lines.values() if not self._is_admitted(other)), None)
            if not idle or not self._is_admitted(line):  # a player who comes back takes the place of a stranger
                line.close(server.FULL)
                return
            self._hang_up(idle, server.FULL)
        self.lines[line.device] = line
        self._lonely_since, self.trouble = None, ""
        self._changed()

    def left(self, line: Line) -> None:
        if self.lines.get(line.device) is line:
            del self.lines[line.device]
            self._changed()

    def received(self, line: Line, message: messages.Numbered) -> None:
        if self.lines.get(line.device) is not line:
            return
        key = line.device, message.id
        if key not in self._receipts:
            self._receipts[key] = Receipt(message.id, _NOT_NOW)  # if it fails halfway, it is not tried again
            self._receipts[key] = Receipt(message.id, self._refusal_of(line, message))
            if len(self._receipts) > RECEIPTS_KEPT:
                self._receipts.popitem(last=False)
        receipt = msgspec.json.encode(self._receipts[key])
        self._changed()
        self._after_frame(lambda: line.send(receipt))  # after the snapshot that shows what came of it

    def tick(self) -> None:
        if not self.server:
            return
        if self._news.end_old_event():
            self._publish_soon()
        trouble = ""
        if self._has_lost_address():
            trouble = NETWORK_LOST.format(self.server.ip)
        elif self._lonely_since is not None and time.monotonic() - self._lonely_since >= SILENCE:
            trouble = NOBODY_CAME
        if trouble != self.trouble:
            self.trouble = trouble
            if trouble:
                self._session.tell(Message(trouble))
            self._changed()

    def _has_lost_address(self) -> bool:
        ip = self.server.ip if self.server else ""
        return not ip.startswith("127.") and all(address.ip != ip for address in ranked_addresses())

    def _is_admitted(self, line: Line) -> bool:
        return line.key == self.seating.guests.join_key and self.seating.is_admitted(line.device, self._session.fight)

    def _hang_up(self, line: Line, why: int) -> None:
        del self.lines[line.device]
        line.close(why)

    def _refusal_of(self, line: Line, message: messages.Numbered) -> str:
        """Do what a message asks. Return why not, in words that a player may read."""
        who = self.seating.character_of(line.device, self._session.fight)
        try:
            if line.key != self.seating.guests.join_key:
                raise PhoneRefusal("This link only watches.")
            if isinstance(message, messages.Join):
                self._ask_to_join(line.device, message)
            elif isinstance(message, messages.ChooseAgain):
                self.seating.start_over(line.device)
            elif who:
                self._act(who, message)
            else:
                raise PhoneRefusal("The GM has not admitted this phone to play.")
        except PhoneRefusal as refusal:
            return str(refusal)
        except Refusal as refusal:
            self._session.tell(
                Message(f"What {who.name if who else 'a phone'} sent was refused. {refusal}", lasting=True)
            )
            return _NOT_NOW
        return ""

    def _ask_to_join(self, device: str, message: messages.Join) -> None:
        who = self._snapshots().characters.get(message.character)
        if message.character and not who:
            raise PhoneRefusal("That character is no longer there. Choose again.")
        self.seating.ask(device, who)

    def _act(self, who: Combatant, message: messages.Numbered) -> None:
        if isinstance(message, messages.OnTurn):
            self.proposals.take(message, who, self._snapshots(), trusted=self.seating.guests.trusted)
        elif isinstance(message, messages.GiveRoll):
            owed = next((one for one in rolls_owed(self._session, who, who.name) if one.card.id == message.roll), None)
            if not owed:
                raise PhoneRefusal("That roll is no longer needed.")
            revising = any(not isinstance(waiting.request, Command) for waiting in self._session.waiting)
            if revising and not owed.is_for_a_revision:  # any other step would end it
                raise PhoneRefusal("The GM is correcting an earlier step. Send it again in a moment.")
            owed.answer(message, self._session)

    # Following the session

    def _take_up_campaign(self) -> None:
        store = self._session.campaign.store
        self._identity, self._fight = store.head.identity, self._session.fight
        self.seating = Seating(guest_list_path(self._identity) if store.path else None)
        self.proposals = Proposals(self._session)
        self._news = RecentNews()

    def _follow(self, notice: Notice) -> None:
        if isinstance(notice, Update):
            self._follow_step(notice)
        self._publish_soon()

    def _follow_step(self, update: Update) -> None:
        session = self._session
        if session.campaign.store.head.identity != self._identity:
            was_sharing = bool(self.server)
            self.stop()
            self._take_up_campaign()
            self._changed()
            if was_sharing:
                session.tell(
                    Message("Sharing with phones has stopped, because this is another campaign.", lasting=True)
                )
            return
        before, self._fight = self._fight, session.fight
        if self.server:
            self._news.follow(update, before, session.campaign)
        else:
            self._news = RecentNews()
        self.seating.follow_renaming(before, self._fight)
        for lapsed in self.proposals.follow(update):
            session.tell(
                Message(f"Not played, since the fight has changed: {lapsed.sender} {lapsed.for_gm}.", lasting=True)
            )
        self._list_for_gm()

    def _list_for_gm(self) -> None:
        sent = [FromPhone(one.id, one.sender, one.for_gm) for one in self.proposals.waiting]
        for device, seat in self.seating.asking.items():
            wish = "join" if seat.who else "watch"
            text = f"a phone asks to {wish}, and shows {quoted(seat.word)}"
            sent.append(FromPhone(_request_id(device, seat), seat.name or "Guest", text, seat.word))
        self._session.list_from_phones(sent)

    def _changed(self) -> None:
        self._session.is_shared = bool(self.server)
        self._list_for_gm()
        self._publish_soon()
        for listener in self.on_change:
            listener()

    def _snapshots(self) -> Snapshots:
        return Snapshots(self._session, self.health, self._news.lost, self._news.hit)

    def _publish_soon(self) -> None:
        if self.server and not self._is_due:
            self._is_due = True
            self._after_frame(self._publish)

    def _publish(self) -> None:
        self._is_due = False
        if not self.server:
            return
        now = self._snapshots()
        snapshots = [(line, self._snapshot_for(line, now)) for line in self.lines.values()]
        self.server.pictures = now.pictures | self._backdrop
        for line, snapshot in snapshots:
            line.show(snapshot)

    def _snapshot_for(self, line: Line, now: Snapshots) -> bytes:
        seating, fight = self.seating, self._session.fight
        if line.key == seating.guests.watch_key:
            return now.watching(self._look)
        if seat := seating.asking.get(line.device):
            return now.asking(seat.who, seat.word)
        if who := seating.character_of(line.device, fight):
            return now.playing(who, self.proposals.lines_for(who.id))
        if seating.is_admitted(line.device, fight):
            return now.watching(self._look, can_join=True)
        taken = {who.id for device in seating.guests.seats if (who := seating.character_of(device, fight))}
        return now.choosing(taken, seating.notes.get(line.device, ""))


def _request_id(device: str, seat: Seat) -> str:
    """It changes if the device asks for someone else, so the GM never admits what they have not read."""
    return handle(device, seat)


def _phone_of(seat: Seat) -> str:
    return f"{seat.name}'s phone" if seat.who else "a watcher's phone"
