import sys
from pathlib import Path

import pytest
from gpiozero import Device

from hardware import pins
from hardware.errors import HardwareError
from tests.hardware import fake_lgpio


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 4: "gpio-brcmstb@107d508500"}, 0),
        ({11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
    ],
)
def test_the_header_is_found_whatever_its_number(monkeypatch, tmp_path, labels, header):
    fake_lgpio.install(monkeypatch, tmp_path, labels)
    assert pins.open_pins().chip == header
    assert Device.pin_factory is None


def test_the_owners_chip_is_used_even_without_a_known_label(monkeypatch, tmp_path):
    fake_lgpio.install(monkeypatch, tmp_path, {0: "other", 7: "pinctrl-rp2"})
    with pytest.raises(HardwareError, match=r"header was not found.*gpiodetect"):
        pins.open_pins()
    assert pins.open_pins(7).chip == 7
    with pytest.raises(HardwareError, match="Cannot open gpiochip3"):
        pins.open_pins(3)


@pytest.mark.parametrize("module", ["raise ImportError('no liblgpio')", ""])
def test_a_broken_or_empty_lgpio_is_cured_by_apt(monkeypatch, tmp_path, module):
    import_as_lgpio(monkeypatch, tmp_path, module)
    with pytest.raises(HardwareError, match="apt install python3-lgpio"):
        pins.open_pins()


def test_lgpio_gets_a_writable_folder_for_its_pipe(monkeypatch, tmp_path):
    import_as_lgpio(monkeypatch, tmp_path, "import os; os.mkfifo('.lgd-nfy0'); gpiochip_open = os.getcwd()")
    monkeypatch.chdir(tmp_path)
    assert Path(pins._import_lgpio().gpiochip_open) != tmp_path
    assert Path.cwd() == tmp_path
    assert not (tmp_path / ".lgd-nfy0").exists()


def import_as_lgpio(monkeypatch, folder, text):
    (folder / "lgpio.py").write_text(text)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "lgpio", None)
    del sys.modules["lgpio"]


def test_a_pi_is_known_by_its_model(monkeypatch, tmp_path):
    monkeypatch.setattr(pins, "MODEL", tmp_path / "model")
    assert not pins.is_pi()
    pins.MODEL.write_bytes(b"Pine64 RockPro64\0")
    assert not pins.is_pi()
    pins.MODEL.write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    assert pins.is_pi()
