"""Which game, and which moment of it, a command from the page answers."""

from dataclasses import dataclass

from companion.errors import CompanionError
from companion.phrases import phrase


class StaleError(CompanionError):
    """The command answers something that has passed, as the second of a double tap does."""


@dataclass(frozen=True)
class Moment:
    """Both are opaque to the page. None matches any."""

    game: str | None = None
    moment: str | None = None

    def check_is(self, now: "Moment") -> None:
        if self.game not in (None, now.game):
            raise StaleError(phrase("That was meant for a game that has left the table, so nothing was done."))
        if self.moment not in (None, now.moment):
            raise StaleError(phrase("Play had moved on, so nothing was done. Look again."))


ANY_MOMENT = Moment()
