"""Pieces over time, and the hands that move them.

A script is a generator that yields once for each frame, so it runs alike on a real clock and a fake one.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from math import dist, pi, sin
from typing import TypeAlias

from companion.simulator.artwork import rgb, turned
from companion.simulator.lens import Spot, toward
from companion.simulator.pieces import Hand, Piece

Script: TypeAlias = Iterator[None]

VISITOR = 0
"""Whoever is trying the demo. They sit with player 1, and have a hand of their own."""

_HAND_SPEED = 1100.0
_SHORTEST_REACH_SECONDS = 0.14
_OUT_OF_SIGHT = 400.0
_WAVING_HEIGHT = 40.0
# An arm comes from the shoulder, which is beside the middle of its seat.
_ARM_SLANT = 14.0
_SKINS = [rgb(code) for code in ("e9b795", "9b6543", "d79f76", "f0c6ab", "74492f", "c48a5f")]
_SLEEVES = [rgb(code) for code in ("e2604b", "3d7cc9", "e9b63c", "7d5bb5", "4aa071", "8a8f98")]


def together(*scripts: Script) -> Script:
    for _ in zip_longest(*scripts):
        yield


def cut_short(script: Script, stop: Callable[[], bool]) -> Script:
    while not stop():
        try:
            yield next(script)
        except StopIteration:
            return


class Tabletop:
    def __init__(self) -> None:
        self.pieces: dict[str, Piece] = {}
        self.now = 0.0
        self.seats: list[float] = [-90]
        """The heading of each player from the middle of the table."""

    @property
    def players_reaching(self) -> bool:
        return any(hand_key(player) in self.pieces for player in range(1, len(self.seats) + 1))

    def wait(self, seconds: float) -> Script:
        end = self.now + seconds
        while self.now < end:
            yield

    def wait_until(self, done: Callable[[], bool], patience: float) -> Script:
        return cut_short(self.wait(patience), done)

    def glide(self, goals: Mapping[str, Piece], seconds: float, hop: float = 0.0) -> Script:
        starts, began = {key: self.pieces[key] for key in goals}, self.now
        yield
        while (share := (self.now - began) / seconds) < 1:
            eased = share * share * (3 - 2 * share)
            for key, goal in goals.items():
                piece = starts[key].on_the_way(goal, eased)
                self.pieces[key] = replace(piece, lift=piece.lift + hop * sin(pi * share))
            yield
        self.pieces.update(goals)

    def hand(self, player: int, at: Spot, z: float = 0.0, *, spread: bool = False) -> Hand:
        angle = self.seats[0 if player == VISITOR else player - 1] + 180 + _ARM_SLANT
        return Hand(_SKINS[player - 1], _SLEEVES[player - 1], spread, at=at, z=z, angle=angle)

    def reach(self, player: int, at: Spot, z: float = 0.0, *, spread: bool = False) -> Script:
        key, goal = hand_key(player), self.hand(player, at, z, spread=spread)
        start = self.pieces.setdefault(key, _drawn_back(goal))
        yield from self.glide({key: goal}, _seconds_for(start.at, at))

    def carry(self, player: int, key: str, goal: Piece, seconds: float = 0.3, hop: float = 14.0) -> Script:
        piece = self.pieces[key]
        hand = self.pieces.get(hand_key(player))
        if hand is None or hand.at != piece.at:
            yield from self.reach(player, piece.at, piece.top)
        yield from self.glide({key: goal, hand_key(player): self.hand(player, goal.at, goal.top)}, seconds, hop)

    def withdraw(self, player: int) -> Script:
        key = hand_key(player)
        if hand := self.pieces.get(key):
            away = _drawn_back(hand)
            yield from self.glide({key: away}, _seconds_for(hand.at, away.at))
            del self.pieces[key]

    def withdraw_all(self) -> Script:
        yield from together(*(self.withdraw(player) for player in range(1, len(self.seats) + 1)))

    def wave(self) -> Script:
        first, *others = (turned((-60, across), self.seats[0]) for across in (60, -90, 60, -90))
        yield from self.reach(VISITOR, first, _WAVING_HEIGHT, spread=True)
        for at in others:
            yield from self.glide({hand_key(VISITOR): self.hand(VISITOR, at, _WAVING_HEIGHT, spread=True)}, 0.55)
        yield from self.withdraw(VISITOR)


def hand_key(player: int) -> str:
    return f"hand {player}"


def _drawn_back(hand: Piece) -> Piece:
    x, y = toward(hand.angle)
    depth = _OUT_OF_SIGHT + hand.at[0] * x + hand.at[1] * y
    return replace(hand, at=(hand.at[0] - x * depth, hand.at[1] - y * depth))


def _seconds_for(start: Spot, end: Spot) -> float:
    return max(dist(start, end) / _HAND_SPEED, _SHORTEST_REACH_SECONDS)
