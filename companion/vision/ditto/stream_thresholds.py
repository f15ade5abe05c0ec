"""Every threshold for following a Ditto! table in a stream. A cell is as in the vision core."""

CELLS_ACROSS = 96
"""A card is then some twelve cells long."""

# When to read
REST = 0.3
"""Seconds. A hand that is laying a card stops for less."""
GATHER = 0.27
"""Seconds for which a change waits for others that are still moving, since one reading of them all is cheaper."""
UPKEEP = 0.4
"""Seconds between corrections of the bare table for the light."""
DOUBT_LASTS = 3.0
"""Seconds for which a doubtful card is read again, in case a frame was blurred or a shadow was passing."""
UPSET = 0.5
"""Of the picture. If more has changed and come to rest, it was the camera or a lamp, so start afresh."""

# Cards
LEAST_THING = 6
"""Cells. Less that differs from the bare table is not even a pale card's print."""
DISTURBED = 0.04
"""Of a card's cells. If more have changed, it may no longer be what was read."""
GONE = 0.3
"""Of the cells by which a card differed from the bare table. If fewer still do, it has been taken."""
REPLACED = 0.3
"""The overlap from which a card that is found accounts for one that is not."""
SAME_POSE = 0.9
"""The overlap from which two readings are of a card that has not moved."""
FINGER = 3
"""Cells along a card's edge. So much of an arm may be holding it."""
HAND = 0.12
"""Of the cells round a card. If so many are covered, what covers them may hide the card too."""
LONGEST_HOLD = 3.0
"""Seconds. A hand that stays by a card for longer is resting there."""
CLUTTER = 0.6
"""Of a card's area. A smaller thing is no heap of cards."""

# The edges of a card beneath
RIM = (0.035, 0.085)
"""Card widths outside a card's edge: past its own shadow, and short of a neighbour."""
RIM_STEP = 0.22
"""Natural log of brightness, by which a card differs from the table. Shading and noise differ by less."""
RIM_SHARE = 0.06
"""Of the rim. One short side is a fifth of it."""
