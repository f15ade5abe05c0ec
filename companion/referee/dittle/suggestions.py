"""Moves that the table asks for or recommends, in words that a child can follow. They are not calls."""

from companion.core.events import Event, Json, Sound
from companion.opponent.hints import Hint
from companion.opponent.situation import Option
from companion.phrases import listed, phrase, sentences


def table_move(option: Option) -> Event:
    text = sentences(phrase("My move!"), _how(option), _top(option))
    return Event(0, "table_move", text, _data(option), Sound.TURN)


def hinted(hint: Hint) -> Event:
    text = sentences(phrase("Try this."), _how(hint.option), hint.reason)
    return Event(0, "hint", text, _data(hint.option), Sound.TICK)


def _data(option: Option) -> Json:
    return {"from": option.origin, "to": option.target, "path": list(option.path), "tops": option.tops}


def _how(option: Option) -> str:
    origin, first, *further = option.path
    if not option.tilts:
        return phrase("Hop from {origin} to {squares}.", origin=origin, squares=listed([first, *further]))
    if further:
        return phrase(
            "Tilt from {origin} to {target}, then hop to {squares}.",
            origin=origin,
            target=first,
            squares=listed(further),
        )
    return phrase("Tilt from {origin} to {target}.", origin=origin, target=first)


def _top(option: Option) -> str:
    return phrase("It will show {tops}.", tops=listed(option.tops, either=True))
