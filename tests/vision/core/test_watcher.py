import cv2
import numpy as np
import pytest

from calibration.arrays import project
from companion.vision.core.change import share
from companion.vision.core.plane import whole
from companion.vision.core.watcher import Watcher
from hardware.camera import Frame
from hardware.clip import ClipCamera

FPS = 15
SHAPES = {"4:3": (480, 640), "16:9": (432, 768), "upright": (640, 360)}
SPOT = (200, 150)


class Stream:
    """A grained table with things on it, and sensor noise."""

    def __init__(self, shape):
        self.chance = np.random.default_rng(0)
        grain = cv2.resize(self.chance.normal(0, 9, (40, 40)), shape[::-1], interpolation=cv2.INTER_CUBIC)
        self.table = np.clip(grain[..., None] + (110, 140, 170), 0, 255).astype(np.uint8)
        for x, y in (self.chance.uniform(0.05, 0.9, (25, 2)) * shape[::-1]).astype(int).tolist():
            cv2.rectangle(self.table, (x, y, 22, 22), self.chance.integers(20, 235, 3).tolist(), cv2.FILLED)
        self.y, self.x = np.indices(shape) / max(shape)
        self.noises = [self.chance.normal(0, 2, (*shape, 3)).astype(np.int16) for _ in range(3)]
        self.frames = 0
        self.watcher = Watcher(Frame(self.table, 0), whole(self.table), 96)

    def show(self, picture, seconds):
        """`picture` is one, or makes one for a time. Gives each patch that came to rest, with its time."""
        rested = []
        for step in range(1, round(seconds * FPS) + 1):
            self.frames += 1
            image = picture(step / FPS) if callable(picture) else picture
            noisy = cv2.add(image, self.noises[self.frames % 3], dtype=cv2.CV_8U)
            self.watcher.see(Frame(noisy, self.frames / FPS))
            rested += [(step / FPS, patch) for patch in self.watcher.rested]
        return rested

    def lit(self, gain):
        return np.clip(self.table * np.asarray(gain, np.float32), 0, 255).astype(np.uint8)

    def holds(self, patch, point):
        column, row = self.watcher.plane.cells_at(point)
        return bool(patch.cells[row, column])


def with_card(image):
    return cv2.rectangle(image.copy(), (SPOT[0] - 30, SPOT[1] - 30, 60, 60), (250, 250, 250), cv2.FILLED)


def with_arm(image, tip):
    return cv2.line(image.copy(), (0, tip[1]), tip, (50, 60, 90), 50)


@pytest.fixture(params=SHAPES)
def stream(request):
    return Stream(SHAPES[request.param])


def test_a_thing_is_given_once_as_soon_as_it_rests(stream):
    assert stream.show(stream.table, 1) == []
    [(t, patch)] = stream.show(with_card(stream.table), 2)
    assert t == 2 / FPS
    assert stream.holds(patch, SPOT)
    assert not patch.beside_an_arm
    assert not stream.holds(patch, (SPOT[0] + 60, SPOT[1]))


LIGHTS = {
    "a step of 12%": lambda stream, t: 1.12,
    "a television": lambda stream, t: 0.9 + (0.1 + 0.1 * stream.x)[..., None] * np.roll((1, 0.3, 0), int(2 * t)),
    "someone leaning": lambda stream, t: 1 - 0.35 * np.clip((t / 3 - stream.x) / 0.2, 0, 1)[..., None],
    "sun coming out": lambda stream, t: 1 + 0.07 * t * (stream.x + stream.y > 0.6)[..., None],
}


@pytest.mark.parametrize("light", LIGHTS)
def test_light_is_no_change_and_hides_none(light):
    stream = Stream(SHAPES["16:9"])
    assert stream.show(lambda t: stream.lit(LIGHTS[light](stream, t)), 2) == []
    [(_, patch)] = stream.show(with_card(stream.lit(LIGHTS[light](stream, 2))), 0.5)
    assert stream.holds(patch, SPOT)


def test_an_arm_that_sweeps_past_leaves_nothing_to_read(stream):
    assert stream.show(lambda t: with_arm(stream.table, (int(300 * t), 100 + int(200 * t))), 1) == []
    assert stream.watcher.arms.any()
    assert stream.show(stream.table, 1) == []


