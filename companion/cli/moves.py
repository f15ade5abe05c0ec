"""List the legal moves of a Dittle Battle or Clash position, and the one that the opponent chooses."""

import argparse
import io
import json
import sys
from collections.abc import Iterator

from companion.core.events import Json
from companion.errors import CompanionError
from companion.games.dittle import CLASH, DITTLE
from companion.opponent.choice import choose
from companion.opponent.levels import LEVELS, STRONGEST
from companion.opponent.search import finish
from companion.opponent.situation import Situation
from companion.rules.dittle import DittleRules, DittleState, Move, Side
from companion.rules.dittle.text import MAX_POSITION_LENGTH
from companion.storage.texts import encoding_of

_GAMES = {game.name: game for game in (DITTLE, CLASH)}
_FLAGS = {switch.name: switch for game in _GAMES.values() for switch in game.switches if switch.default is False}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=str.lower, choices=_GAMES)
    parser.add_argument(
        "position",
        nargs="*",
        help='such as "w Ba7=645 Wa1=632", or "start"; without it, each line of standard input',
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a position")
    parser.add_argument("--best", action="store_true", help="also give the move that the opponent chooses")
    parser.add_argument(
        "--level", type=int, choices=LEVELS, help=f"how well it plays (default: {STRONGEST}); implies --best"
    )
    for name, switch in _FLAGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=switch.label)


def run(args: argparse.Namespace) -> None:
    switches = {name: True for name in _FLAGS if getattr(args, name)}
    _GAMES[args.game].match(rules=switches)  # Refuses the other game's switches.
    rules = DittleRules(clash=args.game == CLASH.name, **switches)
    level = args.level or (STRONGEST if args.best else None)
    for board in [_board(" ".join(args.position), rules)] if args.position else _boards_from_input(rules):
        print(json.dumps(_to_json(board, level)) if args.json else _describe(board, level), flush=True)


def _board(text: str, rules: DittleRules) -> DittleState:
    return DittleState.start(rules) if text.strip().lower() == "start" else DittleState.from_text(text, rules)


def _boards_from_input(rules: DittleRules) -> Iterator[DittleState]:
    if isinstance(sys.stdin, io.TextIOWrapper) and isinstance(sys.stdin.buffer, io.BufferedReader):
        # Only a peek, so that each line is answered as it comes.
        sys.stdin.reconfigure(encoding=encoding_of(sys.stdin.buffer.peek()), errors="replace", newline=None)
    for number, line in enumerate(iter(lambda: sys.stdin.readline(MAX_POSITION_LENGTH + 1), ""), 1):
        text = line.removeprefix("\N{BYTE ORDER MARK}")
        if text.strip():
            try:
                yield _board(text, rules)
            except CompanionError as error:
                raise CompanionError(f"Line {number}: {error}") from error


def _best(board: DittleState, level: int) -> Move | None:
    option = finish(choose(Situation.of(board), level))
    return next((move for move in board.legal_moves if option and move in option.moves), None)


def _move_to_json(board: DittleState, move: Move) -> Json:
    return {
        "from": move.origin,
        "to": move.target,
        "after": str(board.after(move)),
        "path": move.path,
        "removed": move.removed,
    }


def _to_json(board: DittleState, level: int | None) -> Json:
    moves = [_move_to_json(board, move) for move in board.legal_moves]
    winner = board.outcome and (board.outcome.winner or "draw")
    answer: Json = {"moves": moves, "must_pass": board.must_pass, "winner": winner}
    if level:
        best = _best(board, level)
        answer["best"] = best and _move_to_json(board, best)
    return answer


def _describe(board: DittleState, level: int | None) -> str:
    mover = board.turn.name.title()
    if outcome := board.outcome:
        result = f"{outcome.winner.name.title()} has won" if outcome.winner else "It is a draw"
        sums = ", ".join(f"{side.name.title()} {board.score(side)}" for side in Side)
        return f"The game is over. {result}{'' if board.rules.clash else f': {sums}'}."
    if board.must_pass:
        return f"{mover} has no legal move, and passes."
    lines = [f"  {move}, showing {move.die.up}" for move in board.legal_moves]
    heading = f"{mover} has {len(lines)} legal move{'s' * (len(lines) > 1)}:"
    if level and (best := _best(board, level)):
        lines.append(f"Level {level} chooses {best}, showing {best.die.up}.")
    return "\n".join([heading, *lines])
