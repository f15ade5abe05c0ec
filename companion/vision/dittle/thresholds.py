"""Every threshold for seeing a Dittle board. A contrast is a natural log of brightness."""

# Tops
WORTH_A_LOOK = 0.1
"""The pip reader's chance of a top. Under this, a square is not looked at twice, which halves the work."""
PRESENT = 0.3
"""The chance of a top from which a square may hold a die, even one that cannot be named."""
SURE = 0.8
"""The chance of one value from which a die is named. Half-hidden dice get less."""
BEYOND_DOUBT = 0.95
"""The same, as a share of the chance of any top, for a die that only its shade shows to be there."""
SYMMETRIC = 0.75
"""The correlation of a face with itself upside down. Whole faces reach 0.8, and a finger over one breaks it."""
FLAWLESS = 0.85
"""The same, for a die that only its shade shows to be there. Nearly all whole faces reach it."""
DIAGONAL = 0.3
"""The tangent of twice the angle of a two or three to the grid. Under 8 degrees, it is half of a four or six."""
OFF_CENTRE = 0.36
"""Squares. A die further than this from a square's middle is not clearly on it."""
LEEWAY = 0.1
"""Squares added round a die, since it is seldom straight."""
SECOND_TRIES = 6
"""Unknown squares. With more there is an arm in the way, and trying harder would be wasted."""
CROP_CHANGED = 0.6
"""Standard deviations of a square's thumbnail. Noise changes it less, and one pip more."""

# Shades
BODY_WEIGHT = 0.35
"""Of each channel of a die's body, against the contrast of its pips, which no light changes."""
SAME_SHADE = 0.7
"""A distance between shades. Sun or shadow moves a die's by up to about half of this."""
CLEARLY_ONE_SIDE = 0.6
"""A die's distance from its own side's shade, over that from the other's."""

# Lessons. A misfit is the largest difference between two faces, as a share of their contrast.
SAME_FACE = 0.2
"""The misfit up to which a top is the one in an example."""
PLAIN_FACE = 0.22
"""The misfit up to which a top is an ordinary face, and no lesson may change its value. Usually it is 0.07."""
SAME_SQUARE = 0.25
"""The largest contrast between a bare square and its example. A die's pip or edge makes more."""
IN_VIEW = 0.5
"""The share of a square that other dice must leave to compare."""
ODD_SQUARES = 2
"""Covered squares that one unknown die can account for. More at the board's edge are an arm."""

# Signs that a square is not bare. Each is scaled so that it would reach 1 alone, and they are added.
PLAIN_MARK = 0.1
"""The contrast, over that of the grain, at which a pixel counts wholly as a thin mark."""
MARKED = 0.47
"""The share of a square in thin marks. Slivers of light between shadows reach 0.2."""
FAINT_LINE = 0.45
"""A share of the lines' usual strength. Wear and shadow leave more."""
FADED = 0.22
"""How far under that a square's lines are, on average, as a share. Bare board reaches 0.04."""
SHAPE = (0.45, 0.85)
"""Correlations with the usual profile of a line: that of any edge, and that of a true line."""
MISSHAPEN = 0.85
"""The share of a square's lines that lack that profile. A groove in a die's shadow reaches 0.65."""
OFF_HUE = 0.14
"""The contrast of red to green, against the board's. Shadows from lamps of two colours reach 0.09."""
HUE_DRIFT = 0.15
"""The change in that contrast which is allowed for each unit of shadow or sun."""
BRIGHTNESS = (-1.0, 0.6)
"""The contrasts of the deepest shadow and the brightest sun. Any excess counts as a change of hue."""
NEAR_A_HAND = 0.55
"""The sum that covers a square beside a covered one, since fingers are thinner than the hand."""
GRAIN_ALONE = 0.05
"""The sum for a square that looks as it did at set-up. Any die exceeds it."""
KNOT = 2.0
"""What a one needs beyond that, for each unit of distance from this set's shades. A knot has no outline."""

