"""`companion card`: write the printable card, and say the table's address."""

import argparse
import re
from pathlib import Path

from calibration.files import write_atomically
from companion.cli import options
from companion.errors import CompanionError
from companion.languages.translator import translator
from companion.service.printed_card import card_html
from companion.storage.hotspot import stored_hotspot
from companion.storage.paths import Home
from companion.storage.settings import salvage_settings
from companion.web.address import EVERY_ADDRESS, network_numbers, url_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("card.html"),
        metavar="FILE",
        help="where to write (default: card.html)",
    )
    parser.add_argument(
        "--host",
        type=_host,
        default=EVERY_ADDRESS,
        metavar="H",
        help="a name or number (default: the .local name)",
    )
    options.add_language(parser)


def run(args: argparse.Namespace) -> None:
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise CompanionError(f"The card is a web page, so {args.output} will not do. End its name in .html.")
    # Salvaged, as the service does, so that the port is the one in use even if the file is damaged.
    home = Home.find()
    settings, hotspot = salvage_settings(home.settings), stored_hotspot(home)
    address = url_for(args.host, settings.page_port)
    numbers = network_numbers()
    card = card_html(address, translator(args.language or settings.table_language), numbers, hotspot)
    try:
        write_atomically(args.output, card.encode(), mode=0o660 if hotspot else 0o666)
    except OSError as error:
        raise CompanionError(f"Cannot write {args.output}: {error.strerror}. Choose another place.") from error
    print(f"The card is {args.output}. Open it in a browser to print it.")
    if hotspot:
        print(f"With no router, join the Wi-Fi {hotspot.name}, whose password is {hotspot.password}")
    for number in numbers:
        print(f"By number, the table is at {url_for(number, settings.page_port)}")
    print(f"The table is at {address}")


def _host(text: str) -> str:
    if text != EVERY_ADDRESS and not re.fullmatch(r"[A-Za-z0-9.-]{1,253}", text):
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a name such as table.local or 192.168.1.20")
    return text
