"""`./run benchmark [MEASURE...]`. Each step has a process of its own, so that none inherits another's memory."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MEASURES = ("cost", "buzzer", "idle", "history", "memory")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = argparse.ArgumentParser(
        prog="./run benchmark", description="Measure speed and memory on this machine."
    )
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"of {', '.join(MEASURES)} (default: all)")
    parser.add_argument(
        "--clips", type=Path, metavar="FOLDER", help="keep the simulated games here, for next time"
    )
    parser.add_argument("--step", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := set(args.measures) - set(MEASURES):
        parser.error(f"there is no measure {unknown.pop()!r}")
    with tempfile.TemporaryDirectory() as scratch:
        if args.step:
            _run_step(args.step, args.clips, Path(scratch))
            return
        from companion.games import GAME_NAMES

        folder = args.clips or Path(scratch)
        unfilmed = [game for game in GAME_NAMES if not (folder / f"{game}.json").exists()]
        for step in [*unfilmed, *(args.measures or MEASURES)]:
            subprocess.run([sys.executable, "-m", __package__, "--clips", folder, "--step", step], check=True)


def _run_step(step: str, folder: Path, scratch: Path) -> None:
    from companion.storage.paths import Home
    from tools.benchmark import clips, measures

    if step in MEASURES:
        shutil.copytree(folder / "profiles", scratch / "profiles")
        print(f"{step}: {getattr(measures, step)(folder, Home(scratch))}", flush=True)
    else:
        print(f"Filming a simulated game of {step}", file=sys.stderr)
        clips.film(step, folder)


if __name__ == "__main__":
    main()
