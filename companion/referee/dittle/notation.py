"""A game as readable text. docs/reference/dittle.md describes the format."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from companion.core.events import Event
from companion.core.match import Match
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.phrases import listed, phrase, sentences
from companion.referee.dittle import calls
from companion.referee.dittle.position import MAX_MOVES, Transition
from companion.referee.dittle.record import Checkpoint, DittleRecord, record_of, side_named
from companion.rules.dittle import Side

Matchmaker: TypeAlias = Callable[[Sequence[str], Mapping[str, Any]], Match]
"""Checks a game's players and house rules."""

VERSION = 1
MAX_CHARACTERS = 200_000
MAX_LINE = 300
_TITLE = "Dittle game text"
_HEADERS = ("game", "white", "black", "rules")
_ENTRIES = ("roll", "board", "result")
_SIDES = {side.name.lower(): side for side in Side}
_HOW = {"agreed": "agreement", "declared": "declaration"}

_MOVE = re.compile(
    r"([0-9]+) ?\. ?(white|black) ([a-g][1-7](?: ?- ?[a-g][1-7])+) shows ([1-6])((?: x ?[a-g][1-7])*)"
)
_ROLL = re.compile(r"white ([1-6]) ([1-6]), ?black ([1-6]) ([1-6])")
_BOARD = re.compile(r"(white|black|anyone) to move,((?: ?[wb][a-g][1-7]=[1-6])*)")
_RESULT = re.compile(
    r"(white|black|draw) by (play|agreement|declaration)(?:, ?white (-?[0-9]+), ?black (-?[0-9]+))?"
)
_SQUARE = re.compile(r"[a-g][1-7]")


def write_game(match: Match, events: Sequence[Event]) -> str:
    """The line of play as it stands: fouls that were cured and moves that were taken back leave no trace."""
    record = record_of(match, events)
    match = record.match
    unused = () if record.table_side else ("table_plays", "level")
    rules = " ".join(f"{name}={_rule_word(value)}" for name, value in match.rules.items() if name not in unused)
    white, black = match.players
    lines = [
        f"{_TITLE} {VERSION}",
        f"Game: {match.game}",
        f"White: {white}",
        f"Black: {black}",
        f"Rules: {rules}",
        "",
    ]
    if record.roll:
        lines.append(
            "Roll: White {} {}, Black {} {}".format(*record.roll.data["white"], *record.roll.data["black"])
        )
    lines += map(_checkpoint_line, record.checkpoints[1:])
    if record.result:
        lines.append(_result_line(record.result))
    return "\n".join(lines) + "\n"


def read_game(text: str, games: Mapping[str, Matchmaker]) -> tuple[Match, list[Event]]:
    lines = _lines(text)
    with _at_line(lines[0][0] if lines else 1):
        _check_title(lines[0][1] if lines else "")
    body = next((at for at, (_, line) in enumerate(lines) if at and _split(line)[0] not in _HEADERS), len(lines))
    if body < len(lines):
        with _at_line(lines[body][0]):
            _check_key(lines[body][1])
    loader = _Loader(_match(lines[1:body], games))
    for number, line in lines[body:]:
        with _at_line(number):
            loader.take(line.lower().replace("\u2013", "-"))  # Editors turn hyphens into dashes.
    return loader.match, loader.finished()


