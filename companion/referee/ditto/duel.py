"""Duels as families play them: out of turn, with face-down cards and no word said, or not to the end."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

from companion.rules.ditto import DittoState
from companion.rules.ditto.state import drawn

FaceDown: TypeAlias = Mapping[int, int | None]
"""How many cards each duellist has laid face down. None means some, which cannot be counted."""


def due(state: DittoState) -> tuple[int, ...]:
    """Who shows a card next, whether or not the wagers are done."""
    return () if state.over else state.duellists or state.players_in


def opened_by(state: DittoState, player: int) -> DittoState:
    """Whoever really wagers first has opened, even if it was another's turn."""
    if state.stake is not None or player not in state.to_wager:
        return state
    place = state.to_wager.index(player)
    return replace(state, to_wager=state.to_wager[place:] + state.to_wager[:place])


def counted_wagers(state: DittoState, face_down: FaceDown) -> Iterator[tuple[int, int, DittoState]]:
    """Each wager that the face-down cards stand for: the player, their total, and the state after it."""
    state = opened_by(state, max(state.to_wager, key=lambda player: face_down.get(player) or 0, default=0))
    while legal := state.legal_wagers:
        player = state.to_wager[0]
        count = face_down.get(player, 0)
        if count is None and state.stake:
            count = legal[0]
        if not count or count < legal[0]:
            return
        cards = min(count, legal[-1])
        state = state.wager(cards)
        yield player, cards, state


def left_unsettled(state: DittoState) -> DittoState:
    """Nobody knows who folded, so for now nobody loses a card."""
    if state.stake is None:
        state = state.wager(0)
    holdings = tuple(drawn(replace(held, in_play=0, deck=held.deck + held.in_play)) for held in state.holdings)
    return replace(state, holdings=holdings, duellists=(), to_wager=(), wagers=())
