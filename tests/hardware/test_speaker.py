"""The real espeak-ng, and in place of `aplay` a script that keeps the file or fails as aplay does."""

import os
import shutil
import wave

import numpy as np
import pytest

from hardware.errors import HardwareError
from hardware.speaker import AlsaSpeaker, Utterance, find_device
from tests.conftest import lacking

APLAY = """#!/bin/sh
cd "$(dirname "$0")"
if [ -e unplugged ]; then echo "aplay: pcm_write:2127: write error: No such device" >&2; exit 1; fi
if [ -p stalls ]; then echo > stalls; exec tail -f /dev/null; fi
echo "$3" > device
cp "$4" heard.wav
"""


def plug_in(cards, number, name, *, usb=False, stream="pcm0p"):
    (cards / f"card{number}" / stream).mkdir(parents=True)
    (cards / f"card{number}" / "id").write_text(f"{name}\n")
    if usb:
        (cards / f"card{number}" / "usbid").write_text("1908:2070\n")


@pytest.fixture
def speaker(tmp_path, monkeypatch):
    if not shutil.which("espeak-ng"):
        lacking("needs espeak-ng")
    (tmp_path / "aplay").write_text(APLAY)
    (tmp_path / "aplay").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    plug_in(tmp_path, 2, "Speaker", usb=True)
    speaker = AlsaSpeaker(cards=tmp_path)
    yield speaker
    speaker.close()


@pytest.fixture
def heard(speaker, tmp_path):
    def heard(text, language="en", volume=100):
        speaker.say(Utterance(text, language, volume)).result()
        with wave.open(str(tmp_path / "heard.wav")) as file:
            return np.frombuffer(file.readframes(file.getnframes()), "<i2")

    return heard


def test_it_speaks_each_language_on_the_speaker(heard, tmp_path):
    sounds = [heard("Zoë, 25.", language) for language in ("en", "es", "fr", "de")]
    assert len({sound.tobytes() for sound in sounds}) == 4
    assert all(abs(sound).max() > 5000 for sound in sounds)
    assert (tmp_path / "device").read_text() == "sysdefault:CARD=Speaker\n"


def test_half_the_volume_is_a_quarter_of_the_swing(heard):
    assert heard("Ada", volume=50).max() == pytest.approx(heard("Ada").max() / 4, abs=2)


@pytest.mark.parametrize(("name", "as_words"), [("[[h@l'oU]]", "h@l'oU"), ("\x01400S Ada", "400S Ada")])
def test_a_name_is_never_phonemes_or_a_command(heard, name, as_words):
    assert np.array_equal(heard(f"{name} wins."), heard(f"{as_words} wins."))


@pytest.mark.parametrize("name", ["--version", '<break time="0s"/>', "$(true)"])
def test_a_name_is_never_an_option_or_markup(heard, name):
    assert len(heard(f"{name} wins.")) > len(heard("wins.")) + 5000


def test_a_newer_call_cuts_a_stale_one_short(speaker, heard, tmp_path):
    os.mkfifo(tmp_path / "stalls")
    stale = speaker.say(Utterance("Ada's turn.", "en", 100))
    (tmp_path / "stalls").read_text()
    (tmp_path / "stalls").unlink()
    assert len(heard("Ben's turn."))
    assert stale.result(timeout=0) is None


def test_a_speaker_that_is_pulled_out_is_explained_and_may_come_back(speaker, heard, tmp_path):
    (tmp_path / "unplugged").touch()
    with pytest.raises(HardwareError, match="No such device"):
        heard("Ada")
    shutil.rmtree(tmp_path / "card2")
    with pytest.raises(HardwareError, match="No speaker"):
        heard("Ada")
    (tmp_path / "unplugged").unlink()
    plug_in(tmp_path, 3, "Again", usb=True)
    assert len(heard("Ada"))


def test_a_speaker_is_preferred_to_the_sockets_and_a_webcams_microphone_is_none(tmp_path):
    plug_in(tmp_path, 4, "Webcam", usb=True, stream="pcm0c")
    assert find_device(tmp_path) is None
    for number, name in enumerate(["vc4hdmi0", "Headphones", "sndrpihifiberry", "UACDemoV10"]):
        plug_in(tmp_path, number, name, usb=name.startswith("UAC"))
        assert find_device(tmp_path) == f"sysdefault:CARD={name}"
