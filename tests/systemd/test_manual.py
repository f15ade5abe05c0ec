import re
from pathlib import Path

from companion.storage.settings import Settings, load_settings

CHECKOUT = Path(__file__).parents[2]


def test_the_wiring_and_its_settings_match_the_defaults(tmp_path):
    manual = (CHECKOUT / "docs/guide/build.md").read_text()
    (tmp_path / "settings.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    shown = load_settings(tmp_path / "settings.toml")
    assert shown == Settings(buzzer_kind="passive", led_pin=23, camera_mains_hz=60)
    diagram = (CHECKOUT / "docs/pictures/wiring.svg").read_text()
    assert set(re.findall(r"GPIO(\d+)", manual + diagram)) == {
        str(pin) for pin in (shown.button_pin, shown.buzzer_pin, shown.led_pin)
    }
