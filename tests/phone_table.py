"""A session that shares on 127.0.0.1 from a thread of its own, and plain sockets that stand in for phones."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

from websockets.sync.client import connect

from flatfoot.commands.parser import parse
from flatfoot.session.session import Message, Session
from flatfoot.views.styled_text import plain
from flatfoot.web.sharing import Sharing
from playing import Table

PATIENCE = 30  # seconds, which only a failing test waits


class SharedTable:
    """The GM's side. The session lives in one thread, as it does in the window."""

    def __init__(self, script="", path=None, address="127.0.0.1:0"):
        self._thread, self._jobs, self.told, self._phones = ThreadPoolExecutor(1), [], [], []
        self.do(self._open, script, path)
        if address:
            self.gm(f"share {address}")

    def _open(self, script, path):
        self.table = Table(script, path)
        self.session = Session(self.table.campaign)
        self.sharing = Sharing(self.session, self._post)
        self.session.phones = self.sharing.carry_out
        self.session.listen(lambda notice: isinstance(notice, Message) and self.told.append(notice.text))

    def _post(self, job):
        with suppress(RuntimeError):  # it has closed
            self._jobs.append(self._thread.submit(job))

    def do(self, job, *arguments):
        return self._thread.submit(job, *arguments).result(PATIENCE)

    def gm(self, script):
        """Types lines into the command bar, and returns the last reply."""
        session = self.session
        for line in script.split(";"):
            reply = self.do(lambda line=line: session.submit(parse(line.strip(), session.fight, session.library)))
        self.do(int)  # after the snapshots that it caused
        return reply

    def __getitem__(self, name):
        return self.table[name]

    @property
    def links(self):
        return self.sharing.links

    @property
    def log(self):
        return "\n".join(map(plain, self.do(self.table.campaign.recent, 100)))

    @property
    def asked(self):
        """What the phones have sent for the GM to decide."""
        return [f"{sent.who}: {sent.text}" for sent in self.do(lambda: self.session.from_phones)]

    def phone(self, name=None, *, link="join", token=None):
        """Connects a device. With a name, it joins as that character and is admitted."""
        phone = SocketPhone(self.links[link], token)
        self._phones.append(phone)
        if name:
            phone.join(name)
            self.gm("admit")
            phone.until(lambda view: view["type"] == "Playing")
        return phone

    def close(self):
        if self._thread:
            self.do(self.sharing.stop)
            for phone in self._phones:
                phone.socket.close()
            self.do(self.session.campaign.close)
            self.table.closing.detach()
            self._thread.shutdown()
            self._thread = None
            for job in self._jobs:
                job.result()


def open_socket(link, origin=None):
    origin = origin or "/".join(link.split("/")[:3])
    opening = connect(link.replace("http", "ws", 1) + "socket", origin=origin, proxy=None, open_timeout=PATIENCE)
    return opening.__enter__()


class SocketPhone:
    _ids = count()

    def __init__(self, link, token=None):
        self.token, self.received, self.view = token or secrets.token_hex(16), [], None
        self.socket = open_socket(link)
        self.socket.send(json.dumps({"type": "Hello", "token": self.token}))

    def read(self):
        self.received.append(self.socket.recv(PATIENCE))
        message = json.loads(self.received[-1])
        if message["type"] not in ("Receipt", "Pong"):
            self.view = message
        return message

    def until(self, holds=bool):
        """Returns the first snapshot, from the present one on, of which this holds."""
        while not (self.view and holds(self.view)):
            self.read()
        return self.view

    def now(self):
        """Returns the snapshot once all that was under way has come."""
        self.until()
        self.socket.send('{"type":"Ping"}')
        while self.read()["type"] != "Pong":
            pass
        return self.view

    def send(self, kind, **fields):
        """Returns the refusal, or ""."""
        self.socket.send(json.dumps({"type": kind, "id": str(next(self._ids)), **fields}))
        while (message := self.read())["type"] != "Receipt":
            pass
        return message["refusal"]

    def join(self, name):
        return self.send("Join", character=named(self.until()["characters"], name))

    def give(self, number=None, **fields):
        return self.send("GiveRoll", roll=self.now()["rolls"][0]["id"], number=number, **fields)

    def attack(self, target, total=None, damage=None, **fields):
        turn = self.now()["turn"]
        fields = {"turn": turn["id"], "weapon": turn["weapons"][0]["id"] if turn["weapons"] else "", **fields}
        return self.send("SendAttack", target=named(turn["targets"], target), total=total, damage=damage, **fields)

    def end_turn(self):
        return self.send("EndTurn", turn=self.now()["turn"]["id"])


def named(things, name):
    return next(thing["id"] for thing in things if thing["name"] == name)
