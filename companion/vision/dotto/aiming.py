"""Advice on framing, given before anything about the set is known."""

from companion.vision.dotto.lattice import Widths, find_clusters
from companion.vision.dotto.outlines import dots_on_white, find_outlines, find_spots, whole
from hardware.camera import Image

# A die's dot is a little wider than a card's, which needs about 12 pixels.
_SMALLEST_DIE_DOT = 18
_FEWEST_DICE = 3
_NEAR_BORDER = 0.9

TOO_FAR = "The camera is too far away. Move it closer, until the grid and the cards fill most of the picture."
CUT_OFF = "The grid is cut off. Move it, or the camera, until there is some table all round it."


def advise(image: Image, size: int) -> list[str]:
    spots = find_spots(find_outlines(image, whole(image)))
    dots = dots_on_white(image, spots)
    if len(dots) < _FEWEST_DICE:
        return ["No dice can be made out. Put some in view with their colours up, or move the camera closer."]
    die_dot = sorted(dot.width for dot in dots)[-_FEWEST_DICE]
    advice = [TOO_FAR] if die_dot < _SMALLEST_DIE_DOT else []
    return advice + [CUT_OFF] * _grid_is_cut_off(image, spots, size, die_dot)


def fault_in_empty(image: Image, size: int) -> str:
    spots = find_spots(find_outlines(image, whole(image)))
    if not spots:
        return "Nothing can be made out in the picture. Uncover the camera, light the table, and take it again."
    if any(
        len(cluster.nodes) > 4 and _is_block(cluster)
        for cluster in find_clusters(dots_on_white(image, spots), size, Widths())
    ):
        return "A pattern is in view. Empty the grid, turn every card face down, and take the picture again."
    return ""


def _is_block(cluster):
    return True


def _grid_is_cut_off(image, spots, size, die_dot):
    return False
