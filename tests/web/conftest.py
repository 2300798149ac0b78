import socket
from types import SimpleNamespace

import pytest

from phone_table import SharedTable


@pytest.fixture(autouse=True)
def adapters(monkeypatch):
    """This computer has only its loopback address, unless a test lists more. Nothing can bind any other."""
    listed = {"lo": "127.0.0.1"}
    create_server = socket.create_server

    def on_loopback(address):
        assert address[0] == "127.0.0.1"
        return create_server(address)

    def get_adapters():
        return [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in listed.items()]

    monkeypatch.setattr("ifaddr.get_adapters", get_adapters)
    monkeypatch.setattr(socket, "create_server", on_loopback)
    monkeypatch.setattr("flatfoot.web.sharing.USUAL_PORT", 0)
    return listed


@pytest.fixture
def share(monkeypatch):
    """Opens a shared table. A test's phone is quicker than any thumb, so the limit on its rate is lifted."""
    monkeypatch.setattr("flatfoot.web.server.MAX_RATE", 10_000)
    opened = []

    def open_table(*arguments, **options):
        opened.append(SharedTable(*arguments, **options))
        return opened[-1]

    yield open_table
    for table in opened:
        table.close()
