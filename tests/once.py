"""Slow results, such as a learned set, that all the workers of one test run share."""

import fcntl
import hashlib
import os
import pickle
from functools import cache, wraps
from pathlib import Path

FOLDER_VARIABLE = "COMPANION_TEST_RUN"


def once_a_run(make):
    """Like `functools.cache`, across processes. The result must pickle, and the arguments have a stable repr."""

    @cache
    @wraps(make)
    def shared(*args):
        name = hashlib.sha256(repr((make.__module__, make.__qualname__, args)).encode()).hexdigest()
        with (Path(os.environ[FOLDER_VARIABLE]) / name).open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            if not (stored := file.read()):
                file.write(stored := pickle.dumps(make(*args)))
        return pickle.loads(stored)

    return shared
