"""Learns an older release's profiles again from their own pictures, while the table goes on with them."""

import logging
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from pathlib import Path

from calibration.profile import Profile, load_profile, save_profile, write_profile
from calibration.versions import original_of, previous_of
from companion.errors import CompanionError
from companion.games import all_games
from companion.games.game import Game
from companion.storage import profiles
from companion.storage.paths import Home

_log = logging.getLogger("companion")


@dataclass(frozen=True)
class _Upgrade:
    path: Path
    edition: int
    old: bytes
    new: Profile | None
    """None if the pictures would not teach again."""


class Upgrades:
    """Each edition has one try. The original that it keeps marks the try, so going back is not undone."""

    def __init__(self, home: Home, worker: Executor) -> None:
        self._home = home
        self._worker = worker
        self._jobs: list[Future[_Upgrade | None]] = []

    def begin(self) -> None:
        sets = [game for game in all_games() if game.name == game.set_name]
        self._jobs = [self._worker.submit(_relearn, game, self._home.profile(game.set_name)) for game in sets]

    def poll(self) -> bool:
        """Save one that is ready, and say whether there was one."""
        if not (self._jobs and self._jobs[0].done()):
            return False
        try:
            if upgrade := self._jobs.pop(0).result():
                _save(upgrade)
                return True
        except (CompanionError, OSError) as error:
            _log.warning("A profile was left as it is. %s", error)
        return False


def _relearn(game: Game, path: Path) -> _Upgrade | None:
    if not path.exists():
        return None
    content, old, edition = path.read_bytes(), load_profile(path, game.set_name), game.learner().edition
    if old.edition >= edition or original_of(path, edition).exists():
        return None
    try:
        return _Upgrade(path, edition, content, profiles.relearn(game, old, lambda _: None).profile)
    except CompanionError as error:
        _log.info("%s keeps its older profile. %s", game.title, error)
        return _Upgrade(path, edition, content, None)


def _save(upgrade: _Upgrade) -> None:
    path = upgrade.path
    if path.read_bytes() != upgrade.old:
        return
    write_profile(upgrade.old, original_of(path, upgrade.edition))
    if upgrade.new:
        if not previous_of(path).exists():
            write_profile(upgrade.old, previous_of(path))
        save_profile(upgrade.new, path)
        _log.info("%s was learned again from its own pictures.", path.name)
