"""Plays Dotto, prints each event as the page shows it, and is killed at its Nth SQL statement that writes."""

import json
import os
import re
import signal
import sqlite3
import sys
from itertools import count
from pathlib import Path

from tests.support import Family

_READS = re.compile(r"\s*(SELECT|BEGIN|PRAGMA (locking_mode|user_version$))")


def play(folder, fatal, shown):
    statements, connect = count(1), sqlite3.connect

    def die_in_time(statement):
        # A kill before a statement that only reads leaves what a kill before the next one does.
        if not _READS.match(statement) and next(statements) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.set_trace_callback(die_in_time)
        return db

    def show(page):
        for event in page["game"]["events"]:
            print(json.dumps([event["seq"], event["text"]]), file=shown, flush=True)

    sqlite3.connect = watched
    family = Family(folder)
    family.loop.watchers.append(show)
    family.ask("start", game="dotto", players=3)
    for loser in (1, 2, 1, 3):
        family.lose_round(loser)


def main(root):
    """One child for each point of death, forked so that the imports are paid for once."""
    for fatal in count(1):
        folder = root / str(fatal)
        folder.mkdir()
        if os.fork() == 0:
            with (folder / "shown").open("w") as shown:
                play(folder, fatal, shown)
            os._exit(0)
        if not os.WIFSIGNALED(status := os.wait()[1]):
            sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    Family(Path(sys.argv[1]) / "warm-up").controller.close()
    main(Path(sys.argv[1]))
