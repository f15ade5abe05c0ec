"""What this table is called on the network."""

import re
import socket
import struct
import sys
from contextlib import suppress
from functools import reduce
from ipaddress import ip_address

from companion.phrases import phrase

EVERY_ADDRESS = "0.0.0.0"
LOOPBACK = "127.0.0.1"
# Endings that no public DNS serves, so a web site cannot point such a name at this table.
_HOME_ENDINGS = r"(\.(local|lan|home|home\.arpa|internal|localdomain))?"
_HOST_HEADER = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?")
_GET_INTERFACE_ADDRESS = 0x8915


def machine_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def url_for(host: str, port: int) -> str:
    host = f"{machine_name()}.local" if host in (EVERY_ADDRESS, "::") else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def spoken_address(host: str, port: int) -> str:
    """The number where there is one, since a name is hard to spell from hearing."""
    numbers = network_numbers() if host == EVERY_ADDRESS else [host]
    parts = (numbers[0] if numbers else f"{machine_name()}.local").split(".")
    address = reduce(
        lambda before, after: str(phrase("{before}, dot, {after}", before=before, after=after)), parts
    )
    return phrase("On a phone, open {address}, colon, {port}.", address=address, port=" ".join(str(port)))


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def host_in(header: str) -> str:
    """The name or number in a Host header, or nothing if it is malformed."""
    found = _HOST_HEADER.fullmatch(header.lower())
    return (found["six"] or found["name"]) if found else ""


def is_ours(host: str, *known_as: str) -> bool:
    # Avahi and routers add -2, -3 and so on when a name is taken.
    own_name = rf"{re.escape(machine_name())}(-\d+)?{_HOME_ENDINGS}"
    return bool(host) and (is_loopback(host) or host in known_as or bool(re.fullmatch(own_name, host)))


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