# Lines and light
LINED = 0.4
"""The share of the pieces of line that are in place on a board that has lines. Chance puts 0.25 there."""
ON_THE_LINE = 0.06
"""Squares. A piece of line this near its place agrees with the grid."""
USUAL_RANK = 0.6
"""The rank, from 0 to 1, of the piece whose strength is the usual one. It holds with half of them under an arm."""
MISSING_LINE = 0.28
"""A share of the usual strength. Only something lying over a line leaves less."""
EDGED = 0.8
"""The share of the grid's outline that must show for it to be relied on. A chequer's may lack half."""
LIGHT_TOLERANCE = 0.3
"""A contrast. Board that is further than this from the smooth light is in shadow or under something."""
STIFFNESS = 0.05
"""In samples. It holds the fit of the grid or the light where too little of the board shows."""

# Set-up
SMALLEST_DIE = 20
"""Pixels along an edge. The pip reader needs as many."""
DIE_SHARES = (0.45, 1.1)
"""A die's edge, in squares. Its top looks larger than it is."""
SQUARENESS = 1.45
"""The longest side of the board in the picture, over the shortest. It allows a lean of about 35 degrees."""
SKEW = 0.35
"""The cosine of the angle between a row and the files: 20 degrees from square."""
UNREAD_AT_START = 2
"""Dice that may be hard to read in the set-up picture. The rest are enough to learn from."""
FOCAL_LENGTH = 0.9
"""Picture widths, as of a usual camera. Only the first guess rests on it."""
PARALLAX_DOUBT = 0.45
"""Squares by which that guess may misplace the grid. More would let it slip by a whole square."""
RISES = (1.02, 1.3)
"""How much larger the tops look than the board, from a camera 40 squares above it down to 3."""
BENDS = (-0.03, 0.03, -0.06, -0.09, -0.12, -0.15, -0.18)
"""The lens distortions that are tried, as `Lens.bend`, from the commonest to a wide webcam's."""
STRAIGHTER = 0.92
"""A share of the lines' misfit. A distortion that gains less is fitting noise."""

# Finding the board again
EDGE_SOFTNESS = 0.04
"""The contrast at which an edge counts half, so that worn lines count too."""
GRAIN_WEIGHT = 0.7
"""Of the grain's likeness against the lines', which are alike on every square."""
LEAST_LIKENESS = 0.45
"""Under this, the board is not in view."""
LIKENESS_IN_PLACE = 0.65
"""From this, a board that has not moved needs no wider search."""
GOOD_LIKENESS = 0.95
"""The same for one that has."""
STAYED = 0.25
"""Squares. A board that is found within this has not moved."""
RELUCTANCE = 0.08
"""Likeness that a move of a whole square must gain, since the grid then looks much the same."""
MOST_DICE = 0.7
"""The share of the dice that a turn or a slip must put back on their squares."""
CLEAR_LEAD = 2
"""Dice more than are in place without it, since one move changes one."""
DRIFT = 0.14
"""Squares by which the lines may lie off their places before the board is sought."""
MOST_SQUARES_CHANGED = 16
"""More than four unseen moves change, so the board itself has moved."""
NEARLY_CLEAR = 3
"""Unknown squares in a reading that still shows which way round the board lies."""
FAR = 0.7
"""Squares from the learned place, beyond which this may be another camera position."""
HIDDEN_FOR = 1.5
"""Seconds for which someone may lean over the board. After that, searches in vain grow further apart."""
RELEARN_GAP = 5.0
"""Seconds between tries at learning a strange board, each of which costs about one."""

# Streams
REST = 0.07
"""Seconds without motion before a reading: two frames, so that neither is smeared."""
CALM = 0.02
"""The share of the board that may be moving meanwhile, which is one square."""
ARM = 0.08
"""The share of the board that a pausing hand covers, and a moved die does not."""
LONGEST_WAIT = 1.6
"""Seconds before reading beside a restless arm. A move takes less."""
