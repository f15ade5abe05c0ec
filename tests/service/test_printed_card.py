import re
from html import escape

import numpy as np
import pytest
import segno

from companion.cli import main
from companion.core.events import Sound
from companion.languages.translator import translator
from companion.play.gestures import GESTURES
from companion.play.sounds import MEANINGS
from companion.service.printed_card import card_html
from companion.storage.hotspot import own_hotspot
from companion.storage.paths import Home


def shows_code_of(address, page):
    """Draws the SVG's strokes and compares squares, since Debian's OpenCV cannot decode a QR code."""
    side = int(re.search(r'viewBox="0 0 (\d+)', page)[1])
    modules = np.zeros((side, side), np.uint8)
    x = y = 0.0
    for across, down, length in re.findall(r"[Mm](-?\d+) ([\d.]+)h(\d+)", re.search(r' d="([^"]+)"', page)[1]):
        x, y = x + int(across), y + float(down)
        modules[int(y), int(x) : int(x) + int(length)] = 1
        x += int(length)
    return np.array_equal(modules, np.pad(segno.make_qr(address, error="m").matrix, 4))


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.setattr("socket.gethostname", lambda: "Kitchen.lan")
    monkeypatch.chdir(tmp_path)


def test_the_card_holds_the_address_its_code_and_every_gesture(tmp_path, capsys):
    (tmp_path / "settings.toml").write_text("[page]\nport = 9090\nmistyped = 1")
    assert main(["card"]) == 0
    page, address = (tmp_path / "card.html").read_text(), "http://kitchen.local:9090/"
    assert capsys.readouterr().out.endswith(f"{address}\n")
    assert f">{address}<" in page
    assert shows_code_of(address, page)
    assert all(escape(text) in page for gesture in GESTURES for text in gesture)
    assert all(escape(text) in page for sound in Sound for text in MEANINGS[sound])


def test_the_card_gives_the_number_and_the_tables_own_wifi(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("companion.cli.card.network_numbers", lambda: ["192.0.2.7"])
    hotspot = own_hotspot(Home(tmp_path))
    assert main(["card"]) == 0
    at_home, away = (tmp_path / "card.html").read_text().split("<section>")[1:]
    assert ">http://192.0.2.7:8080/<" in at_home
    assert shows_code_of(f"WIFI:T:WPA;S:{hotspot.name};P:{hotspot.password};;", away)
    assert all(f">{text}<" in away for text in (hotspot.name, hotspot.password, "http://10.42.0.1:8080/"))
    assert hotspot.password in capsys.readouterr().out
    assert not (tmp_path / "card.html").stat().st_mode & 0o007


def test_a_number_can_replace_the_name(tmp_path):
    assert main(["card", "--host", "192.168.1.20", "--output", "Ours.HTML"]) == 0
    assert shows_code_of("http://192.168.1.20:8080/", (tmp_path / "Ours.HTML").read_text())


def test_the_address_stays_text():
    assert "<b>" not in card_html('http://"><b>.local/', translator("en"))


@pytest.mark.parametrize(
    ("output", "words"), [("card.pdf", "End its name in .html"), ("file/a.html", "Cannot write")]
)
def test_a_bad_place_is_one_line(tmp_path, capsys, output, words):
    (tmp_path / "file").touch()
    assert main(["card", "--output", output]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line


def test_a_bad_host_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["card", "--host", "http://table/"])
    assert "is not a name" in capsys.readouterr().err
