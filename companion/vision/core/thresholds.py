"""Every threshold of the core. A cell is one pixel of the small view in which a stream is followed."""

# Change
LEAST_STEP = 0.1
"""Natural log of brightness. A smaller step between two views is flicker or compression."""
STEP_OVER_NOISE = 3.5
"""Times the interquartile range of the steps between frames, which is about five standard deviations."""
SPECK = 3
"""Cells. Fewer together are noise."""
JOIN = 5
"""Cells. Changes nearer than this are one thing."""

# Illumination
BLACK_LEVEL = 24
"""Grey levels added before a logarithm, so that the noise in black is not taken for contrast."""
LIGHT_GRAIN = 8
"""Cells. Light varies more broadly than this, and print more finely."""
RELIGHT = 0.19
"""Seconds between corrections for the light. Someone leaning over the table shades little in that time."""
RENEW = 0.75
"""Seconds between fresh views of the bare table. Sun fades by less than a step in that time."""
DEEPEST_SHADE = 0.62
"""A share of the brightness beside it. Daylight and a room's lamps leave at least this in a shadow."""
SHADOW_HUE = 1.7
"""Steps by which a shadow may shift a hue, since it takes more from a colour's stronger channels."""
SHARP_STEP = 0.15
"""Natural log, across three cells. The shadow of someone who leans over the table has a softer edge."""
SHADOW_FIT = 0.6
"""A share of a plain surface's variance. An edge that explains less is the surface's own."""

# Plane
LEAST_SHIFT = 0.08
"""Cells. Landmarks cannot be placed more finely, so a smaller shift is left alone."""
STRAY = 0.3
"""Cells. A landmark further than this from where the others put it has moved by itself."""
DISSENT = 0.2
"""A share of the landmarks. If so many stayed where they were, something moved, but not the camera."""

# Watcher
ARM_RESTS = 0.45
"""Seconds. A hand pauses for less than this in the middle of a move."""
PART_OF_THE_TABLE = 6.0
"""Seconds. What has not stirred for so long is no longer treated as an arm."""
RETRIES = (0.3, 30.0)
"""Seconds before the first and the last second look at a quiet table. The wait doubles in between."""

# Cards
LONGEST_SLIDE = 2.0
"""Seconds. A card that appears so soon after its like has gone from elsewhere is that card."""
LONGEST_CARRY = 20.0
"""Seconds. A card that was away for longer has been shuffled in, and counts when it is laid again."""
