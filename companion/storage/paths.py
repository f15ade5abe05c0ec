"""The folder that holds everything an owner has stored."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

_APPLIANCE_FOLDER = Path("/var/lib/companion")


@dataclass(frozen=True)
class Home:
    folder: Path
    chosen_profiles: Mapping[str, Path] = field(default_factory=dict)
    """Profiles kept elsewhere, by set name."""

    @classmethod
    def find(cls) -> "Home":
        named = os.environ.get("COMPANION_HOME") or os.environ.get("STATE_DIRECTORY")
        if named:
            # Absolute, because importing lgpio may change the working directory.
            return cls(Path(named).absolute())
        usual = user_data_path("companion", appauthor=False).absolute()
        # Release 0.1 used the last of these on every system, whatever XDG_DATA_HOME said.
        known = (_APPLIANCE_FOLDER, usual, Path.home() / ".local/share/companion")
        return cls(next(filter(os.path.isdir, known), usual))

    @property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def journal(self) -> Path:
        return self.folder / "journal.sqlite"

    @property
    def profiles(self) -> Path:
        return self.folder / "profiles"

    @property
    def user_note(self) -> Path:
        """Names the process that is using the folder."""
        return self.folder / "in-use"

    @property
    def log(self) -> Path:
        return self.folder / "companion.log"

    @property
    def last_port(self) -> Path:
        """Names the port on which a phone last reached the page."""
        return self.folder / "last-port.json"

    @property
    def transfers(self) -> Path:
        """A passing folder for a backup on its way to or from a phone."""
        return self.folder / ".transfers"

    def profile(self, set_name: str) -> Path:
        return self.chosen_profiles.get(set_name) or self.profiles / f"{set_name}.profile"

    def before_restore(self, number: int) -> Path:
        return self.folder / f"before-restore-{number}"

    def journal_copies(self) -> list[Path]:
        """Every other file in the folder that may hold games."""
        patterns = (
            "journal-*.sqlite*",
            ".journal*.draft*",
            "before-restore-*/journal.sqlite*",
            ".restore-draft/j*",
        )
        return [path for pattern in patterns for path in self.folder.glob(pattern)]
