"""Runs a clip through the table as fast as it decodes, on the clip's own clock."""

from collections.abc import Iterable, Iterator

from companion.play.table import Table
from hardware.camera import Frame


def replay_clip(table: Table, frames: Iterable[Frame]) -> Iterator[Frame]:
    """Yields each frame once it has been judged. Stops at the game's closing event, or the clip's end."""
    table.begin(0.0, sighted=True)
    for command in table.game.opening:
        table.obey(command, 0.0)
    checked = 0
    for frame in frames:
        table.see(frame)
        table.tick(frame.time)
        yield frame
        if any(event.kind == table.game.replay_ends_on for event in table.record[checked:]):
            return
        checked = len(table.record)
    if table.game.replay_ends_on and table.wakes_at is not None:
        # The verdict is still owed, and what happened after the clip's end was not seen.
        table.lose_sight()
        while (due := table.wakes_at) is not None:
            table.tick(due)
