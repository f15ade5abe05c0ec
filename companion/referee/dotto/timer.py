"""One round's secret deadline, and whether the camera can vouch for the round."""

from dataclasses import dataclass
from math import inf

from companion.vision.dotto.sighting import DottoSighting

LEAD_IN = 2.0
PHOTO_FINISH = 0.5
# A frame is judged up to this long after its capture, by when a buzzer that was due has already sounded.
LATENCY = 0.4
# A hand that is leaving can pass for a cell, so a view that is younger than this proves no pattern wrong.
STEADY_VIEW = 0.25
LONGEST_FRAME_GAP = 2.0
LONGEST_UNSEEN = 8.0


@dataclass
class Timer:
    deadline: float
    fixed: bool = False
    """A replayed buzzer keeps its time, whatever the handicaps."""
    rung: bool = False
    _paused_until: float = -inf

    def pause_until(self, until: float, t: float) -> None:
        """Stand still from `t` to `until`, in place of what is left of an earlier pause."""
        if self.fixed or self.rung or self.deadline - t < LATENCY:
            return
        self.deadline += max(until, t) - max(self._paused_until, t)
        self._paused_until = until

    @classmethod
    def drawn(cls, seconds: float, t: float) -> "Timer":
        return cls(t + LEAD_IN + seconds, _paused_until=t + LEAD_IN)


class Coverage:
    """What the camera saw of one round, up to its buzzer."""

    def __init__(self, t: float) -> None:
        self.watched = False
        """Whether there was a camera at all."""
        self.interrupted = False
        self.hidden_at_buzzer = False
        self.last_before_buzzer: tuple[float, ...] = ()
        self._began = self._frame_at = self._grid_at = self._card_at = t
        self._hidden_at = -inf

    def see(self, sighting: DottoSighting, t: float, deadline: float) -> None:
        self.watched = True
        if t - self._frame_at > LONGEST_FRAME_GAP or t - max(self._grid_at, self._card_at) > LONGEST_UNSEEN:
            self.interrupted = True
        self._frame_at = max(self._frame_at, t)
        if sighting.empty_grid or (sighting.grid and any(sighting.grid.cells)):
            self._grid_at = t
        if sighting.card:
            self._card_at = t
        if t <= deadline:
            if sighting.grid is None or None in sighting.grid.cells:
                self._hidden_at = t
            self.hidden_at_buzzer = t - self._hidden_at < STEADY_VIEW
            self.last_before_buzzer = (t,)

    def absent(self, t: float) -> bool:
        return self.interrupted or t - self._frame_at > LONGEST_FRAME_GAP

    def saw_until(self, deadline: float) -> bool:
        # With the pile out of view no turn ever passes, and whoever started would always lose.
        no_card = self._card_at == self._began and deadline - self._began >= LONGEST_UNSEEN
        saw_grid = deadline - self._grid_at < LONGEST_UNSEEN
        return saw_grid and not (no_card or self.interrupted) and self._frame_at >= deadline
