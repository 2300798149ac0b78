"""The server's guards and limits."""

import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from flatfoot.rules.refusal import Refusal
from flatfoot.web import server
from flatfoot.web.page_files import page_files
from flatfoot.web.server import MAX_RATE
from phone_table import PATIENCE, open_socket

PARTY = "new Ann pc hp=30; new Bob pc hp=30"


def get(link, path=None, **headers):
    parts = urlsplit(link)
    connection = HTTPConnection("127.0.0.1", parts.port, timeout=PATIENCE)
    connection.request("GET", parts.path if path is None else path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def closed_with(connection):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            connection.recv(PATIENCE)
    return closed.value.rcvd.code


def connected(table):
    return socket.create_connection(("127.0.0.1", table.sharing.server.port), PATIENCE)


def test_without_the_key_a_device_gets_nothing(share):
    link = share(PARTY).links["join"]
    key = link.split("/")[3]
    for path in ("/", "/page.js", "/socket", f"/{key[:-1]}/", f"/{key}x/", f"/{key.upper()}/", "/%C3%A9/"):
        assert get(link, path)[:2] == (404, b"")
    with pytest.raises(InvalidStatus, match="404"):
        open_socket(link.replace(key, key[::-1]))


def test_the_key_opens_only_the_pages_own_files(share):
    link = share(PARTY).links["join"]
    status, body, headers = get(link)
    assert (status, b"<title>Flatfoot" in body) == (200, True)
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"
    assert get(link.rstrip("/"))[2]["Location"] == urlsplit(link).path
    for name in ("../__init__.py", "..%2f__init__.py", "rules/tokens.toml", "picture-00"):
        assert get(link + name)[:2] == (404, b"")


def test_the_page_is_small_and_names_no_other_site():
    page = b"".join(file.body for file in page_files().values())
    assert len(page) < 100_000
    assert b"http" not in page.replace(b"http://www.w3.org/2000/svg", b"")


def test_another_sites_page_is_refused(share):
    link = share(PARTY).links["join"]
    assert get(link, Host="elsewhere.test")[:2] == (404, b"")
    for origin in ("http://elsewhere.test", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(link, origin)


def test_nothing_listens_before_sharing_or_after_it(share):
    table = share(PARTY, address=None)
    assert table.links == {}
    table.gm("share")
    port, ann = table.sharing.server.port, table.phone("Ann")
    table.gm("share off")
    closed_with(ann.socket)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    with pytest.raises(Refusal, match="Nothing is being shared"):
        table.gm("share off")


def test_a_message_of_4_kb_passes_and_a_longer_one_does_not(share):
    table = share(PARTY)
    ann, bob = table.phone("Ann"), table.phone("Bob")
    ann.now()
    ann.socket.send('{"type":"Ping"}'.ljust(4096))
    assert ann.read() == {"type": "Pong"}
    ann.socket.send('{"type":"Ping"}'.ljust(4097))
    assert closed_with(ann.socket) == 1009
    table.gm("damage Bob 4")
    assert bob.now()["row"]["health"] == "26 / 30"


def test_the_21st_message_in_a_second_is_refused(share, monkeypatch):
    monkeypatch.setattr(server, "MAX_RATE", MAX_RATE)
    monkeypatch.setattr(server, "time", type("Stopped", (), {"monotonic": staticmethod(lambda: 0)}))
    table = share(PARTY)
    phone = table.phone(link="watch")
    for _ in range(20):
        phone.now()
    phone.socket.send('{"type":"Ping"}')
    assert closed_with(phone.socket) == server.TOO_FAST
    assert table.phone(link="watch").now()["type"] == "Watching"


@pytest.mark.parametrize(
    "message",
    [
        "damage Bob 30",
        "{}",
        "[" * 4000,
        b"\xff\xfe",
        '{"type":"Undo","id":"1"}',
        '{"type":"GiveRoll","id":"1","roll":"x","number":1e99}',
        '{"type":"GiveRoll","id":"1","roll":"x","number":1000}',
        '{"type":"SendHealing","id":"1","turn":"x","target":"x","amount":-5}',
        '{"type":"EndTurn","id":"1","turn":"x","who":2}',
    ],
    ids=lambda message: repr(message[:50]),
)
def test_anything_but_a_typed_record_ends_the_connection(share, message):
    table = share(PARTY)
    ann, before = table.phone("Ann"), table.table.fight
    ann.socket.send(message)
    assert closed_with(ann.socket) == server.BAD_MESSAGE
    assert table.table.fight is before


def test_the_33rd_device_is_refused_but_a_player_takes_a_watchers_place(share):
    table = share(PARTY)
    ann = table.phone("Ann")
    ann.socket.close()
    while table.do(lambda: table.sharing.lines):
        pass
    watchers = []
    for _ in range(32):
        watchers.append(table.phone(link="watch"))
        watchers[-1].until()
    assert closed_with(table.phone().socket) == server.FULL
    assert table.phone(token=ann.token).now()["row"]["name"] == "Ann"
    assert closed_with(watchers[0].socket) == server.FULL


def test_a_silent_connection_times_out(share, monkeypatch):
    monkeypatch.setattr(server, "HELLO_TIME", 0.05)
    with connected(share(PARTY)) as silent:
        assert silent.recv(100) == b""


def test_connections_with_no_key_take_no_players_place(share, monkeypatch):
    monkeypatch.setattr(server, "MAX_STRANGERS", 40)
    monkeypatch.setattr(server, "HELLO_TIME", 600)
    table = share(PARTY)
    ann = table.phone("Ann")
    strangers = [connected(table) for _ in range(41)]
    assert strangers[0].recv(100) == b""
    assert (table.phone("Bob").now()["type"], ann.now()["type"]) == ("Playing", "Playing")
    for stranger in strangers:
        stranger.close()


def test_new_links_end_the_old_ones(share):
    table = share(PARTY)
    old, ann, watcher = table.links, table.phone("Ann"), table.phone(link="watch")
    watcher.until()
    table.gm("share renew")
    assert [closed_with(phone.socket) for phone in (ann, watcher)] == [server.RENEWED] * 2
    assert [get(link)[0] for link in old.values()] == [404, 404]
    assert table.phone(token=ann.token).now()["row"]["name"] == "Ann"


def test_a_watcher_never_gets_the_join_key_and_cannot_act(share):
    table = share(PARTY)
    ann = table.phone("Ann")
    roll = ann.now()["rolls"][0]["id"]
    watcher = table.phone(link="watch", token=ann.token)
    assert (
        watcher.send("Join", character="") == watcher.send("GiveRoll", roll=roll, number=9) == "This link only watches."
    )
    assert watcher.now()["type"] == "Watching"
    assert table.links["join"].split("/")[3] not in "".join(watcher.received)


def test_a_message_that_is_sent_twice_counts_once(share):
    table = share(f"{PARTY}; init Ann 9 Bob 1; damage Ann 20; start")
    table.gm("share trust")
    ann = table.phone("Ann")
    turn = ann.now()["turn"]
    healing = {"id": "once", "turn": turn["id"], "target": turn["targets"][0]["id"], "amount": 5}
    assert ann.send("SendHealing", **healing) == table.phone(token=ann.token).send("SendHealing", **healing) == ""
    assert (table["Ann"]["hp"], closed_with(ann.socket)) == (15, server.REPLACED)


def test_a_socket_must_begin_with_a_token(share):
    connection = open_socket(share(PARTY).links["join"])
    connection.send(json.dumps({"type": "Hello", "token": "short"}))
    assert closed_with(connection) == server.BAD_MESSAGE
    connection.close()
