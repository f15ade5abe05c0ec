"""How the picture looked when the camera last metered and focused, and whether doing so again would help."""

from companion.vision.light import DIM_HIGHLIGHTS, sharpness
from companion.vision.summary import Summary
from hardware.camera import Image

_MORE_BURNT_SHARE = 0.005  # of the picture: a few white faces
_BRIGHTER, _DARKER = 1.2, 1.6  # times the median level: more than a hand or a card brings about
_POOR_BURNT_SHARE, _POOR_HIGHLIGHTS = 0.1, 90  # of the picture, and of 255: a metered game does better
_SOFT = 0.5  # rendered tables in focus have a sharpness of 0.56 or more
_MAX_VAIN_SCANS = 2  # after that the lens is taken to be dirty


class Baseline:
    """Faults are measured from the last adjustment, so that what it could not cure is not tried for ever."""

    def __init__(self, image: Image) -> None:
        """From the first picture of a camera that has just opened."""
        self._metered = Summary(image)
        # A lamp may have come on while it focused.
        self._incurable_share = 0.0
        self._doubted = False
        self._vain_scans = 0
        self.note_focusing(image)

    def note_metering(self, image: Image) -> None:
        """A bad result may be a lamp switched as the metering ended. Only a second shows that it has no cure."""
        result = Summary(image)
        bad = self._more_burnt(result) or result.highlights < DIM_HIGHLIGHTS <= self._metered.highlights
        self._doubted = bad and not self._doubted
        if not self._doubted:
            self._metered, self._incurable_share = result, result.burnt_share

    def note_focusing(self, image: Image) -> None:
        edges = sharpness(image)
        self._focused, self._focused_on_nothing = Summary(image), edges is None
        if edges is not None:
            self._vain_scans = self._vain_scans + 1 if edges < _SOFT else 0

    def note_rest(self, now: Summary) -> None:
        """Once a glare that had no cure has passed, the next one deserves a try."""
        if now.burnt_share < self._incurable_share / 2:
            self._incurable_share = now.burnt_share

    def allow_more_scans(self) -> None:
        self._vain_scans = 0

    def is_for(self, now: Summary) -> bool:
        """Whether the camera has metered and focused on this very view."""
        return now.same_as(self._metered) and now.same_as(self._focused)

    def relit(self, now: Summary) -> bool:
        """Most of the picture has changed, as it does with a lamp."""
        then = self._metered.median
        return not then / _DARKER <= now.median <= min(then * _BRIGHTER, 254)

    def burnt(self, now: Summary) -> bool:
        clipped = now.clipped_share > self._metered.clipped_share + _MORE_BURNT_SHARE
        return self._more_burnt(now) or (clipped and self.relit(now))

    def badly_lit(self, now: Summary) -> bool:
        """Highlights alone come and go with the cards, so they count only once nothing can be made out."""
        duller = now.highlights * _DARKER < self._metered.highlights
        return self.burnt(now) or (duller and (self.relit(now) or now.highlights < DIM_HIGHLIGHTS))

    def out_of_focus(self, image: Image, now: Summary, *, expecting_pieces: bool = False) -> bool:
        same_view = now.same_as(self._focused)
        if self._vain_scans >= _MAX_VAIN_SCANS or (self._vain_scans and same_view):
            return False
        edges = sharpness(image)
        if edges is None:
            # Far enough out of focus, pieces have no edges at all.
            return expecting_pieces and not same_view
        return self._focused_on_nothing or edges < _SOFT

    def _more_burnt(self, now: Summary) -> bool:
        return now.burnt_share > self._incurable_share + _MORE_BURNT_SHARE


def poorly_lit(now: Summary) -> bool:
    """Worth metering for at a press of the button, even if the last metering left it so."""
    return now.burnt_share > _POOR_BURNT_SHARE or now.highlights < _POOR_HIGHLIGHTS
