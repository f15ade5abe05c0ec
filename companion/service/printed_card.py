"""The card that stands on the table: how to reach the page, the button's gestures and the sounds."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from urllib.parse import urlsplit

import segno
from segno.helpers import make_wifi_data

from companion.languages.translator import Translator
from companion.phrases import phrase
from companion.play.gestures import GESTURES
from companion.play.sounds import MEANINGS
from companion.storage.hotspot import Hotspot
from hardware.network_manager import HOTSPOT_NUMBER

# One for the cable, and one for Wi-Fi.
_MAX_NUMBERS = 2
_STYLE = """
@page { margin: 10mm; }
button { display: block; margin: 4mm auto; padding: 3mm 10mm; font: inherit; font-weight: 700; }
body { margin: 0; font: 8.5pt/1.25 system-ui, sans-serif; color: #000; background: #fff; }
main { box-sizing: border-box; max-width: 190mm; margin: 0 auto; padding: 5mm; break-inside: avoid;
       border: 0.3mm dashed #777; border-radius: 4mm; }
header { display: flex; flex-wrap: wrap; gap: 0 4mm; align-items: baseline; justify-content: space-between; }
.ways { display: flex; flex-wrap: wrap; gap: 2mm 4mm; }
section { display: flex; flex: 1 1 80mm; gap: 1mm; align-items: center; }
svg { flex: none; width: 31mm; height: 31mm; }
h1 { margin: 0; font-size: 17pt; line-height: 1.15; }
a, b { color: inherit; font-size: 9pt; font-weight: 700; text-decoration: none; overflow-wrap: anywhere; }
b { white-space: nowrap; }
p { margin: 1mm 0; }
table { width: 100%; margin-top: 2mm; border-collapse: collapse; }
th, td { padding: 0.7mm 3mm 0.7mm 0; border-top: 0.2mm solid #aaa; text-align: left; vertical-align: top; }
thead th { border-top: 0; color: #555; font-size: 8.5pt; letter-spacing: 0.05em; text-transform: uppercase; }
@media print { button { display: none; } }
"""


_SCRIPT = 'document.querySelector("button").onclick = () => print();'
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; "
    f"script-src 'sha256-{b64encode(sha256(_SCRIPT.encode()).digest()).decode()}'"
)


def card_html(
    address: str, translator: Translator, numbers: Iterable[str] = (), hotspot: Hotspot | None = None
) -> str:
    """A page with no other file, to print from any browser. `numbers` are this machine's IPv4 addresses."""

    def words(text: str) -> str:
        return escape(translator.text(text))

    def table(heads: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
        head = "".join(f"<th>{words(text)}</th>" for text in heads)
        body = "\n".join(
            f'<tr><th scope="row">{words(first)}</th>{"".join(f"<td>{words(text)}</td>" for text in rest)}</tr>'
            for first, *rest in rows
        )
        return f"<table>\n<thead><tr>{head}</tr></thead>\n{body}\n</table>"

    def link(url: str) -> str:
        return f'<a href="{escape(url)}">{escape(url)}</a>'

    def way_in(encoded: str, code_title: str, lines: Iterable[str]) -> str:
        code = segno.make_qr(encoded, error="m").svg_inline(omitsize=True, title=translator.text(code_title))
        return f"<section>{code}<div>{''.join(f'<p>{line}</p>' for line in lines)}</div></section>"

    def by_number(number: str) -> str:
        return f"http://{number}:{urlsplit(address).port}/"

    spare = [url for number in numbers if number != HOTSPOT_NUMBER and (url := by_number(number)) != address]
    at_home = [words(phrase("Join this home's Wi-Fi, then scan the code or type:")), link(address)]
    if spare:
        at_home += [words(phrase("If that finds nothing, try:")), *map(link, spare[:_MAX_NUMBERS])]
    ways = way_in(address, phrase("QR code of the address"), at_home)
    if hotspot:
        away = [
            words(phrase("No router? Join the table's own Wi-Fi:")),
            f"<b>{escape(hotspot.name)}</b>",
            words(phrase("Password")) + f" <b>{escape(hotspot.password)}</b>",
            words(phrase("Then scan the other code, or type:")),
            link(by_number(HOTSPOT_NUMBER)),
        ]
        login = make_wifi_data(hotspot.name, hotspot.password, "WPA")
        ways += way_in(login, phrase("QR code of the table's own Wi-Fi"), away)
    title = phrase("Tabletop companion")
    no_phone, print_it = phrase("No phone? Lay out a game and tap the button."), phrase("Print")
    gestures = table([phrase("The button"), phrase("When"), phrase("What it does")], GESTURES)
    sounds = table([phrase("You hear"), phrase("It means")], MEANINGS.values())
    return f"""<!doctype html>
<html lang="{translator.language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{words(title)}</title>
<style>{_STYLE}</style>
<button type="button">{words(print_it)}</button>
<main>
<header>
<h1>{words(title)}</h1>
<p>{words(no_phone)}</p>
</header>
<div class="ways">{ways}</div>
{gestures}
{sounds}
</main>
<script>{_SCRIPT}</script>
</html>
"""
