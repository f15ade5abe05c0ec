"""The card that stands on the table: the page's address, its QR code, and what the button does."""

from html import escape

import segno

from companion.play.gestures import GESTURES

_STYLE = """
@page { margin: 15mm; }
body { margin: 0; font: 10.5pt/1.35 system-ui, sans-serif; color: #000; background: #fff; }
main { box-sizing: border-box; max-width: 170mm; margin: 6mm auto; padding: 9mm; break-inside: avoid;
       border: 0.3mm dashed #777; border-radius: 4mm; }
header { display: flex; flex-wrap: wrap; gap: 2mm 6mm; align-items: center; }
header div { flex: 1 1 60mm; }
svg { width: 50mm; height: 50mm; }
h1 { margin: 0; font-size: 21pt; line-height: 1.15; }
a { color: inherit; font-size: 14pt; font-weight: 700; text-decoration: none; overflow-wrap: anywhere; }
p { margin: 2.5mm 0; }
table { width: 100%; margin-top: 4mm; border-collapse: collapse; }
th, td { padding: 2mm 3mm 2mm 0; border-top: 0.2mm solid #aaa; text-align: left; vertical-align: top; }
thead th { border-top: 0; color: #555; font-size: 8.5pt; letter-spacing: 0.05em; text-transform: uppercase; }
"""


def card_html(address: str) -> str:
    """A page with no script and no other file, to print from any browser."""
    code = segno.make_qr(address, error="m").svg_inline(omitsize=True, title="QR code of the address")
    rows = "\n".join(
        f'<tr><th scope="row">{escape(gesture)}</th><td>{escape(when)}</td><td>{escape(effect)}</td></tr>'
        for gesture, when, effect in GESTURES
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tabletop companion card</title>
<style>{_STYLE}</style>
<main>
<header>
{code}
<div>
<h1>Tabletop companion</h1>
<p>Join this home's Wi-Fi, then scan the code or type:</p>
<a href="{escape(address)}">{escape(address)}</a>
<p>No phone? Lay out a game and tap the button.</p>
</div>
</header>
<table>
<thead><tr><th>The button</th><th>When</th><th>What it does</th></tr></thead>
{rows}
</table>
</main>
</html>
"""
