"""Stored games and the standings as files to keep, and a game text back as a game."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from operator import itemgetter

from calibration.schema import to_json
from companion.core.events import Event, Json, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import all_games, game_named
from companion.phrases import phrase, plural, sentences
from companion.storage.history import History, describe
from companion.storage.rows import PastGame, Status, blaming
from companion.storage.spreadsheets import to_csv
from companion.storage.texts import MAX_BYTES, too_long

FORMATS = ("txt", "csv", "json")
_JSON_VERSION = 1
_STANDINGS_COLUMNS = ("game", "name", "played", "won", "timed_turns", "mean_seconds", "best_seconds", "division")

Translate = Callable[[str], str]


def export_game(
    history: History, game_id: int, file_format: str, *, separator: str | None = None, translate: Translate = str
) -> str:
    """Only sentences are translated. See `to_csv` for `separator`."""
    _check_format(file_format)
    past, record = history.game(game_id), history.record(game_id)
    with blaming(game_id):
        if past.status is Status.DAMAGED:
            raise ValueError("its row is damaged")
        events = [replace(event, text=translate(event.text)) for event in standing(record)]
        if file_format == "txt":
            return _dated_text(past, events, translate)
    if file_format == "json":
        listed = [describe(event, []) for event in events]
        return json.dumps({"version": _JSON_VERSION, **to_json(past), "events": listed}) + "\n"
    rows = [[event.t, event.kind, event.text, past.match.game, past.date] for event in events]
    return to_csv([["seconds", "event", "text", "game", "date"], *rows], separator)


def export_standings(
    history: History, file_format: str, *, separator: str | None = None, translate: Translate = str
) -> str:
    _check_format(file_format)
    rows, today = history.standings(), date.today().isoformat()
    if file_format == "json":
        shown = [{**row, "division_title": translate(row["division_title"])} for row in rows]
        return json.dumps({"version": _JSON_VERSION, "date": today, "standings": shown}) + "\n"
    if file_format == "csv":
        cells = [[*(row[column] for column in _STANDINGS_COLUMNS), today] for row in rows]
        return to_csv([[*_STANDINGS_COLUMNS, "date"], *cells], separator)
    lines = [translate(phrase("Standings on {date}", date=today))]
    for (game, division), players in groupby(rows, itemgetter("game", "division_title")):
        lines += ["", ": ".join(translate(part) for part in (game_named(game).title, division) if part)]
        lines += [f"  {row['name']}: {translate(_score(row))}" for row in players]
    return "\n".join([*lines, ""])


def to_text(match: Match, events: Sequence[Event]) -> str:
    """In the game's own notation, which loads again, if it has one."""
    game = game_named(match.game)
    if game.notation:
        return game.notation.write(match, events)
    lines = [f"{int(event.t // 60):3}:{int(event.t % 60):02}  {event.text}" for event in events]
    return "\n".join([f"{game.title}: {', '.join(match.players)}", "", *lines, ""])


def from_text(text: str) -> tuple[Match, list[Event]]:
    if len(text) > MAX_BYTES:
        raise too_long(phrase("That file"))
    refusals = []
    for notation in dict.fromkeys(game.notation for game in all_games() if game.notation):
        try:
            return notation.read(text)
        except CompanionError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _check_format(file_format: str) -> None:
    if file_format not in FORMATS:
        raise CompanionError(
            phrase("There is no export as {format}. Choose txt, csv or json.", format=repr(file_format[:20]))
        )


def _dated_text(past: PastGame, events: Sequence[Event], translate: Translate) -> str:
    """The date is a comment under the heading, so that every release can load the text."""
    match = past.match
    if not game_named(match.game).notation:
        match = replace(match, players=tuple(map(translate, match.players)))
    heading, _, rest = to_text(match, events).partition("\n\n")
    played = translate(phrase("Played on {date}", date=past.date))
    return f"{heading}\n# {played}\n\n{rest}"


def _score(row: Json) -> str:
    wins = plural("Won {won} of {count} game.", "Won {won} of {count} games.", row["played"], won=row["won"])
    times = phrase("Best time {best} s, average {mean} s.", best=row["best_seconds"], mean=row["mean_seconds"])
    return sentences(wins if row["played"] else "", times if row["timed_turns"] else "")
