"""What this table is called on the network."""

import re
import socket
import struct
import sys
from contextlib import suppress
from functools import reduce
from ipaddress import ip_address
from pathlib import Path

from companion.phrases import phrase

EVERY_ADDRESS = ""
WILDCARDS = (EVERY_ADDRESS, "0.0.0.0", "::")
LOOPBACK = "127.0.0.1"
RESOLVER_SETTINGS = Path("/etc/resolv.conf")
# No web site can have a name under these, and so point it at this table. Anyone may buy a name under .box,
# so only the router maker's own domain is here.
_HOME_DOMAINS = ("", "local", "lan", "home", "home.arpa", "internal", "localdomain", "fritz.box", "speedport.ip")
_HOST_HEADER = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?")
_GET_INTERFACE_ADDRESS = 0x8915


def machine_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def url_for(host: str, port: int) -> str:
    host = f"{machine_name()}.local" if host in WILDCARDS else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def spoken_address(host: str, port: int) -> str:
    """The number where there is one, since a name is hard to spell from hearing."""
    numbers = network_numbers() if host in WILDCARDS else [host]
    parts = (numbers[0] if numbers else f"{machine_name()}.local").split(".")
    address = reduce(
        lambda before, after: str(phrase("{before}, dot, {after}", before=before, after=after)), parts
    )
    return phrase("On a phone, open {address}, colon, {port}.", address=address, port=" ".join(str(port)))


def listening_socket(host: str, port: int) -> socket.socket:
    """EVERY_ADDRESS takes both IPv6 and IPv4, or IPv4 alone where IPv6 is switched off."""
    if host == EVERY_ADDRESS and socket.has_dualstack_ipv6():
        return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=True)
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)


def plain(host: str) -> str:
    """One spelling for each number. A socket that takes both kinds reports 10.0.0.2 as ::ffff:10.0.0.2."""
    with suppress(ValueError):
        number = ip_address(host.partition("%")[0])
        return str(getattr(number, "ipv4_mapped", None) or number)
    return host


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(plain(host)).is_loopback
    return host == "localhost"


def host_in(header: str) -> str:
    """The name or number in a Host header, or nothing if it is malformed."""
    found = _HOST_HEADER.fullmatch(header.lower())
    return (found["six"] or found["name"]) if found else ""


def is_ours(host: str, *known_as: str) -> bool:
    if host and (is_loopback(host) or plain(host) in map(plain, known_as)):
        return True
    name, _, domain = host.partition(".")
    # Avahi and routers add -2, -3 and so on when a name is taken.
    is_own_name = bool(name and re.fullmatch(rf"{re.escape(machine_name())}(-\d+)?", name))
    return is_own_name and (domain in _HOME_DOMAINS or domain in _router_domains())


def _router_domains() -> list[str]:
    """Those that the router gave this machine as its own. A bare ending may be a public one, so is left out."""
    try:
        lines = re.findall(r"(?m)^(?:search|domain)\s(.*)", RESOLVER_SETTINGS.read_text(errors="replace").lower())
    except OSError:
        return []
    return [domain for word in " ".join(lines).split() if "." in (domain := word.strip("."))]


def network_numbers() -> list[str]:
    """This machine's IPv4 addresses, for phones that cannot look up a .local name. Linux only."""
    numbers = []
    if sys.platform == "linux":
        from fcntl import ioctl

        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            for _, interface in socket.if_nameindex():
                with suppress(OSError):
                    answer = ioctl(probe, _GET_INTERFACE_ADDRESS, struct.pack("256s", interface.encode()))
                    numbers.append(socket.inet_ntoa(answer[20:24]))
    return [number for number in numbers if not is_loopback(number)]
