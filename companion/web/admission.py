"""Where phones ask to join. Nothing here admits one but `admit`, and only the button reaches that."""

import secrets
import threading
from dataclasses import dataclass

from companion.core.names import MAX_NAME_LENGTH, is_allowed_name, tidy_name
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.web.limits import Clock
from companion.web.phones import Phones, digest_of

ASKING_SECONDS = 120.0
MAX_ASKING = 8


@dataclass(frozen=True)
class _JoinRequest:
    name: str
    guest: bool
    until: float


class Admission:
    """The button cannot say which phone is meant, so it admits one only while no other is asking."""

    def __init__(self, phones: Phones, clock: Clock) -> None:
        self._phones = phones
        self._clock = clock
        self._lock = threading.Lock()
        self._join_requests: dict[str, _JoinRequest] = {}

    def ask(self, name: object, old_token: str, *, guest: bool = False) -> str:
        """Returns a fresh token, which is worth nothing until it is admitted.

        A guest that asks to play keeps its token, so that it can go on watching if nobody lets it.
        """
        known = self._phones.holding(old_token)
        join_request = _JoinRequest(
            known.name if known else _checked_name(name), guest, self._clock() + ASKING_SECONDS
        )
        token = old_token if known else secrets.token_urlsafe(32)
        self.withdraw(old_token)
        with self._lock:
            if len(self._asking()) >= MAX_ASKING:
                raise CompanionError(phrase("Too many phones are asking to join. Try again in two minutes."))
            self._join_requests[digest_of(token)] = join_request
        return token

    def withdraw(self, token: str) -> None:
        with self._lock:
            self._join_requests.pop(digest_of(token), None)

    def state_of(self, token: str) -> str:
        with self._lock:
            asking = self._asking()
            if digest_of(token) not in asking:
                return "admitted" if self._phones.holding(token) else "outside"
            return "asking" if len(asking) == 1 else "crowded"

    @property
    def asking(self) -> bool:
        with self._lock:
            return bool(self._asking())

    def admit(self) -> None:
        with self._lock:
            if not self._asking():
                raise CompanionError(phrase("No phone is asking to join. Ask on the page, then try again."))
            if len(self._join_requests) > 1:
                raise CompanionError(
                    phrase("Several phones are asking to join. Stop all but one, then try again.")
                )
            digest, join_request = self._join_requests.popitem()
            self._phones.add(digest, join_request.name, guest=join_request.guest)

    def _asking(self) -> dict[str, _JoinRequest]:
        self._join_requests = {
            digest: join_request
            for digest, join_request in self._join_requests.items()
            if join_request.until > self._clock()
        }
        return self._join_requests


def _checked_name(given: object) -> str:
    if isinstance(given, str) and is_allowed_name(name := tidy_name(given)):
        return name or "A phone"
    raise CompanionError(
        phrase("Make the phone's name at most {most} printable characters.", most=MAX_NAME_LENGTH)
    )
