"""The phones that were admitted. Only a hash of each token is kept, so the file lets nobody in."""

import hashlib
import json
import logging
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from calibration.files import write_atomically
from calibration.schema import json_fields, parse
from companion.phrases import phrase, sentences

FORMAT_VERSION = 2
"""Version 1 had no guests, and a release that reads only that would take them for owners."""
MAX_PHONES = 50
_ID_LENGTH = 12

_log = logging.getLogger("companion")


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@json_fields("id", "name", "admitted", "guest")
@dataclass(frozen=True)
class Phone:
    digest: str
    name: str
    admitted: str
    """Wall-clock UTC, for show only."""
    guest: bool = False
    """A guest may only watch."""

    @property
    def id(self) -> str:
        return self.digest[:_ID_LENGTH]


class Phones:
    """Safe from any thread. If the file cannot be used, the list lives in memory and `warning` says so."""

    def __init__(self, path: Path, on_change: Callable[[], None] = lambda: None) -> None:
        self._on_change = on_change
        self.warning: str | None = None
        self._path = path
        self._changing = threading.Lock()
        self._may_write = True
        # Replaced whole at each change, so that readers never wait for the disk.
        self._by_digest = {phone.digest: phone for phone in self._load()}

    def all(self) -> list[Phone]:
        return list(self._by_digest.values())

    def holding(self, token: str) -> Phone | None:
        return self._by_digest.get(digest_of(token))

    def add(self, digest: str, name: str, *, guest: bool = False) -> None:
        """When the list is full, the guest admitted longest ago makes way, or else the phone."""
        phone = Phone(digest, name, datetime.now(UTC).isoformat(timespec="seconds"), guest)
        with self._changing:
            others = [other for other in self.all() if other.digest != digest]
            if len(others) >= MAX_PHONES:
                others.remove(next((other for other in others if other.guest), others[0]))
            self._keep([*others, phone])

    def make_guest(self, phone_id: str, guest: bool) -> bool:
        with self._changing:
            known = any(phone.id == phone_id for phone in self.all())
            if known:
                self._keep(
                    [replace(phone, guest=guest) if phone.id == phone_id else phone for phone in self.all()]
                )
        return known

    def forget(self, phone_id: str) -> bool:
        with self._changing:
            others = [phone for phone in self.all() if phone.id != phone_id]
            known = len(others) < len(self._by_digest)
            if known:
                self._keep(others)
        return known

    def _keep(self, phones: list[Phone]) -> None:
        if self._may_write:
            stored = {"version": FORMAT_VERSION, "phones": [asdict(phone) for phone in phones]}
            try:
                write_atomically(self._path, json.dumps(stored, indent=1).encode(), mode=0o600)
                self.warning = None
            except OSError as error:
                self._warn_unsaved(
                    phrase(
                        "Cannot write {path}: {reason}. Free some space, or make its folder writable.",
                        path=self._path,
                        reason=error.strerror,
                    )
                )
        self._by_digest = {phone.digest: phone for phone in phones}
        self._on_change()

    def _load(self) -> list[Phone]:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["version"] > FORMAT_VERSION:
                self._leave_alone(phrase("{path} is from a newer companion. Upgrade this one.", path=self._path))
                return []
            return list(parse(stored["phones"], list[Phone]))
        except FileNotFoundError:
            pass
        except OSError as error:
            self._leave_alone(
                phrase("Cannot read {path}: {reason}. Make it readable.", path=self._path, reason=error.strerror)
            )
        except (ValueError, KeyError, TypeError, RecursionError):
            self._set_aside()
        return []

    def _set_aside(self) -> None:
        names = (self._path.with_stem(f"{self._path.stem}-damaged-{number}") for number in count(1))
        try:
            aside = self._path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self._leave_alone(phrase("{path} is damaged. Delete it.", path=self._path))
        else:
            self._warn(
                phrase(
                    "The list of phones was damaged, so admit each one again. The old list is kept as {path}.",
                    path=aside,
                )
            )

    def _leave_alone(self, why: str) -> None:
        self._may_write = False
        self._warn_unsaved(why)

    def _warn_unsaved(self, why: str) -> None:
        self._warn(sentences(phrase("Admitting or forgetting a phone lasts only until the next restart."), why))

    def _warn(self, text: str) -> None:
        self.warning = text
        _log.warning("%s", text)
