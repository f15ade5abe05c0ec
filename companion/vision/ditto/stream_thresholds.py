"""Every threshold for following a Ditto! table in a stream. A cell is as in the vision core."""

CELLS_ACROSS = 96
"""A card is then some twelve cells long."""

# When to read
BETWEEN_LOOKS = 0.09
"""Seconds. No card is laid so quickly, so the frames in between are skipped."""
REST = 0.25
"""Seconds. A hand that is laying a card stops for less."""
GATHER = 0.09
"""Seconds for which a change waits for what adjoins it to come to rest, so that a card is read whole."""
UPKEEP = 0.4
"""Seconds between corrections of the bare table for the light."""
DOUBT_LASTS = 3.0
"""Seconds for which a doubtful card is read again, in case a frame was blurred or a shadow was passing.

A table that stays quiet for longer is searched whole, once.
"""
UPSET = 0.5
"""Of the picture. If more has changed and come to rest, it was the camera or a lamp, so start afresh."""
FIDGET = 0.05
"""Of the picture. So much is always moving at the edge of a real table."""
KNOCK = 1.0
"""Seconds within which the cards leave their places and show at others, if the camera is knocked."""

# Cards
LEAST_THING = 6
"""Cells. A card that differs from the bare table by fewer cannot be followed by that difference."""
CARD_STEP = 0.22
"""Natural log of brightness, by which a card differs from the table. Shading and noise differ by less."""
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
FINGER_WIDTH = 0.12
"""Card widths. A child's finger hides more of the edge."""
SKIN_HUE = 0.17
"""Natural log. Skin and a card's edge differ by this much more in one channel than in another."""
HAND = 0.12
"""Of the cells round a card. If so many are covered, what covers them may hide the card too."""
LONGEST_HOLD = 3.0
"""Seconds. A hand that stays by a card for longer is resting there."""
CLUTTER = 0.6
"""Of a card's area. A smaller thing is no heap of cards."""

# The edges of a card beneath
RIM = (0.025, 0.065)
"""Card widths outside a card's edge: past its own shadow, and short of a neighbour."""
RIM_STEP = 0.15
"""Natural log of brightness. A card's own shadow is fainter there."""
RIM_SHARE = 0.045
"""Of the rim. One short side is a fifth of it."""
EDGE = (-0.04, -0.01)
"""As RIM, but just inside the edge."""
EDGE_SHARE = 0.25
"""If less of that differs from the table, the edge of a card beneath would not show either."""

# Outlines. Distances are in card lengths.
UNMOVED = 0.06
"""Two readings of a card that lies untouched differ by less."""
ONE_PILE = 0.6
"""Between middles. A card is at least this wide."""
MOST_TURN = 0.35
"""Radians by which a nudge turns the picture. Discard piles lie further round the table than this."""
MOST_ZOOM = 1.25
"""The factor by which a nudge enlarges it."""
