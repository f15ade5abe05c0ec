import re
from pathlib import Path

from companion.settings import Settings, load_settings

CHECKOUT = Path(__file__).parents[2]


def test_each_public_report_names_tests_that_exist():
    table = (CHECKOUT / "docs/install.md").read_text().partition("| What went wrong there")[2]
    rows = [re.findall(r"`([\w/]+\.py)::(\w+)`", line) for line in table.splitlines()[2:]]
    assert [bool(tests) for tests in rows] == [True] * 13
    named = [test for tests in rows for test in tests]
    assert [name for file, name in named if f"def {name}(" not in (CHECKOUT / "tests" / file).read_text()] == []


def test_the_wiring_and_its_settings_match_the_defaults(tmp_path):
    manual = (CHECKOUT / "docs/build.md").read_text()
    (tmp_path / "settings.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    assert load_settings(tmp_path / "settings.toml") == Settings(buzzer_kind="passive", camera_mains_hz=60)
    diagram = (CHECKOUT / "docs/pictures/wiring.svg").read_text()
    assert set(re.findall(r"GPIO(\d+)", manual + diagram)) == {str(Settings.button_pin), str(Settings.buzzer_pin)}
