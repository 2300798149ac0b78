"""Choosing an address and a port, and what the GM is told when the network fails."""

import socket

import pytest

from flatfoot.rules.refusal import Refusal
from flatfoot.web import sharing
from flatfoot.web.addresses import ranked_addresses


def test_the_wi_fi_comes_before_cables_tunnels_and_virtual_adapters(adapters):
    adapters.update(
        {
            "docker0": "172.17.0.1",
            "tailscale0": "100.101.102.103",
            "eth1": "169.254.3.4",
            "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
            "eth0": "10.0.0.7",
            "Intel(R) Wi-Fi 6 AX201": "192.168.1.20",
            "wlan0": ("fe80::1", 0, 2),
        }
    )
    ranked = [address.ip for address in ranked_addresses()]
    assert ranked == [
        "192.168.1.20",
        "10.0.0.7",
        "172.17.0.1",
        "192.168.56.1",
        "100.101.102.103",
        "169.254.3.4",
        "127.0.0.1",
    ]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("0.0.0.0", "every network"),
        ("0.0.0.0:0", "every network"),
        ("::", "not one IPv4"),
        (":8720", "not one IPv4"),
        ("127.0.0.1:70000", "The port"),
        ("127.0.0.1:x", "The port"),
    ],
)
def test_a_wildcard_or_a_bad_address_is_refused(share, address, cause):
    table = share(address=None)
    with pytest.raises(Refusal, match=cause):
        table.gm(f"share {address}")
    assert not table.links


def test_a_taken_port_is_refused_and_the_old_server_goes_on(share):
    table = share("new Ann pc")
    ann, links = table.phone("Ann"), table.links
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        pytest.raises(Refusal, match="taken by another program"),
    ):
        table.gm(f"share 127.0.0.1:{other.getsockname()[1]}")
    assert (table.links, ann.now()["type"]) == (links, "Playing")


def test_the_usual_port_gives_way_to_the_next_and_says_so(share, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(sharing, "USUAL_PORT", taken := other.getsockname()[1])
        table = share(address=None)
        said = table.gm("share").said
    assert taken < table.sharing.server.port <= taken + 9
    assert f"Port {taken} is taken" in said[1]
    assert "Only this computer can reach" in said[2]


def test_sharing_again_keeps_the_links_and_the_phones(share):
    table = share("new Ann pc")
    ann, links = table.phone("Ann"), table.links
    assert (table.gm("share").figures, ann.now()["type"]) == ({"share": links}, "Playing")


def test_no_network_at_all_says_what_to_do(share, adapters):
    adapters.clear()
    with pytest.raises(Refusal, match="Join the table's Wi-Fi"):
        share(address=None).gm("share")


def test_the_gm_is_told_once_if_nobody_arrives_and_if_the_address_is_lost(share, monkeypatch):
    monkeypatch.setattr(sharing, "SILENCE", 0)
    table = share()
    table.do(table.sharing.tick)
    table.do(table.sharing.tick)
    assert table.told == [sharing.NOBODY_CAME]
    table.phone().until()
    assert table.sharing.trouble == ""
    table.sharing.server.ip = "192.168.1.20"  # as if it had been bound there
    table.do(table.sharing.tick)
    assert "no longer has the address 192.168.1.20" in table.told[1]
