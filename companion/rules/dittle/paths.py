"""Where a die can go. This depends on which squares are taken, and never on a face."""

from collections import deque
from collections.abc import Collection, Iterator

from companion.rules.dittle.squares import NEIGHBOURS, Direction

Path = tuple[str, ...]


def hop_chains(start: Path, ways: Collection[Direction], taken: Collection[str]) -> Iterator[Path]:
    """The shortest way to each landing that hops can reach from the end of `start`."""
    reached, queue = set(start), deque([start])
    while queue:
        path = queue.popleft()
        for way in ways:
            crossed = NEIGHBOURS[path[-1]].get(way)
            if crossed is None or crossed not in taken:
                continue
            landing = NEIGHBOURS[crossed].get(way)
            if landing and landing not in taken and landing not in reached:
                reached.add(landing)
                queue.append((*path, landing))
                yield queue[-1]


def routes(
    origin: str, ways: Collection[Direction], taken: Collection[str], *, hops: bool, turning: bool
) -> Iterator[tuple[Direction | None, Path]]:
    """Each route from `origin`, with the direction of its opening tilt if it has one."""
    others = {square for square in taken if square != origin} if hops else taken
    for way in ways:
        beside = NEIGHBOURS[origin].get(way)
        if beside and beside not in others:
            yield way, (origin, beside)
            if hops:
                yield from ((way, path) for path in hop_chains((origin, beside), ways, others))
    if hops:
        for allowed in [ways] if turning else [[way] for way in ways]:
            yield from ((None, path) for path in hop_chains((origin,), allowed, others))
