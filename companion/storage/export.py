"""A stored game as a file to keep, and a game text back as a game."""

import csv
import io
import json
from collections.abc import Sequence

from calibration.schema import to_json
from companion.core.events import Event, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import all_games, game_named
from companion.storage.history import History, describe
from companion.storage.texts import MAX_BYTES

FORMATS = ("txt", "csv", "json")
_JSON_VERSION = 1


def export_game(history: History, game_id: int, file_format: str) -> str:
    if file_format not in FORMATS:
        raise CompanionError(f"Games cannot be exported as {file_format[:20]!r}. Choose {', '.join(FORMATS)}.")
    past, events = history.game(game_id), standing(history.record(game_id))
    if file_format == "json":
        listed = [describe(event, []) for event in events]
        return json.dumps({"version": _JSON_VERSION, **to_json(past), "events": listed}) + "\n"
    return _to_csv(events) if file_format == "csv" else to_text(past.match, events)


def to_text(match: Match, events: Sequence[Event]) -> str:
    """In the game's own notation, which loads again, if it has one."""
    game = game_named(match.game)
    if game.notation:
        return game.notation.write(match, events)
    lines = [f"{int(event.t // 60):3}:{int(event.t % 60):02}  {event.text}" for event in events]
    return "\n".join([f"{game.title}: {', '.join(match.players)}", "", *lines, ""])


def from_text(text: str) -> tuple[Match, list[Event]]:
    if len(text) > MAX_BYTES:
        raise CompanionError(f"That is over the limit of {MAX_BYTES // 10**6} MB for a text. Choose another file.")
    refusals = []
    for notation in dict.fromkeys(game.notation for game in all_games() if game.notation):
        try:
            return notation.read(text)
        except CompanionError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _to_csv(events: Sequence[Event]) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["seconds", "event", "text"])
    writer.writerows([f"{event.t:.1f}", event.kind, _inert(event.text)] for event in events)
    return table.getvalue()


def _inert(cell: str) -> str:
    """A sentence may begin with a player's name, which a spreadsheet must not run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
