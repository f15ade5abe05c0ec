import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware import clip, containers
from hardware.clip import ClipCamera, ClipWriter
from hardware.errors import CameraError

# Grey ramps from encoders that OpenCV lacks. `trimmed` hides its first 46 frames behind an edit list.
CLIPS = Path(__file__).parent / "clips"
# Two seconds of test pattern, and six of silence.
LONG_SOUND = ["long-sound.mp4", "long-sound-in-fragments.mp4", "long-sound.mkv", "long-sound.webm"]
UNEVEN_TIMES = [0, 0.04, 0.08, 0.12, 0.5, 0.54, 1.5, 1.54, 1.58, 1.62, 3, 3.04, 3.08, 3.12, 3.16, 3.2]


def picture(number):
    noise = np.random.default_rng(number).integers(0, 30, (48, 64, 3))
    return (noise + np.array([4 * number, 0, 200])).astype(np.uint8)


def record(path, frames=50, fps=10):
    with ClipWriter(path, fps) as writer:
        for number in range(frames):
            writer.write(picture(number))
    return path


def python(code, *arguments):
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=root, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["a.mp4", "Zoë's 100% game: 1.MP4", "a.mov", "a.avi", "a.mkv"])
def test_what_is_written_is_read_back_on_the_clips_clock(tmp_path, name):
    with ClipCamera(record(tmp_path / name)) as camera:
        frames = list(camera)
    assert (camera.fps, camera.frame_count) == (10, 50)
    assert [frame.time for frame in frames] == pytest.approx([number / 10 for number in range(50)])
    assert frames[30].image.mean((0, 1)) == pytest.approx(picture(30).mean((0, 1)), abs=6)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_mkv_is_lossless(tmp_path):
    assert np.array_equal(ClipCamera(record(tmp_path / "a.mkv", 1)).capture().image, picture(0))


@pytest.mark.parametrize("name", ["uneven.mp4", "uneven.webm"])
def test_a_variable_frame_rate_keeps_its_times(name):
    times = [frame.time for frame in ClipCamera(CLIPS / name)]
    # OpenCV 4.6 loses the times of the last two frames of H.264.
    assert times[:-2] == UNEVEN_TIMES[:-2]
    assert times[-3] < times[-2] < times[-1]


def test_a_trimmed_clip_is_not_mistaken_for_a_damaged_one():
    times = [frame.time for frame in ClipCamera(CLIPS / "trimmed.mp4")]
    assert (len(times), times[0]) == (54, 0)


@pytest.mark.parametrize("name", LONG_SOUND)
def test_a_clip_whose_sound_outlasts_its_pictures_is_whole(name):
    assert len(list(ClipCamera(CLIPS / name))) == 20


@pytest.mark.parametrize("name", LONG_SOUND)
@pytest.mark.parametrize("padded", [False, True], ids=["cut", "blank from there on"])
def test_sound_does_not_excuse_missing_pictures(tmp_path, name, padded):
    whole = (CLIPS / name).read_bytes()
    kept = whole[: len(whole) * 2 // 5]
    (tmp_path / name).write_bytes(kept.ljust(len(whole), b"\0") if padded else kept)
    with pytest.raises(CameraError, match="cut short"):
        list(ClipCamera(tmp_path / name))


def test_an_ordinary_clip_does_not_pay_for_pyav(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert len(list(ClipCamera(record(tmp_path / "a.mp4")))) == 50


def test_capturing_past_the_end_is_an_error(tmp_path):
    camera = ClipCamera(record(tmp_path / "a.mp4", 1))
    camera.capture()
    with pytest.raises(CameraError, match="has ended"):
        camera.capture()


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
def test_a_truncated_clip_is_refused_before_decoding(tmp_path, suffix, share):
    path = record(tmp_path / f"a{suffix}")
    os.truncate(path, int(path.stat().st_size * share))
    with pytest.raises(CameraError, match="cut short"):
        ClipCamera(path)


def test_damage_gives_one_error_and_no_noise(tmp_path):
    whole = (CLIPS / "trimmed.mp4").read_bytes()
    index = whole.index(b"moov") - 4
    damaged = {
        "no-index": whole[:index],
        "blank-index": whole[: index + 8].ljust(len(whole), b"\0"),
        "blank-ending": whole[: index - 600] + bytes(600) + whole[index:],
    }
    for name, content in damaged.items():
        (tmp_path / name).write_bytes(content)
    code = """
import sys
from hardware.clip import CameraError, ClipCamera
for path in sys.argv[1:]:
    try:
        list(ClipCamera(path))
    except CameraError as error:
        print(error)
"""
    done = python(code, *tmp_path.iterdir())
    assert ["is damaged" in line for line in done.stdout.splitlines()] == [True] * 3
    assert done.stderr == ""


def test_only_a_local_video_file_is_opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record(tmp_path / "real.mp4")
    Path("list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    Path("empty.mp4").touch()
    os.mkfifo("pipe.mp4")
    for name, words in {
        "missing.mp4": "no clip at",
        "concat:real.mp4|real.mp4": "no clip at",
        "list.mp4": "not a video clip",
        "empty.mp4": "not a video clip",
        "pipe.mp4": "not a file",
        ".": "not a file",
    }.items():
        with pytest.raises(CameraError, match=words):
            ClipCamera(name)


def test_a_name_that_opencv_would_crash_on_is_refused(tmp_path):
    path = record(tmp_path / "a.mp4", 1).rename(tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    with pytest.raises(CameraError, match="Rename it"):
        ClipCamera(path)


def test_limits_are_enforced_on_opening(tmp_path):
    with ClipWriter(tmp_path / "slow.avi", 0.01) as writer, pytest.MonkeyPatch.context() as patch:
        for _ in range(150):
            writer.write(picture(0))
        patch.setattr(clip, "MAX_HOURS", 5)
        writer.close()
    with pytest.raises(CameraError, match="longer than 4 hours"):
        ClipCamera(tmp_path / "slow.avi")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CameraError, match="over 60 pixels"):
        patch.setattr(clip, "MAX_SIDE", 60)
        ClipCamera(CLIPS / "uneven.mp4")


@given(st.sampled_from([b"\0\0\0\x08ftyp", b"\0\0\0\x01moov", b"RIFF", b"\x1a\x45\xdf\xa3", b""]), st.binary())
def test_any_bytes_have_an_outline(opening, rest):
    content = opening + rest
    assert containers.outline(io.BytesIO(content), len(content)) in containers.Container


def test_an_interrupted_recording_leaves_the_old_file(tmp_path):
    path = record(tmp_path / "a.mp4")
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), ClipWriter(path, 10) as writer:
        writer.write(picture(0))
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv"])
def test_a_disk_that_fills_is_reported_and_leaves_nothing(tmp_path, suffix):
    code = """
import resource, sys
from pathlib import Path
from tests.hardware.test_clip import record
resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))
record(Path(sys.argv[1]))
"""
    assert "disk is probably full" in python(code, tmp_path / f"a{suffix}").stderr
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").touch()
    for path, frames, words in [
        ("a.gif", 1, r"\.mp4"),
        ("file/a.mp4", 1, "Cannot write"),
        ("a.mp4", 0, "no pictures"),
    ]:
        with pytest.raises(CameraError, match=words):
            record(tmp_path / path, frames)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_picture_of_another_size_is_scaled_rather_than_lost(tmp_path):
    with ClipWriter(tmp_path / "a.mp4", 10) as writer:
        writer.write(picture(0))
        writer.write(picture(1)[:24, :32])
    assert [frame.image.shape for frame in ClipCamera(tmp_path / "a.mp4")] == [(48, 64, 3)] * 2
