from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.pips.faces import FACE_SIZE, NETWORK
from companion.vision.pips.network import Network


@pytest.mark.parametrize("name", ["absent.onnx", "network.py"])
def test_missing_or_damaged_weights_name_the_cure(name):
    with pytest.raises(CompanionError, match=f"{name} is missing or damaged: install"):
        Network(name).run(np.zeros((1, FACE_SIZE, FACE_SIZE, 3), np.float32))


def test_threads_get_their_own_answers():
    rng = np.random.default_rng(0)
    batches = [rng.standard_normal((1 + n % 5, FACE_SIZE, FACE_SIZE, 3), np.float32) for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(NETWORK.run, batches))
    for batch, answer in zip(batches, together, strict=True):
        np.testing.assert_allclose(answer, NETWORK.run(batch), atol=1e-4)
