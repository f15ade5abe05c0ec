"""Advice on framing, given before anything about the set is known."""

import numpy as np

from companion.phrases import phrase
from companion.vision.core.plane import whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Cluster, Widths, find_clusters, nodes_of
from companion.vision.dotto.outlines import (
    COMPASS,
    Spot,
    colours_of,
    dots_on_white,
    find_outlines,
    find_spots,
    sample,
)
from companion.vision.light import is_covered
from hardware.camera import Image

_RIM = 0.6
_FEWEST_IN_PATTERN = 5

NO_DICE = phrase("No dice can be made out. Put some in view with their colours up, or move the camera closer.")
TOO_FAR = phrase(
    "The camera is too far away. Move it closer, until the grid and the cards fill most of the picture."
)
CUT_OFF = phrase("The grid is cut off. Move it, or the camera, until there is some table all round it.")


def advise(image: Image, size: int) -> list[str]:
    spots = find_spots(find_outlines(image, whole(image)))
    dots = [dot for dot in dots_on_white(image, spots) if _is_on_a_face(image, dot)]
    if len(dots) < thresholds.FEWEST_DICE:
        return [NO_DICE]
    die_dot = sorted(dot.width for dot in dots)[-thresholds.FEWEST_DICE]
    squares = [
        spot for spot in spots if not spot.round and die_dot < spot.width < thresholds.CELL_IN_DOTS[1] * die_dot
    ]
    clusters = list(find_clusters(dots, size, Widths()))
    # More squares than the grid, the dice and a card can account for are a tablecloth's.
    if len(squares) <= 2 * size * size + 10:
        clusters += find_clusters(dots + squares, size, Widths())
    cut_off = any(_is_cut_off(cluster, image, size, die_dot) for cluster in clusters)
    faults = {TOO_FAR: die_dot < thresholds.SMALLEST_DIE_DOT, CUT_OFF: cut_off}
    return [advice for advice, due in faults.items() if due]


def fault_in_empty(image: Image, size: int) -> str:
    spots = find_spots(find_outlines(image, whole(image)))
    if not spots or is_covered(image):
        return phrase("Nothing can be made out. Uncover the camera, light the table, and take it again.")
    if _shows_pattern(dots_on_white(image, spots), size):
        return phrase("A pattern is in view. Empty the grid, turn every card face down, and take it again.")
    return ""


def _is_on_a_face(image: Image, dot: Spot) -> bool:
    """Whether the white round a dot soon ends, unlike a pale table round a token."""
    beyond = sample(image, dot.centre + 1.05 * dot.width * COMPASS, 0) / colours_of(image, [dot])[1]
    return bool((abs(beyond - 1).max(axis=1) > thresholds.OFF_WHITE).sum() > 2)


def _shows_pattern(dots: list[Spot], size: int) -> bool:
    """Two neat rows are only dice put ready, and dots with others among them are only a picture."""
    return any(
        len(cluster.nodes) >= _FEWEST_IN_PATTERN
        and min(np.ptp(cluster.nodes.real), np.ptp(cluster.nodes.imag)) > 1
        and cluster.lattice.pitch < thresholds.CELL_IN_DOTS[1] * cluster.spots[0].width
        and _is_tidy_block(cluster)
        and not any(_is_among(dot, cluster) for dot in dots if dot not in cluster.spots)
        for cluster in find_clusters(dots, size, Widths())
    )


def _is_among(dot: Spot, cluster: Cluster) -> bool:
    return bool(abs(cluster.lattice.nodes_at(dot.centre) - cluster.nodes).min() < 1.2)


def _is_tidy_block(cluster: Cluster) -> bool:
    """Loose dice fall into rows now and then, but not side by side in rows and columns."""
    nodes, places = cluster.nodes, cluster.lattice.nodes_at([spot.centre for spot in cluster.spots])
    across, down = (np.isin(nodes + step, nodes).sum() for step in (1, 1j))
    return bool(across and down and across + down > 2 and abs(places - nodes).mean() < thresholds.TIDY)


def _is_cut_off(cluster: Cluster, image: Image, size: int, die_dot: float) -> bool:
    """Whether the grid that holds these cells runs off the picture."""
    if not (
        thresholds.CELL_IN_DOTS[0] < cluster.lattice.pitch / die_dot < thresholds.CELL_IN_DOTS[1]
        and _is_tidy_block(cluster)
    ):
        return False
    nodes, (height, width) = cluster.nodes, image.shape[:2]
    spare = (max(0, size - 1 - int(np.ptp(axis))) for axis in (nodes.real, nodes.imag))
    first = complex(nodes.real.min(), nodes.imag.min()) - nodes_of(*(cells + 1 for cells in spare))
    corners = cluster.lattice.at(first[:, None] - _RIM * (1 + 1j) + nodes_of(2, 2) * (size - 1 + 2 * _RIM))
    inside = (corners.real > 0) & (corners.real < width) & (corners.imag > 0) & (corners.imag < height)
    hidden_cells = len(nodes) < size * size and not inside.all() and _fills_its_rows(cluster)
    return bool(hidden_cells or not inside.all(axis=1).any())


def _fills_its_rows(cluster: Cluster) -> bool:
    """A solid block that stops short, by the picture's edge, goes on beyond it."""
    return bool(len(cluster.nodes) == (np.ptp(cluster.nodes.real) + 1) * (np.ptp(cluster.nodes.imag) + 1))
