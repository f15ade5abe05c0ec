"""The fake against picamera2's real source, which is read rather than imported since it needs libcamera.

pip install --no-deps --target FOLDER picamera2
PICAMERA2_SOURCE=FOLDER pytest tests/hardware/test_fake_picamera2.py
"""

import ast
import inspect
import os
from pathlib import Path

import pytest

from tests.conftest import lacking
from tests.hardware import fake_picamera2 as fake

FILES = {"Picamera2": "picamera2.py", "CompletedRequest": "request.py", "Controls": "controls.py"}
MEMBERS = [
    (kind, name)
    for kind in (fake.Picamera2, fake.CompletedRequest)
    for name in vars(kind)
    if not name.startswith("_") or (kind, name) == (fake.Picamera2, "__init__")
]


@pytest.fixture(scope="module")
def source():
    package = Path(os.environ.get("PICAMERA2_SOURCE", "/nowhere")) / "picamera2"
    if not package.is_dir():
        lacking("needs picamera2's source in the folder that PICAMERA2_SOURCE names")
    return {file: ast.parse((package / file).read_text()) for file in FILES.values()}


def definitions(tree, name):
    found = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef))
    return [node for node in found if node.name == name]


def real(source, kind, name):
    """The last definition, since typing overloads come first."""
    return definitions(definitions(source[FILES[kind]], kind)[0], name)[-1]


@pytest.mark.parametrize(("kind", "name"), MEMBERS, ids=[name for _, name in MEMBERS])
def test_each_member_is_real_and_takes_the_same_arguments(source, kind, name):
    ours, theirs = vars(kind)[name], real(source, kind.__name__, name)
    decorators = [ast.unparse(node) for node in theirs.decorator_list]
    assert isinstance(ours, property) == ("property" in decorators)
    assert isinstance(ours, staticmethod) == ("staticmethod" in decorators)
    if not isinstance(ours, property):
        offered = [argument.arg for argument in theirs.args.args]
        required = offered[: len(offered) - len(theirs.args.defaults)]
        taken = list(inspect.signature(getattr(kind, name)).parameters)
        assert set(required) <= set(taken) <= set(offered)
        assert taken[:2] == offered[: len(taken[:2])]


@pytest.mark.parametrize(
    ("kind", "name", "evidence"),
    [
        ("Picamera2", "__init__", "raise RuntimeError(f'No camera number {camera_num} found"),
        ("Picamera2", "__init__", "raise RuntimeError('Camera __init__ sequence did not complete.') from e"),
        ("Picamera2", "__init__", "atexit.register(self.close)\n    self.allocator = DmaAllocator()"),
        ("Picamera2", "_open_camera", "self.camera.acquire()\n    self.is_open = True"),
        ("Picamera2", "autofocus_cycle", "AfModeEnum.Auto, 'AfTrigger': controls.AfTriggerEnum.Start"),
        ("Picamera2", "autofocus_cycle", "get_metadata()['AfState']"),
        ("Picamera2", "__init__", "self.global_camera_info()[camera_num]"),
        ("Picamera2", "global_camera_info", "'/usb' not in cam['Id']"),
        ("Picamera2", "sensor_modes", "self.configure("),
        *(("Picamera2", "sensor_modes", f"['{key}'] =") for key in fake.SENSORS["imx708"][0]),
        ("Picamera2", "create_video_configuration", "'format': 'XBGR8888', 'size': (1280, 720)"),
        ("Picamera2", "dispatch_functions", "job.get_result(timeout=timeout) if wait else job"),
        ("Picamera2", "cancel_all_and_flush", "self._job_list = []"),
        ("Picamera2", "start_", "0 if exposure_time == 0 else 1"),
        ("Picamera2", "wait_for_timestamp_", "md['SensorTimestamp'] - 1000 * md['ExposureTime']"),
        ("Picamera2", "close", "self.stop()"),
        ("Picamera2", "close", "if not self.is_open:\n        return"),
        ("Picamera2", "__init__", "self.notifyme_w = os.pipe2("),
        ("Controls", "__setattr__", "raise RuntimeError(f'Control {name} is not advertised by libcamera')"),
        ("CompletedRequest", "release", "negative ref_count"),
        ("CompletedRequest", "make_array", "np.copy("),
    ],
)
def test_each_behaviour_that_the_fake_copies_is_in_the_source(source, kind, name, evidence):
    assert evidence in ast.unparse(real(source, kind, name))


def test_rgb888_really_is_blue_green_red(source):
    (function,) = definitions(source["request.py"], "_get_pil_mode")
    assert "'RGB888': 'BGR'" in ast.unparse(function)


def test_the_sensor_is_chosen_by_the_keys_that_we_give(source):
    text = ast.unparse(source["picamera2.py"])
    assert "['sensor']['output_size']" in text
    assert "['sensor']['bit_depth']" in text
