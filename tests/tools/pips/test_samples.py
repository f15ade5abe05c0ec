import numpy as np
import pytest

from companion.vision.pips import faces, spots
from tools.pips import cache, samples
from tools.pips.chance import Chance
from tools.pips.scene import any_scene


@pytest.fixture(scope="module")
def scenes():
    return [any_scene(Chance(98, number)) for number in range(30)]


def test_a_seed_fixes_the_scene(scenes):
    assert np.array_equal(any_scene(Chance(98, 0)).image, scenes[0].image)
    assert not np.array_equal(scenes[1].image, scenes[0].image)


def test_the_library_draws_each_scene_once(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "BATCH", 2)
    first = cache.scenes(tmp_path, any_scene, 3)
    monkeypatch.delattr(cache, "Chance")
    again = cache.scenes(tmp_path, any_scene, 3)
    assert len(again) == 3
    assert all(np.array_equal(one.image, other.image) for one, other in zip(first, again, strict=True))


def test_face_samples_agree_with_the_shipped_network(scenes):
    crops, targets = samples.face_batch(Chance(0), scenes, np.array([[0, 5, 5, 30]]), 200)
    answers = faces.NETWORK.run(crops)[:, 0, 0]
    assert set(targets[:, 0]) == set(range(faces.CLASSES))
    assert (answers[:, : faces.CLASSES].argmax(axis=1) == targets[:, 0]).mean() > 0.9
    assert np.median(abs(answers[:, faces.CLASSES :] - targets[:, 1:])[targets[:, 0] > 0]) < 0.05


def test_spot_samples_agree_with_the_shipped_network(scenes):
    windows, targets = samples.spot_batch(Chance(0), scenes, 32)
    answers = spots.NETWORK.run(windows)
    on, off = targets[..., 0] == 1, targets[..., 0] == 0
    assert (answers[on][:, 0] > 0).mean() > 0.7
    assert (answers[off][:, 0] > 0).mean() < 0.01
    assert np.median(abs(answers[on][:, 1:] - targets[on][:, 1:])) < 0.15
