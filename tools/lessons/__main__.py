"""`python -m tools.lessons`. Sets up a simulated table, makes it hard, and corrects each misreading once."""

import argparse
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from calibration.errors import CalibrationError
from calibration.profile import Profile
from calibration.schema import to_json
from companion.core.events import Json
from companion.games import game_named
from companion.rules.dotto import Mark, judge
from companion.simulator.scene import Scene, scene_for
from companion.storage.profiles import teach
from companion.vision.base import Hints, Observer
from hardware.camera import Image
from tools.lessons.hardships import HARDSHIPS, Hardship

PLAYED, UNTAUGHT, ORDINARY = 8, 12, 4
"""Positions on each table: in which misreadings are corrected, only judged, and judged without the hardship."""
_SAME_CARD = 50  # pixels
_NUDGE = 0.15  # millimetres, so that a second frame does not share the first one's pixels


@dataclass(frozen=True, eq=False)
class Shot:
    image: Image
    truth: Json

    @property
    def correction(self) -> Json:
        return {key: self.truth[key] for key in ("complete", "board", "cards") if key in self.truth}

    def faults(self, observer: Observer[Any]) -> tuple[bool, int]:
        """Whether players would have to correct it, and how many cells or calls are wrong rather than in doubt."""
        seen = to_json(observer.read(self.image))
        if "cards" in seen:
            return self._card_faults(seen["cards"])
        misread = any(seen[key] != value for key, value in self.correction.items())
        if "board" in seen:
            cells = zip(" ".join(seen["board"]).split(), " ".join(self.truth["board"]).split(), strict=True)
            return misread, sum(cell not in ("?", true) for cell, true in cells)
        wrong = int(seen["complete"] and not self.truth["complete"])
        for part in ("pattern", "grid"):
            if seen[part] and self.truth[part]:
                named = tuple(None if cell == "?" else cell for row in seen[part] for cell in row)
                wrong += judge(self.truth[part], named).marks.count(Mark.WRONG)
        return misread, wrong

    def _card_faults(self, seen: list[Json]) -> tuple[bool, int]:
        named = [card for card in seen if card["card"] != "?"]
        right = sum(
            any(card["card"] == true["card"] and math.dist(card["at"], true["at"]) < _SAME_CARD for card in named)
            for true in self.truth["cards"]
        )
        return right < len(self.truth["cards"]), len(named) - right


@cache
def set_up(game: str, seed: int) -> Profile:
    return teach(
        game_named(game).learner(), scene_for(game, seed).setup_pictures(), Hints(), lambda _: None
    ).profile


def _next_position(scene: Scene, photograph: Callable[[Scene], Image], *, finished: bool) -> Shot:
    """Dotto is seldom misjudged unless its grid is `finished`."""
    scene.scatter()
    while finished and scene.truth().get("complete") is False:
        scene.scatter()
    return Shot(photograph(scene), scene.truth())


def _another_frame(scene: Scene, photograph: Callable[[Scene], Image]) -> Shot:
    for key, piece in scene.pieces.items():
        scene.pieces[key] = replace(piece, at=(piece.at[0] + _NUDGE, piece.at[1] + _NUDGE))
    return Shot(photograph(scene), scene.truth())


def measure(hardship: Hardship, seed: int) -> Counter[str]:
    game, scene, counts = game_named(hardship.game), scene_for(hardship.game, seed), Counter[str]()
    profile = set_up(game.name, seed)
    before = after = game.observer(profile)
    for _ in range(PLAYED):
        shot = _next_position(scene, hardship.photograph, finished=True)
        if not shot.faults(after)[0]:
            continue
        counts["corrected"] += 1
        try:
            profile = game.learner().teach(profile, shot.image, shot.correction)
        except CalibrationError:
            continue
        after = game.observer(profile)
        counts["kept"] += 1
        counts["gone in the next frame"] += not _another_frame(scene, hardship.photograph).faults(after)[0]
    for number, photograph in enumerate([hardship.photograph] * UNTAUGHT + [Scene.picture] * ORDINARY):
        shot = _next_position(scene, photograph, finished=number % 3 > 0)
        (was_misread, was_wrong), (misread, wrong) = shot.faults(before), shot.faults(after)
        counts.update({"other positions": 1, "misread before": int(was_misread), "misread after": int(misread)})
        counts.update(
            {"newly misread": int(misread > was_misread), "wrong before": was_wrong, "wrong after": wrong}
        )
        counts["newly wrong"] += wrong > was_wrong
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help="games or hardships")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    args, totals = parser.parse_args(), dict[str, Counter[str]]()
    for hardship in HARDSHIPS:
        if not args.only or {hardship.game, hardship.name} & set(args.only):
            counts = Counter[str]()
            for seed in args.seeds:
                counts.update(measure(hardship, seed))
            totals.setdefault(hardship.game, Counter()).update(counts)
            _show(f"{hardship.game}, {hardship.name}", counts)
    for game, counts in totals.items():
        _show(game, counts)


def _show(title: str, counts: Counter[str]) -> None:
    print(f"{title}: {', '.join(f'{count} {name}' for name, count in counts.items())}", flush=True)


if __name__ == "__main__":
    main()
