import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.games import game_named
from companion.storage.settings import Settings, change_settings, load_settings, salvage_settings

TEXT = """version = 1
[button]
pin = 22
[buzzer]
kind = "passive"
[camera]
mains_hz = 60
[dotto]
players = ["Zoë", "Al"]
handicap = [5, 0]
[ditto]
raises = true
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_a_missing_file_means_the_defaults(path):
    assert load_settings(path) == Settings()


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n\r\n").encode(),
        TEXT.upper().replace("ZOË", "Zoë").encode(),
        TEXT.replace("mains_hz", "Mains-Hz").replace("22", '"22"').encode(),
        TEXT.replace(" = ", "\N{NO-BREAK SPACE}= ").encode(),
        re.sub('"(.*?)"', "\u201c\\1\u201d", TEXT).encode(),
        re.sub('"(.*?)"', "\u2018\\1\u2019", TEXT).encode(),
        TEXT.replace("version = 1", 'version = "1"').encode(),
    ],
    ids=["plain", "bom", "utf-16", "windows", "upper case", "loose", "pasted", "curly", "single", "text version"],
)
def test_every_spelling_reads_alike(path, content):
    path.write_bytes(content)
    settings = load_settings(path)
    assert (settings.button_pin, settings.buzzer_kind, settings.camera_mains_hz) == (22, "passive", 60)
    dotto = settings.match(game_named("dotto"))
    assert (dotto.players[0], dotto.rules["handicap"]) == ("Zoë", [5, 0])
    assert settings.match(game_named("ditto")).rules["raises"] is True


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[button]\npni = 4", "no key 'pni'. Did you mean \"pin\""),
        ("[buton]\npin = 4", "no section 'buton'. Did you mean \"button\""),
        ("[dotto]\ntimer_mni = 4", "timer_mni.*timer_min"),
        ("[button]\npin = 40", "button.pin.*0 to 27"),
        ("[button]\npin = true", "button.pin"),
        ("[button]\npin = 18", "share a pin"),
        ("[button]\npin = 4\nPIN = 5", "twice"),
        ("[dotto]\nplayers = 9", "1 to 5 players"),
        ("pin = 4", "outside any section"),
        ("[button\npin = 4", "line 1"),
        ("version = 2", "Upgrade"),
        ("#" * 1_000_001, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(path, text, said):
    path.write_text(text)
    with pytest.raises(CompanionError, match=said):
        load_settings(path)


def test_the_service_keeps_the_sound_values_beside_a_mistake(path):
    path.write_text("[buzzer]\nkind = 'loud'\npin = 12")
    settings = salvage_settings(path)
    assert (settings.buzzer_pin, settings.buzzer_kind, len(settings.problems)) == (12, "active", 1)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("mains_hz = 60", "mains_hz 60", "line 7"),
        ("[camera]", "[camera\npin = 5", "line 6"),
        ("handicap", "handicup", "handicup"),
        ("[5, 0]", "[5, 0, 1]", "handicap"),
        ("raises = true", "raises = [true", "line 12"),
        ("version = 1", 'version = "one"', "version"),
        ("[camera]", "[led]\npin = 22\n[camera]", "light shares a pin"),
    ],
)
def test_one_mistake_costs_only_itself(path, old, new, said):
    path.write_text(TEXT.replace(old, new))
    settings = salvage_settings(path)
    assert (settings.button_pin, settings.buzzer_pin, settings.buzzer_kind) == (22, 18, "passive")
    assert settings.match(game_named("dotto")).players == ("Zoë", "Al")
    assert [said in problem for problem in settings.problems] == [True]


def test_rules_that_are_sound_only_together_are_both_kept(path):
    path.write_text("[dotto]\ntimer_min = 90\ntimer_max = 120")
    assert load_settings(path).match(game_named("dotto")).rules["timer_min"] == 90


def test_a_change_keeps_comments_spelling_and_other_values(path):
    path.write_text("# Ours\n" + TEXT.replace("mains_hz = 60", "Mains-Hz = 60  # in Ohio"))
    change_settings(path, {"camera.mains_hz": 50, "voice.volume": 40})
    settings = load_settings(path)
    assert (settings.camera_mains_hz, settings.voice_volume, settings.button_pin) == (50, 40, 22)
    assert {"# Ours", "Mains-Hz = 50  # in Ohio"} < set(path.read_text().splitlines())


@pytest.mark.parametrize(
    "changes",
    [{"voice.volume": 5, "buzzer.pin": 22}, {"voice.volume": 101}, {"voice.piper_model": "/x"}, {"x": 1}],
)
def test_a_bad_change_changes_nothing(path, changes):
    path.write_text(TEXT)
    with pytest.raises(CompanionError):
        change_settings(path, changes)
    assert path.read_text() == TEXT


@given(at=st.integers(0, len(TEXT)), cut=st.integers(0, 9), junk=st.binary(max_size=6))
def test_any_damage_leaves_usable_settings_and_one_line_problems(tmp_path_factory, at, cut, junk):
    path = tmp_path_factory.mktemp("settings") / "settings.toml"
    path.write_bytes(TEXT.encode()[:at] + junk + TEXT.encode()[at + cut :])
    settings = salvage_settings(path)
    assert settings.button_pin != settings.buzzer_pin
    assert all("\n" not in problem for problem in settings.problems)
