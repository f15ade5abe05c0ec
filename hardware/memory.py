"""Keeps the process from growing over a long evening."""

import ctypes
import gc
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before starting threads. glibc would give each its own heap, and keep freed frames in them all."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """glibc keeps what one game has freed, and the next game's needs are then added to it."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
