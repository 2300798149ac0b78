"""Which of this computer's addresses the phones are likely to reach, and listening on one."""

import errno
import socket
from ipaddress import IPv4Address
from typing import NamedTuple

import ifaddr

from flatfoot.rules.refusal import Refusal, quoted

USUAL_PORT = 8720
SPARE_PORTS = 9
_WIRELESS = ("wl", "wi-fi", "wifi", "wireless", "en0")
_VIRTUAL_STARTS = ("br-", "bridge", "docker", "lxc", "lxd", "ppp", "tap", "tun", "utun", "veth", "virbr", "wg", "zt")
_VIRTUAL_WORDS = ("hamachi", "tailscale", "tunnel", "vbox", "virtual", "vmnet", "vpn", "wireguard", "zerotier")
_TAKEN = (errno.EADDRINUSE, errno.EACCES)  # Windows says the second of a port that it has reserved


class Address(NamedTuple):
    ip: str
    adapter: str


def ranked_addresses() -> list[Address]:
    """Return this computer's IPv4 addresses, with the likeliest to be the table's Wi-Fi first."""
    found = [
        Address(address.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
    ]
    return sorted(found, key=_rank)


def _rank(address: Address) -> tuple[bool, ...]:
    ip, name = IPv4Address(address.ip), address.adapter.lower()
    virtual = name.startswith(_VIRTUAL_STARTS) or any(word in name for word in _VIRTUAL_WORDS)
    wireless = name.startswith(_WIRELESS) or any(word in name for word in _WIRELESS[1:-1])
    return ip.is_loopback, ip.is_link_local, virtual, not ip.is_private, not wireless


def ip_of(host: str) -> str:
    """Return the one address that a number or a name stands for."""
    try:
        ip = IPv4Address(socket.gethostbyname(host))
    except (OSError, ValueError):
        raise Refusal(f"{quoted(host)} is no IPv4 address or name of this computer. {_choices()}") from None
    if ip.is_unspecified or ip.is_multicast or ip.is_reserved:
        raise Refusal(f"{quoted(host)} would share with every network at once. Give one address. {_choices()}")
    return str(ip)


def listen_on(ip: str, port: int, *, or_next: bool) -> socket.socket:
    """Return a listening socket. With `or_next`, a port that is taken gives way to one just after it."""
    for tried in range(port, min(port + 1 + (SPARE_PORTS if or_next else 0), 2**16)):
        try:
            return socket.create_server((ip, tried))
        except OSError as error:
            if error.errno not in _TAKEN:
                raise Refusal(f"This computer cannot listen on {ip}. Check its Wi-Fi. {_choices()}") from None
    raise Refusal(f"Port {port} is taken by another program. Give another, or 0 for any free one, as in {ip}:0.")


def _choices() -> str:
    return f"Its addresses are: {', '.join(address.ip for address in ranked_addresses()) or 'none'}."
