import platform
import subprocess
import sys

import pytest

from hardware import memory

# A process of its own, since a heap once made stays.
ALLOCATE_ON_A_THREAD = """
import ctypes, threading
from hardware.memory import share_one_heap
{first}
thread = threading.Thread(target=bytearray, args=(10_000,))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def heaps(first):
    script = ALLOCATE_ON_A_THREAD.format(first=first)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return done.stderr.count("Arena ")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has a heap for each thread")
def test_threads_share_one_heap(monkeypatch):
    monkeypatch.delenv("MALLOC_ARENA_MAX", raising=False)
    assert heaps("") > 1
    assert heaps("share_one_heap()") == 1


def test_another_c_library_is_left_alone(monkeypatch):
    opened = []
    monkeypatch.setattr(platform, "libc_ver", lambda: ("", ""))
    monkeypatch.setattr(memory.ctypes, "CDLL", opened.append)
    memory.share_one_heap()
    assert not opened
