"""What someone does to the table with a mouse or a finger, as scripts."""

from dataclasses import dataclass, replace
from math import dist

from companion.simulator.lens import Spot
from companion.simulator.motion import VISITOR, Script, hand_key
from companion.simulator.pieces import Cube, Piece, Slab
from companion.simulator.scene import Scene

_LIFT = 30.0
_LONGEST_DRAG_SECONDS = 30.0


@dataclass
class Drag:
    """One drag. `pixel` follows the pointer until it lets go."""

    pixel: Spot
    holding: bool = True


def piece_under(scene: Scene, pixel: Spot) -> str | None:
    def off_centre(key: str) -> float:
        piece = scene.pieces[key]
        return dist(scene.room.lens.spot_under(pixel, piece.top), piece.at) / _radius(piece)

    nearest = min(scene.loose(), key=off_centre, default=None)
    return nearest if nearest and off_centre(nearest) < 1 else None


def drag(scene: Scene, key: str, drag: Drag) -> Script:
    was, began, lens = scene.pieces[key], scene.now, scene.room.lens
    while drag.holding and scene.now - began < _LONGEST_DRAG_SECONDS:
        held = replace(was, at=lens.spot_under(drag.pixel, was.top + _LIFT), lift=_LIFT)
        scene.pieces |= {key: held, hand_key(VISITOR): scene.hand(VISITOR, held.at, held.top)}
        yield
    goal = scene.dropped(key, was, lens.spot_under(drag.pixel, was.top))
    yield from scene.carry(VISITOR, key, goal, 0.18, hop=0)
    yield from scene.withdraw(VISITOR)


def poke(scene: Scene, key: str) -> Script:
    return scene.glide({key: scene.poked(key)}, 0.16, hop=8)


def _radius(piece: Piece) -> float:
    if isinstance(piece, Slab):
        return max(piece.face.size) * 0.55
    assert isinstance(piece, Cube)
    return piece.size * 0.8
