import numpy as np
import pytest

from companion.vision.core.illumination import without_shadow_edges

Y, X = (np.indices((24, 24)) - 11.5) / 24
DOT = np.hypot(X, Y) < 0.25
PLAIN = np.hypot(X, Y) > 0.32
FACE = np.where(DOT[..., None], (40, 90, 200), 210).astype(np.float32)


@pytest.mark.parametrize("degrees", [0, 50, 140, 260])
@pytest.mark.parametrize("offset", [-0.15, 0.1])
def test_a_face_that_a_shadow_crosses_gets_its_own_contrast_back(degrees, offset):
    across = X * np.cos(np.radians(degrees)) + Y * np.sin(np.radians(degrees)) - offset
    shaded = FACE * (0.85 + 0.15 * np.tanh(across / 0.08))[..., None]
    evened = without_shadow_edges(shaded[None], PLAIN)[0]
    assert evened[PLAIN].std() < shaded[PLAIN].std() / 4
    assert evened[DOT].mean(axis=0) / evened[PLAIN].mean() == pytest.approx(FACE[12, 12] / 210, rel=0.03)


def test_a_dark_sleeve_is_not_lifted_as_if_it_were_a_shadow():
    covered = FACE * np.where(X > 0.1, 0.2, 1)[..., None]
    evened = without_shadow_edges(covered[None], PLAIN)[0]
    assert evened[PLAIN & (X > 0.2)].max() < evened[PLAIN & (X < 0)].min() / 2