def test_what_an_arm_rested_on_is_read_again_when_it_leaves(stream):
    [(t, resting)] = stream.show(with_arm(stream.table, SPOT), 2)
    assert resting.beside_an_arm
    assert t > 0.45
    [(t, uncovered)] = stream.show(stream.table, 1)
    assert t == 2 / FPS
    assert stream.holds(uncovered, SPOT)
    assert share(uncovered.new, uncovered.cells) < 0.05


def test_the_table_that_a_long_resting_arm_leaves_is_not_an_arm():
    stream = Stream(SHAPES["4:3"])
    stream.show(with_arm(stream.table, SPOT), 8)
    assert not stream.watcher.arms.any()
    [(t, patch)] = stream.show(stream.table, 1)
    assert (t, patch.beside_an_arm) == (2 / FPS, False)


def test_nor_is_the_table_under_an_arm_that_was_there_from_the_first():
    stream = Stream(SHAPES["4:3"])
    stream.watcher = Watcher(Frame(with_arm(stream.table, SPOT), 0), whole(stream.table), 96)
    [(t, patch)] = stream.show(stream.table, 1)
    assert (t, patch.beside_an_arm) == (2 / FPS, False)


def test_a_card_beside_a_fidgeting_arm_is_not_kept_waiting(stream):
    def fidgeting(t):
        return with_arm(with_card(stream.table), (SPOT[0] - 55, SPOT[1] + 12 * (round(t * FPS) % 2)))

    assert any(stream.holds(patch, (SPOT[0] + 15, SPOT[1])) for _, patch in stream.show(fidgeting, 1.1))


def test_a_knocked_camera_is_followed_and_changes_nothing(stream):
    def knock(t):
        done, ring = min(1, t / 0.3), 3 * np.exp(-3 * t) * np.sin(25 * t)
        return cv2.getRotationMatrix2D((300, 200), 2 * done, 1) + np.outer((8, -5), (0, 0, done + ring / 8))

    def knocked(t):
        return cv2.warpAffine(stream.table, knock(t), stream.table.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    assert not any(stream.holds(patch, SPOT) for _, patch in stream.show(knocked, 2))
    assert project(stream.watcher.plane.to_picture, SPOT) == pytest.approx(knock(2) @ (*SPOT, 1), abs=1)


def test_a_broad_patterned_sleeve_is_not_a_moving_camera(stream):
    cloth = cv2.resize(stream.chance.integers(0, 255, (30, 30, 3), np.uint8), stream.table.shape[1::-1])

    def sleeve(t):
        return np.where((stream.y < 0.25)[..., None], np.roll(cloth, int(45 * t), axis=1), stream.table)

    stream.show(sleeve, 2)
    assert (stream.watcher.plane.to_picture == np.eye(3)).all()


def test_the_waits_between_second_looks_double():
    stream, waits = Stream((48, 64)), []
    for _ in range(5 * FPS):
        stream.show(stream.table, 1 / FPS)
        waits.append(stream.watcher.take_retry())
    assert list(filter(None, waits)) == [0.3, 0.6, 1.2, 2.4]


def test_moves_in_a_real_webcam_clip_of_chess(shared):
    """The squares and times are model-labelled. The clip has hard shadows, and arms in most frames."""
    arrivals = {(346, 166): 1.9, (299, 169): 2.7, (299, 28): 4.0, (246, 257): 5.2, (257, 125): 10.0}
    watcher, given = None, []
    with ClipCamera(shared / "homes" / "footage" / "chess.avi") as clip:
        for frame in clip:
            watcher = watcher or Watcher(frame, whole(frame.image), 96, rest=0.07)
            watcher.see(frame)
            given += [(frame.time, patch.cells) for patch in watcher.rested]
    for square, at in arrivals.items():
        column, row = watcher.plane.cells_at(square)
        assert any(cells[row, column] for t, cells in given if at < t < at + 1), square
    board = watcher.plane.zone([(130, 10), (510, 10), (510, 370), (130, 370)])
    # Nobody moves in these 30 frames, though the players' shadows do.
    assert sum((cells & board).any() for t, cells in given if 6.5 < t < 8) <= 2
    assert (watcher.plane.to_picture == np.eye(3)).all()