def _rule_word(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _checkpoint_line(checkpoint: Checkpoint) -> str:
    if step := checkpoint.step:
        removed = "".join(f" x{square}" for square in step.move.removed)
        side, path = step.side.name.title(), "-".join(step.move.path)
        return f"{checkpoint.ply}. {side} {path} shows {step.move.die.up}{removed}"
    turn = checkpoint.position.turn.name.title() if checkpoint.position.turn else "Anyone"
    dice = sorted(f" {cell[0]}{square}={cell[1]}" for square, cell in checkpoint.position.layout.items())
    return f"Board: {turn} to move,{''.join(dice)}"


def _result_line(result: Event) -> str:
    winner, sums = side_named(result.data["winner"]), result.data["sums"]
    line = f"Result: {winner.name.title() if winner else 'Draw'} by {_HOW.get(result.data['because'], 'play')}"
    return f"{line}, White {sums['W']}, Black {sums['B']}" if sums else line


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except CompanionError as error:
        raise CompanionError(sentences(phrase("Line {number}:", number=number), str(error))) from error


def _lines(text: str) -> list[tuple[int, str]]:
    """Each line that says something, with its number and with its spaces tidied."""
    if len(text) > MAX_CHARACTERS:
        raise CompanionError(
            phrase("A game text has at most {most} characters. Choose another file.", most=f"{MAX_CHARACTERS:,}")
        )
    lines = []
    for number, raw in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = " ".join(raw.split())
        if line and not line.startswith("#"):
            if len(line) > MAX_LINE:
                with _at_line(number):
                    raise CompanionError(
                        phrase("A line has at most {most} characters. Give one move a line.", most=MAX_LINE)
                    )
            lines.append((number, line))
    return lines


def _split(line: str) -> tuple[str, str]:
    key, _, value = line.partition(":")
    return key.strip().lower(), value.strip()


def _check_title(line: str) -> None:
    title = re.fullmatch(f"{_TITLE} ([0-9]+)", line, re.IGNORECASE)
    if not title:
        raise CompanionError(
            phrase('This is not a Dittle game. Its first line should be "{title}".', title=f"{_TITLE} {VERSION}")
        )
    if int(title[1]) > VERSION:
        raise CompanionError(phrase("This game was written by a newer companion. Upgrade this one to load it."))


def _check_key(line: str) -> None:
    key = _split(line)[0]
    if key in _HEADERS:
        raise CompanionError(phrase('"{key}:" comes too late. Put it above the moves.', key=key.title()))
    if ":" in line and key not in _ENTRIES:
        raise CompanionError(
            sentences(phrase("No line starts with {key}.", key=repr(key[:20])), cure_for(key, _HEADERS + _ENTRIES))
        )


def _match(lines: Sequence[tuple[int, str]], games: Mapping[str, Matchmaker]) -> Match:
    headers: dict[str, tuple[int, str]] = {}
    for number, line in lines:
        key, value = _split(line)
        if key in headers:
            with _at_line(number):
                raise CompanionError(
                    phrase('"{key}:" was given on line {line}. Keep one.', key=key.title(), line=headers[key][0])
                )
        headers[key] = number, value
    if "game" not in headers:
        raise CompanionError(
            phrase('The text does not name its game. Add "Game: dittle" or "Game: clash" as line 2.')
        )
    names, rules, game = ["", ""], {}, headers["game"][1].lower()
    with _at_line(headers.pop("game")[0]):
        if game not in games:
            raise CompanionError(
                sentences(phrase("There is no game called {name}.", name=repr(game[:20])), cure_for(game, games))
            )
    for key, (number, value) in headers.items():
        with _at_line(number):
            if key == "rules":
                words = re.sub(" ?= ?", "=", value.lower()).replace(",", " ").split()
                rules = dict(word.partition("=")[::2] for word in words)
                games[game](["", ""], rules)
            else:
                names[key == "black"] = value
                # The other seat's default name must not count as a namesake.
                games[game]([name or "-" * (seat + 1) for seat, name in enumerate(names)], {})
    return games[game](names, rules)


def _parts(pattern: re.Pattern[str], text: str, example: str) -> tuple[Any, ...]:
    if parts := pattern.fullmatch(text):
        return parts.groups()
    raise CompanionError(
        phrase('{text} cannot be read. Write it like "{example}".', text=repr(text[:40]), example=example)
    )


class _Loader:
    """Plays the lines through the rules, making the events that a refereed game would have made."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._record = DittleRecord(match)
        self._events = [calls.started(match, self._record, 0)]

    def take(self, line: str) -> None:
        if self._record.result:
            raise CompanionError(phrase("The game is already over. Remove this line, or the result above it."))
        if len(self._record.checkpoints) > MAX_MOVES and not line.startswith("result"):
            raise CompanionError(
                phrase("A game text has at most {most} moves. Shorten it.", most=f"{MAX_MOVES:,}")
            )
        _check_key(line)
        key, value = _split(line)
        entries = {"roll": self._roll, "board": self._board, "result": self._result}
        self._add(*(entries[key](value) if key in entries else self._move(line)))

    def finished(self) -> list[Event]:
        if self._record.position.board.outcome and not self._record.result:
            self._add(self._natural_end())
        return self._events

    def _add(self, *events: Event) -> None:
        for event in events:
            self._record.apply(event)
            self._events.append(event)

    def _roll(self, text: str) -> list[Event]:
        values = [int(value) for value in _parts(_ROLL, text, "Roll: White 3 4, Black 1 5")]
        if not self._record.may_roll:
            raise CompanionError(
                phrase('A roll comes once, before the moves, and not where "first" names a side.')
            )
        return [calls.rolled(self.match, values[:2], values[2:], 0)]

    def _board(self, text: str) -> list[Event]:
        turn, listing = _parts(_BOARD, text, "Board: White to move, Ba7=6 Wa1=6")
        dice = re.findall(r"([wb])(..)=(.)", listing)
        layout = {square: f"{side.upper()}{top}" for side, square, top in dice}
        if len(layout) < len(dice):
            raise CompanionError(phrase("Two dice stand on one square. Move or remove one."))
        return [calls.adopted(self.match, self._record.adopting(layout, _SIDES.get(turn)), 0)]

    def _move(self, text: str) -> list[Event]:
        number, side, path, top, removed = _parts(_MOVE, text, "1. White d1-d2 shows 3")
        if int(number) != (ply := self._record.ply + 1):
            raise CompanionError(
                phrase(
                    "This should be move {ply}, not {number}. Look for a missing or repeated line.",
                    ply=ply,
                    number=number[:9],
                )
            )
        origin, *_, target = _SQUARE.findall(path)
        step = self._step(_SIDES[side], origin, target, int(top))
        if removed and set(_SQUARE.findall(removed)) != set(step.move.removed):
            fault = phrase("This move removes nothing.")
            if step.move.removed:
                fault = phrase("This move removes {squares}.", squares=listed(step.move.removed))
            raise CompanionError(sentences(fault, phrase("Correct the squares marked x, or leave them out.")))
        return calls.moved(self.match, ply, step, {}, 0)

    def _step(self, side: Side, origin: str, target: str, top: int) -> Transition:
        position = self._record.position
        if position.board.outcome:
            raise CompanionError(phrase("The game ended with the move before. Remove this line."))
        if position.turn is side.opponent:
            raise CompanionError(
                phrase("It is {side}'s turn. Look for a missing move.", side=side.opponent.name.title())
            )
        if not position.layout.get(origin, "").startswith(side):
            raise CompanionError(
                phrase("{side} has no die on {square}. Correct the square.", side=side.name.title(), square=origin)
            )
        if step := position.find_step(origin, target, top):
            return step
        if tops := position.tops_on_reaching(origin, target):
            raise CompanionError(
                phrase(
                    "On {square} that die shows {tops}, not {top}. Correct the number.",
                    square=target,
                    tops=listed(tops, either=True),
                    top=top,
                )
            )
        raise CompanionError(
            phrase(
                "No legal move goes from {origin} to {target}. Correct the squares.", origin=origin, target=target
            )
        )

    def _result(self, text: str) -> list[Event]:
        winner, how, white, black = _parts(_RESULT, text, "Result: White by play")
        position = self._record.position
        if how == "play" and not position.board.outcome:
            raise CompanionError(
                phrase('The moves do not finish the game. Remove the result, or make it "by agreement".')
            )
        if how == "play":
            end = self._natural_end()
        elif how == "agreement":
            end = calls.ended(self.match, position, position.board.leader, "agreed", 0)
        else:
            end = calls.ended(self.match, position, _SIDES.get(winner), "declared", 0)
        sums_differ = white is not None and end.data["sums"] != {"W": int(white), "B": int(black)}
        if side_named(end.data["winner"]) is not _SIDES.get(winner) or sums_differ:
            raise CompanionError(
                phrase('The moves give "{result}". Correct the result or the moves.', result=_result_line(end))
            )
        return [end]

    def _natural_end(self) -> Event:
        outcome = self._record.position.board.outcome
        assert outcome
        return calls.ended(self.match, self._record.position, outcome.winner, outcome.because, 0)
