"""Simulated games saved as video, so that the measured processes carry none of the simulator's cost."""

import json
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from companion.core.events import Command
from companion.storage.paths import Home
from hardware.camera import Frame, Image
from hardware.clip import ClipCamera, ClipWriter

FPS = 15
TIMER_SEED = 0


def film(game: str, folder: Path) -> None:
    """Writes GAME.mp4, GAME.json (the button and commands at each frame) and the set's profile."""
    from companion.service.moment import ANY_MOMENT, Moment
    from companion.simulator.scene import scene_for
    from companion.simulator.simulation import Simulation

    scene = scene_for(game)
    cues: list[dict[str, Any]] = []
    asked: list[Command] = []
    with (
        Simulation(scene, Home(folder), fps=FPS, timer_seed=TIMER_SEED) as simulation,
        ClipWriter(clip(folder, game), FPS) as video,
    ):
        simulation.set_up()
        ask = simulation.loop.ask

        def noting(command: Command, meant_for: Moment = ANY_MOMENT) -> Future[None]:
            asked.append(command)
            return ask(command, meant_for)

        simulation.loop.ask = noting  # type: ignore[method-assign]
        for script in (
            scene.start(simulation.panel, scene.family, scene.house_rules),
            scene.play(simulation.panel),
        ):
            for _ in script:
                cues.append({"down": simulation.panel.pressed, "asked": [[c.name, dict(c.args)] for c in asked]})
                asked.clear()
                simulation.step()
                assert simulation.controller.frame
                video.write(simulation.controller.frame.image)
    (folder / f"{game}.json").write_text(json.dumps(cues))


def clip(folder: Path, game: str) -> Path:
    return folder / f"{game}.mp4"


def unreel(folder: Path, game: str) -> Iterator[tuple[Image, bool, list[Command]]]:
    """Each frame, whether the button is down, and what the phone sent."""
    cues = json.loads((folder / f"{game}.json").read_text())
    with ClipCamera(clip(folder, game)) as frames:
        for frame, cue in zip(frames, cues, strict=False):
            yield frame.image, cue["down"], [Command(name, args) for name, args in cue["asked"]]


class ClipPlayer:
    """A camera that shows whatever frame it was last given."""

    frame: Frame

    def capture(self) -> Frame:
        return self.frame

    def close(self) -> None:
        """It holds nothing."""
