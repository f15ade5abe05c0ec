"""The commands as an owner types them, on the simulator's pictures."""

import json
import shutil

import cv2
import pytest

from companion.cli import main
from companion.simulator.scene import scene_for
from companion.vision.pictures import load_picture, save_picture
from hardware.clip import ClipCamera, ClipWriter
from tests.support import Family


@pytest.fixture
def companion(capfd, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as leaving:
            status = leaving.code
        return status, *capfd.readouterr()

    return run


@pytest.fixture
def dotto(tmp_path, simulated_profiles):
    """A profile in the home, a picture of a finished pattern, and a clip of a table where nothing happens."""
    shutil.copytree(simulated_profiles("dotto"), tmp_path / "profiles")
    scene = scene_for("dotto")
    with ClipWriter(tmp_path / "still.mp4", 5) as clip:
        for _ in range(20):
            clip.write(scene.picture())
    scene.pose("done-1")
    save_picture(scene.picture(), tmp_path / "done.jpg")


def test_calibrate_then_read_a_photo_of_higher_resolution(companion, tmp_path):
    scene = scene_for("dittle")
    save_picture(scene.setup_pictures()["start"], tmp_path / "set-up/START.PNG")
    assert companion("calibrate dittle --from set-up --annotate learned.jpg")[0] == 0
    scene.scatter()
    save_picture(cv2.resize(scene.picture(), None, fx=2.5, fy=2.5), tmp_path / "big.jpg")
    _, out, _ = companion("read clash big.jpg --json")
    assert json.loads(out)["board"] == scene.truth()["board"]
    assert load_picture(tmp_path / "learned.jpg").size


@pytest.mark.usefixtures("dotto")
def test_read_gives_a_line_and_an_annotated_copy_for_each_picture(companion, tmp_path):
    status, out, err = companion("read dotto done.jpg done.jpg --json --annotate seen")
    assert (status, err) == (0, "")
    assert [json.loads(line)["complete"] for line in out.splitlines()] == [True, True]
    assert sorted(path.name for path in (tmp_path / "seen").iterdir()) == ["done-seen-2.jpg", "done-seen.jpg"]


@pytest.mark.usefixtures("dotto")
def test_replay_stops_at_the_buzzer_and_writes_what_it_saw(companion, tmp_path):
    _, out, _ = companion(
        "replay dotto still.mp4 --players Ann,Bo --buzz-at 2.5 --json --annotate a.mp4 --export a.txt"
    )
    last = json.loads(out.splitlines()[-1])
    assert (last["event"], last["loser"]) == ("buzz", 1)
    assert "Ann loses a token" in (tmp_path / "a.txt").read_text()
    with ClipCamera(tmp_path / "a.mp4") as video:
        assert 12 < video.frame_count < 20


@pytest.mark.usefixtures("dotto")
def test_a_buzzer_after_the_clips_end_blames_nobody(companion):
    last = json.loads(companion("replay dotto still.mp4 --buzz-at 30 --json")[1].splitlines()[-1])
    assert (last["event"], last["loser"]) == ("buzz", None)


@pytest.mark.usefixtures("dotto")
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("read dotto gone.jpg", "no picture at gone.jpg"),
        ("read dotto still.mp4", "not a picture"),
        ("read dotto done.jpg --profile done.jpg", "not a profile"),
        ("read ditto done.jpg", "companion calibrate ditto"),
        ("read ditto done.jpg --profile profiles/dotto.profile", "dotto set, not ditto"),
        ("read dotto done.jpg --annotate done.jpg", "overwrite"),
        ("read chess done.jpg", "invalid choice"),
        ("replay dotto profiles/dotto.profile", "dotto.profile"),
        ("replay dotto profiles", "not a recording"),
        ("replay dotto still.mp4 --players 9", "1 to 5 players"),
        ("replay dotto still.mp4 --buzz-at soon", "buzz_at"),
        ("replay dotto still.mp4 --first white", "no house rule 'first'"),
        ("replay dotto still.mp4 --annotate still.mp4", "overwrite"),
        ("calibrate dotto --from nowhere", "Cannot open the folder"),
        ("calibrate dotto --from .", "empty"),
        ("calibrate dotto --from . --grid 3x4", "square size"),
        ("calibrate dotto --from . --grid 9x9", "3x3, 4x4 or 5x5"),
        ("calibrate dotto --camera none", "needs a camera"),
        ("play dittle", "companion calibrate dittle"),
        ("play dotto --camera none --resume", "not an unfinished game"),
        ("history 7", "no game number 7"),
    ],
)
def test_bad_input_gets_one_line_and_damages_nothing(companion, tmp_path, line, said):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    status, _, err = companion(line)
    assert status
    assert len(err.splitlines()) == 1
    assert said in err
    assert {path: path.read_bytes() for path in before} == before


def test_history_lists_and_exports(companion, tmp_path):
    family = Family(tmp_path)
    family.ask("start", game="dotto", players=["Ann", "Bob"], rules={"tokens": 1})
    family.lose_round(1)
    assert "Dotto: Ann, Bob (won by Bob)" in companion("history")[1]
    assert "Bob wins!" in companion("history 1 --format csv")[1]


@pytest.mark.usefixtures("dotto")
def test_a_colour_is_renamed_and_read_by_its_new_name(companion):
    colour = next(
        cell
        for row in json.loads(companion("read dotto done.jpg --json")[1])["grid"]
        for cell in row
        if cell not in ("white", "empty") and " " not in cell
    )
    assert "Zoë" in companion(f"profile dotto --rename {colour}=Zoë")[1]
    seen = json.loads(companion("read dotto done.jpg --json")[1])
    assert seen["complete"] and any("Zoë" in row for row in seen["grid"])


def test_a_second_calibration_can_be_taken_back(companion, tmp_path):
    start, path = scene_for("dittle").picture(), tmp_path / "profiles/dittle.profile"
    for name in ("start.jpg", "holiday.jpg"):
        save_picture(start, tmp_path / "set-up" / name)
    assert 'Left out "holiday.jpg"' in companion("calibrate dittle --from set-up")[1]
    first = path.read_bytes()
    assert "no previous set-up" in companion("profile dittle --go-back")[2]
    assert companion("profile dittle --relearn")[0] == 0 and path.read_bytes() != first
    assert companion("profile dittle --go-back")[0] == 0 and path.read_bytes() == first
