"""Two players at a table whose camera reports the board without pixels."""

from dataclasses import replace
from random import Random

import numpy as np

from companion.core.events import Command, standing
from companion.games import game_named
from companion.play.table import Table
from companion.rules.dittle import DittleRules, DittleState
from companion.rules.dittle.dice import mirrored
from companion.vision.dittle.sighting import START, BoardSighting, rows_of
from hardware.camera import Frame

FRAME_SECONDS = 1 / 15
LIT = np.tile(np.arange(0, 256, 64, dtype=np.uint8)[:, None], (4, 1, 3))


def dice(text):
    """From "Wa1=6 Bb7=3"."""
    return {word[1:3]: word[0] + word[4] for word in text.split()}


def layout(board):
    return {square: f"{die.side}{die.up}" for square, die in board.dice.items()}


def random_game(name, seed, length=60):
    """The boards of a game played with a box of mixed dice."""
    chance = Random(seed)
    start = DittleState.start(DittleRules(clash=name == "clash"))
    boards = [replace(start, dice={at: chance.choice([die, mirrored(die)]) for at, die in start.dice.items()})]
    while len(boards) <= length and not (board := boards[-1]).outcome:
        board = board.after_pass() if board.must_pass else board
        boards.append(board.after(chance.choice(board.legal_moves)))
    return boards


class Players:
    def __init__(self, game="dittle", board=None, *, record=None, **rules):
        self.game = game_named(game)
        self.t, self.heard = 0.0, []
        self.dice = dict(BoardSighting(START).dice) if board is None else dice(board)
        match = self.game.match(["Ann", "Bo"], rules)
        self.table = Table(self.game, match, observer=self, chance=Random(0), listener=self._hear)
        self.referee = self.table.referee
        if record is not None:
            self.table.resume(record, self.t, sighted=True)
            return
        self.table.begin(self.t, sighted=True)
        self.wait()
        if board is not None:
            self.send("adopt")
        self.wait()

    def watch(self, frame):
        return self._sighting

    def _hear(self, table, events):
        self.heard += events

    def wait(self, seconds=1.5, covered="", unsure="", roll=()):
        """Let the camera look, and return the events since it last did."""
        seen = BoardSighting.from_rows(rows_of(self.dice), f"{covered} {unsure}".split())
        self._sighting = replace(seen, covered=frozenset(covered.split()), roll=roll)
        for _ in range(round(seconds / FRAME_SECONDS)):
            self.t += FRAME_SECONDS
            self.table.see(Frame(LIT, self.t))
            self.table.tick(self.t)
        return self._news()

    def shift(self, *changes):
        """ "d1-d2=3" moves a die, "d2" lifts one off and "Wd2=3" puts one down."""
        for change in changes:
            if "-" in change:
                self.dice[change[3:5]] = self.dice.pop(change[:2])[0] + change[6]
            elif "=" in change:
                self.dice |= dice(change)
            else:
                del self.dice[change]
        return self

    def play(self, *moves):
        return [event for move in moves for event in self.shift(move).wait()]

    def play_unseen(self, boards):
        """Hands reach each board in turn, and never leave what they have covered."""
        covered, events = set(), []
        for board in boards:
            covered |= {square for square, _ in self.dice.items() ^ layout(board).items()}
            self.dice = layout(board)
            events += self.wait(0.3, covered=" ".join(covered))
        return events

    def follow(self, boards):
        events = []
        for board in boards:
            self.dice = layout(board)
            events += self.wait(2.5 if board.outcome else 0.4)
        return events

    def send(self, name, **args):
        self.table.obey(Command(name, args), self.t)
        return self._news()

    def overrule(self, label, call=None):
        call = call or [event for event in self.table.record if event.call][-1]
        command = next(choice.command for choice in self.table.overrules(call) if choice.label == label)
        return self.send(command.name, **command.args)

    def choose(self, label):
        command = next(choice.command for choice in self.referee.choices() if choice.label == label)
        return self.send(command.name, **command.args)

    def standing(self, kind):
        return [event for event in standing(self.table.record) if event.kind == kind]

    @property
    def view(self):
        return self.referee.view()

    def _news(self):
        news, self.heard = self.heard, []
        return news


def kinds(events):
    return [event.kind for event in events]
