"""The card that stands on the table: the page's address, the button's gestures and the sounds."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape

import segno

from companion.languages.translator import Translator
from companion.phrases import phrase
from companion.play.gestures import GESTURES
from companion.play.sounds import MEANINGS

_STYLE = """
@page { margin: 10mm; }
@media print { button { display: none; } main { margin: 0 auto; } }
button { display: block; margin: 4mm auto; padding: 3mm 10mm; font: inherit; font-weight: 700; }
body { margin: 0; font: 9pt/1.25 system-ui, sans-serif; color: #000; background: #fff; }
main { box-sizing: border-box; max-width: 190mm; margin: 0 auto; padding: 5mm; break-inside: avoid;
       border: 0.3mm dashed #777; border-radius: 4mm; }
header { display: flex; flex-wrap: wrap; gap: 2mm 6mm; align-items: center; }
header div { flex: 1 1 60mm; }
svg { width: 36mm; height: 36mm; }
h1 { margin: 0; font-size: 21pt; line-height: 1.15; }
a { color: inherit; font-size: 14pt; font-weight: 700; text-decoration: none; overflow-wrap: anywhere; }
p { margin: 2.5mm 0; }
table { width: 100%; margin-top: 4mm; border-collapse: collapse; }
th, td { padding: 1mm 3mm 1mm 0; border-top: 0.2mm solid #aaa; text-align: left; vertical-align: top; }
thead th { border-top: 0; color: #555; font-size: 8.5pt; letter-spacing: 0.05em; text-transform: uppercase; }
"""


_SCRIPT = 'document.querySelector("button").onclick = () => print();'
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; "
    f"script-src 'sha256-{b64encode(sha256(_SCRIPT.encode()).digest()).decode()}'"
)


def card_html(address: str, translator: Translator) -> str:
    """A page with no other file, to print from any browser."""

    def words(text: str) -> str:
        return escape(translator.text(text))

    def table(heads: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
        head = "".join(f"<th>{words(text)}</th>" for text in heads)
        body = "\n".join(
            f'<tr><th scope="row">{words(first)}</th>{"".join(f"<td>{words(text)}</td>" for text in rest)}</tr>'
            for first, *rest in rows
        )
        return f"<table>\n<thead><tr>{head}</tr></thead>\n{body}\n</table>"

    title, invitation = phrase("Tabletop companion"), phrase("Join this home's Wi-Fi, then scan the code or type:")
    no_phone, print_it = phrase("No phone? Lay out a game and tap the button."), phrase("Print")
    code_title = translator.text(phrase("QR code of the address"))
    code = segno.make_qr(address, error="m").svg_inline(omitsize=True, title=code_title)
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
{code}
<div>
<h1>{words(title)}</h1>
<p>{words(invitation)}</p>
<a href="{escape(address)}">{escape(address)}</a>
<p>{words(no_phone)}</p>
</div>
</header>
{gestures}
{sounds}
</main>
<script>{_SCRIPT}</script>
</html>
"""
