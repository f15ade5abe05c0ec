import pytest

from hardware.errors import HardwareError
from hardware.power import REQUEST_VARIABLE, can_shut_down, shut_down


def test_the_service_asks_by_making_a_file(monkeypatch, tmp_path):
    monkeypatch.setenv(REQUEST_VARIABLE, str(tmp_path / "shut-down"))
    assert can_shut_down()
    shut_down()
    assert (tmp_path / "shut-down").exists()


def test_a_laptop_is_never_switched_off(monkeypatch):
    monkeypatch.delenv(REQUEST_VARIABLE, raising=False)
    assert not can_shut_down()
    with pytest.raises(HardwareError, match="Only the installed service"):
        shut_down()


def test_a_request_that_cannot_be_made_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv(REQUEST_VARIABLE, str(tmp_path / "gone/shut-down"))
    with pytest.raises(HardwareError, match="sudo poweroff"):
        shut_down()
