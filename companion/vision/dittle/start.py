"""Learns the set from a picture of the starting position."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.arrays import Point, project
from calibration.dittle import CENTRE, CENTRES, SHADE_FEATURES, SIZE, DittleSet, Lens, Placement, similarity
from calibration.errors import CalibrationError
from companion.phrases import phrase, plural, sentences
from companion.vision.dittle import thresholds
from companion.vision.dittle.cover import beside, out_of_picture
from companion.vision.dittle.geometry import fit_geometry, fit_plane, guess_from_tops
from companion.vision.dittle.picture import BoardPicture
from companion.vision.dittle.reader import BoardReader
from companion.vision.dittle.rows import SET_OUT, guesses_from_corners, guesses_from_dice, starting_dice
from companion.vision.dittle.sighting import SQUARES, START, UNKNOWN
from companion.vision.dittle.silhouettes import BASE_ROWS
from companion.vision.dittle.tops import Top, TopsView, shade_distances
from companion.vision.pips.finder import SeenDie
from hardware.camera import Image


def learn_set(image: Image, corners: Sequence[Point] = ()) -> DittleSet:
    """Raises CalibrationError, saying what is wrong, unless the set reads its own picture."""
    if corners:
        return learn_near(image, _likeliest(image, guesses_from_corners(corners, Lens(*image.shape[1::-1]))))
    return learn_near(image, locate(image, starting_dice(image)))


def locate(image: Image, dice: Sequence[SeenDie]) -> Placement:
    """A first placement, from two facing rows of dice."""
    return _likeliest(image, guesses_from_dice(dice, Lens(*image.shape[1::-1])))


def learn_near(image: Image, guess: Placement) -> DittleSet:
    """`guess` has the dice on ranks 1 and 7, either way round."""
    picture = BoardPicture(image, guess)
    for _ in range(2):
        guess = _refitted(guess, _base_rows(picture, guess))
    tops = _base_rows(picture, guess)
    if (count := sum(top.presence >= thresholds.PRESENT for top in tops)) < len(tops):
        seen = plural(
            "Only {count} of the 14 dice can be seen on the base rows.",
            "Only {count} of the 14 dice can be seen on the base rows.",
            count,
        )
        raise CalibrationError(sentences(seen, SET_OUT, phrase("Keep hands away.")))
    centres = guess.lens.bent(project(guess.tops, [top.centre for top in tops]))
    black, white = np.split(np.array([top.shade for top in tops])[:, 1:].mean(axis=1), 2)
    if np.median(black) > np.median(white):
        guess, centres = guess.moved(similarity(1, 180, CENTRE)), centres[::-1]

    placement = fit_geometry(image, centres, guess)
    picture = BoardPicture(image, placement)
    unshaded = DittleSet(placement, picture.board(placement.floor), np.zeros((2, SHADE_FEATURES)))
    black, white = np.split(BoardReader(unshaded).read(picture, placement).shades[BASE_ROWS], 2)
    learned = replace(unshaded, shades=np.median([white, black], axis=1))
    _check(learned, picture)
    return learned


def _likeliest(image: Image, guesses: Sequence[Placement]) -> Placement:
    picture = BoardPicture(image, guesses[0])

    def dice_accounted_for(guess: Placement) -> float:
        """A die that would lie outside the picture may well be there."""
        seen = np.array([top.presence for top in _base_rows(picture, guess)]) >= thresholds.PRESENT
        return float(np.where(out_of_picture(guess, CENTRES[BASE_ROWS]), 0.5, seen).sum())

    return max(guesses, key=dice_accounted_for)


def _base_rows(picture: BoardPicture, placement: Placement) -> list[Top]:
    """The dice of a row are alike, so one that the pip reader doubts is compared with the others."""
    view = TopsView(picture, placement)
    tops = view.read(BASE_ROWS.tolist())
    return [
        top if top.is_clear else max(top, view.read_again(square, tops), key=lambda top: top.presence)
        for square, top in zip(BASE_ROWS.tolist(), tops, strict=True)
    ]


def _refitted(guess: Placement, tops: list[Top]) -> Placement:
    seen = [index for index, top in enumerate(tops) if top.presence >= thresholds.PRESENT]
    if min(sum(index < SIZE for index in seen), sum(index >= SIZE for index in seen)) < SIZE / 2:
        return guess
    plane = fit_plane(CENTRES[BASE_ROWS[seen]], project(guess.tops, [tops[index].centre for index in seen]))
    die = np.clip(guess.die * np.median([tops[index].scale for index in seen]), *thresholds.DIE_SHARES)
    return guess_from_tops(plane, float(die), guess.lens)


def _check(learned: DittleSet, picture: BoardPicture) -> None:
    if shade_distances(learned.shades[0], learned.shades[1]) < thresholds.SAME_SHADE / 2:
        raise CalibrationError(phrase("The two rows of dice look alike. Give each side the dice of one colour."))
    reader = BoardReader(learned)
    if reader.cover.learned_an_arm:
        raise CalibrationError(
            phrase("Something hides part of the board. Keep hands and sleeves out of the picture.")
        )
    seen = reader.read(picture, learned.placement).sighting
    # Each base square is known to hold something like a six, and the set is learned as well without one or two.
    unknown = np.array(seen.cells) == UNKNOWN
    unread = unknown & np.isin(np.arange(len(SQUARES)), BASE_ROWS)
    unread &= ~out_of_picture(learned.placement, CENTRES)
    excused = beside(unread) & unknown & (unread.sum() <= thresholds.UNREAD_AT_START)
    for square, cell, wanted, let_off in zip(SQUARES, seen.cells, START, excused, strict=True):
        if cell == wanted or let_off:
            continue
        if square in seen.covered:
            raise CalibrationError(
                phrase(
                    "Something hides {square}. Clear the board of all but the dice, and keep it all in view.",
                    square=square,
                )
            )
        if cell == UNKNOWN:
            raise CalibrationError(
                phrase(
                    "{square} cannot be read. Straighten its die, add light or move the lamp aside.", square=square
                )
            )
        if cell[0] == wanted[0]:
            raise CalibrationError(
                phrase(
                    "The die on {square} shows {top}. Turn it to 6, with 3 toward its owner.",
                    square=square,
                    top=cell[1],
                )
            )
        fault = phrase("{square} is not as a game starts.", square=square)
        raise CalibrationError(sentences(fault, SET_OUT, phrase("Leave the other squares empty.")))
