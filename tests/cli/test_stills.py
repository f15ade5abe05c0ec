import json

import cv2
import pytest

from companion.cli import main
from companion.simulator.scene import scene_for
from companion.vision import pictures


def test_pixels_are_reported_at_the_size_given(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(pictures, "WORKING_PIXELS", 400 * 300)
    corner = scene_for("dittle").picture()[660:960, 200:600]
    for name, zoom in (("small.png", 1), ("large.png", 3)):
        cv2.imwrite(str(tmp_path / name), cv2.resize(corner, None, fx=zoom, fy=zoom))
    main(["dice", str(tmp_path / "small.png"), str(tmp_path / "large.png"), "--json"])
    small, large = (
        sorted(die["at"] for die in json.loads(line)["dice"]) for line in capsys.readouterr().out.splitlines()
    )
    assert small and large == [pytest.approx([3 * x, 3 * y], abs=6) for x, y in small]
