import os
from pathlib import Path

import cv2
import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
cv2.setNumThreads(1)


def lacking(reason):
    """Skip on a developer's machine, but never let CI pass by skipping."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of rendered tables, real photos and known answers that lies beside the checkout."""
    if not (SHARED / "tables").is_dir():
        lacking("needs the reference tables and photos in ../shared")
    return SHARED
