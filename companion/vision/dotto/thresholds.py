"""Every threshold for seeing Dotto. A log level is a hundredth of a natural log of brightness."""

# Outlines
SMALLEST_RADIUS = 4.0
"""Pixels. A smaller outline is grain, or a dot too small to read."""
WEAK_EDGE = 14
"""Log levels, for Canny. Low, to keep the edge of a white die on a white grid."""
STRONG_EDGE = 30
"""The same. An outline needs one stretch as strong, which grain seldom has."""
EDGE_OVER_NOISE = 11
"""Times the mean step between pixels, so that a dim picture's noise makes no edges."""
LARGEST_NOISE = 6
"""Log levels. A greater step is the table's own pattern, and is left out of that mean."""

# Lattices
OFF_NODE = 0.2
"""Cells. Dice rattle in their holes by less than this."""
WIDTH_TOLERANCE = 1.2
"""A factor on the width of a dot or a face. It allows for blur and slant."""
SCALE_TOLERANCE = 0.3
"""A logarithm, between a card's size and what the grid's predicts. A leaning camera explains so much."""
USUAL_SCALE_WEIGHT = 0.1
"""Of a size unlike the set-up's, against a fit. It is small, since the camera may have moved."""
PARALLAX = 11
"""Template pixels. The grid lies below the tops, so a leaning camera sees it up to this far aside."""
STRAY = 0.95
"""A match. A window may leave out one face, in case that is a loose die."""
FRAME_HALF_EDGE = 3.0
"""Log levels at which a straight edge counts half, so that a faint rim counts too."""
FRAME_WEIGHT = 6.0
"""Of the rim's match against the cells', where dice do not show where the grid ends."""
EMPTY_GRID_MATCH = 0.65
"""A correlation of the walls. The rendered tables' empty grids reach 0.8 and more."""
FEWEST_DICE = 3
"""Fewer fall into a row by chance."""
IN_PLACE = 0.7
"""The share of a grid that is read. With less, where it ends is a guess."""
CARD_SEEN = 0.65
"""The same for a card. Two rows of three are enough to tell it from the grid."""
COLOUR_WORTH = 0.03
"""Added to a fit for each coloured cell, which a tablecloth lacks."""
PALER = 1.05
"""A factor by which the white round a dot outshines the dot, even a yellow one."""

# Shapes. A match is the correlation of a cell's edges with those learned at set-up.
HALF_EDGE = 0.12
"""The share of white at which an edge counts half, so that a pale dot matches as a dark one does."""
FAINT_MATCH = 0.3
"""Under this there is no face. It is also what a plain empty cell is worth."""
FACE_MATCH = 0.45
"""From this there may be a face. It is low, for a white die in a white grid."""
LEAST_FIT = 0.55
"""The mean match of a grid or card, and the least share of the others' that a white face has."""
CLEAR_MATCH = 0.72
"""So good a match is taken for a face with no search for a hand."""
AS_GOOD = 0.86
"""A share of another match. Faces of one set should match about equally."""
LEAD = 0.025
"""Between two matches. A smaller lead is noise."""
FENCE = 0.05
"""Edge strength that each side of a white face has over its middle. A finger would hide one side."""
WAY_OUT = 0.25
"""Edge strength. A path out of a cell that crosses nothing stronger runs along a finger."""
EMPTY_MATCH = (0.12, 0.35)
"""The range of the least match of an empty cell's printed outline."""
FAINTER = 0.4
"""A share of the other outlines' match, since noise and blur wear them all down together."""
EMPTY_EDGES = 0.1
"""Edge strength that walls give a pale floor, and skin lacks."""

# Levels, as shares of white
RING_RANK = 0.65
"""The quantile at which a ring is taken. Its darker pixels are the dot or the face's edge creeping in."""
CORE_SPREAD = 0.07
"""A dot is as even as this, unless something lies across it."""
COLOURED = 0.14
"""Between a dot and its ring. Less is taken for shading on a white face."""
WHITE_CAST = 0.1
"""How far a white face may be off the others' hue. It is strict, to keep out pale skin."""
RING_CAST = 0.18
"""The same for the white round a dot, into which the dot's colour bleeds."""
CAST_ELSEWHERE = 0.3
"""The same between two parts of the table, which other lamps may light."""
LIKE_FLOOR = 0.08
"""A colour as near as this to the floor's may be the floor."""
AS_WHITE = 0.05
"""A floor as near as this to white cannot be told from it by its level."""
PALE_FLOOR = 0.3
"""A floor nearer than this to white may look like a die in shade, so shape must decide too."""
PALE = 0.6
"""A floor as light as this can be the colour of skin."""
PALE_CARD = (0.02, 0.12)
"""Between these, a card's own colour and white differ by less than the light across it does."""
IN_DOUBT = 0.05
"""A share of that difference. A cell as near as this to halfway is not named."""
LIT = 0.9
"""Walls shade the floor of a hole below this."""
FULLY_LIT = 0.955
"""A cell as light as this is taken for a die, even one of an odd shape."""
FLAT = 0.03
"""Between a top's middle and its rim. A floor is darker by its walls."""

# The floor of an empty cell
GLARE = 0.22
"""The most of white that a lamp adds to it."""
GLARE_ON_PRINT = 0.36
"""The same for a card, which is flat and glossy."""
VEIL = 0.8
"""The share of its darkest channel that may have been glare at set-up."""
GROUND_SHADE = (0.2, 1.7)
"""Factors on its level, from the foot of a wall to full sun."""
BRIGHTEST_GROUND = 1.15
"""Times white. Anything lighter is a hand near the lamp."""
GROUND_NOISE = 8.0
"""Grey levels by which noise moves a pixel off its hue."""
GROUND_CAST = 0.05
"""The share of its level by which mixed light does."""
GROUND_SHARE = 0.58
"""Of a face's area, for floor and walls together. A neighbour's side may fill the rest."""
FLOOR_SHARE = 0.3
"""The same for the floor alone."""
WALL_SHARE = 0.1
"""The same for the walls, where the floor is the table, which a hand may resemble."""

# Colours, in CIELAB units
OTHER_COLOUR = 14.0
"""Further than light moves one ink from place to place."""
WORST_COPY = 29.0
"""Between a die and its cell on the card. It is wide, since plastic and print differ."""
USUAL_COPY = 24.0
"""The same, on average over a card."""
ALIKE = 8.0
"""Samples as near as this are one colour."""
DISTINCT = 12.0
"""Groups further apart than this are two colours, however many the set then has."""

# Lessons. Distances are in CIELAB units.
NOISE = 3.0
"""The distance by which a tint may miss its colour, once the light is allowed for."""
ODD = 5.0
"""Beyond this distance, a tint is a look of its own."""
LEARNABLE = 7.0
"""An odd look that is nearer than this to another colour is not learned."""
LIGHT_DOUBT = 0.5
"""The share of the distance that a light moves a colour by which it may be misjudged."""
STRANGE_LIGHT = 5.0
"""The cost of a light, for each unit of its squared change. A tint that misses by NOISE costs 0.7."""
SETTLED = 2.0
"""The cost by which the best naming of a card's colours must beat the next."""
STANDS_OUT = 1.3
"""A factor by which the wrong die is further from its supposed colour than any other is."""

# Special cards
SMALLEST_SIGN = 12
"""Pixels of radius. Anything smaller has too few pixels to match."""
FULLNESS_TOLERANCE = 0.17
"""How far an outline's share of its circle may be from the learned one's."""
SIGN_SIZE_TOLERANCE = 0.37
"""A logarithm. It is wider than a pattern's, since an outline may be either side of a stroke."""
MOST_STRETCH = 1.4
"""A factor between a sign's two axes, which is a camera leaning 45 degrees."""
WORTH_ALIGNING = 0.65
"""A first match under this is not worth the cost of aligning."""
CLOSE_SECOND = 0.1
"""A first match within this of the best may overtake it."""
SIGN_MATCH = 0.88
"""A correlation. It is strict, since a false skip passes a turn."""
SIGN_CONTRAST = 0.04
"""A share of the card's level. A fainter match is in the noise."""
UNMOVED_SIGN = 0.06
"""Radii. A second card is seldom laid so exactly."""
PILE_DIFFERS = 16
"""Log levels between two views of a pile, beyond noise."""
PUSHED = 0.2
"""A pile that differs this much less from where it is than from where it was has been pushed."""

# Streams
DRIFT = 0.05
"""Cells by which dice lie off the lattice before it is laid on them again."""
LOST_AFTER = 2.0
"""Seconds. A hand seldom hides most of the grid for longer."""
LONGEST_SKIP = 0.4
"""Seconds without a reading while a hand works, so that the page keeps up."""
LOOK_AROUND = 1.0
"""Seconds between searches for a grid that is not yet proved. Each costs several frames."""
QUICK_SEARCHES = 3
"""For a grid that has gone astray, before they slow to that pace. More in vain mean that a hand hides it."""
NEW_SHARE = 0.1
"""Of a card's area. It is small, since a new card may have much the same pattern."""
SHOWN_FOR = 0.2
"""Seconds for which a new card is reported, whatever comes over it or after it, so that the referee counts it."""
DOUBT_LASTS = 0.5
"""Seconds for a hand to pass, before a skip counts as new or a strange colour is learned."""

# Set-up
SMALLEST_DIE_DOT = 18
"""Pixels. A card's dots are about two thirds as wide as the dice's, and need about 12."""
CELL_IN_DOTS = (1.3, 2.8)
"""The width of a grid's cell, in dots, for any likely artwork."""
OFF_WHITE = 0.12
"""A share of the level beside it, at which a die's white has ended or a sign has begun."""
TIDY = 0.07
"""Cells. Loose dice lie further off a lattice than this."""
CHANGE = 12
"""Log levels between two set-up pictures, beyond noise."""
UNMOVED_GRID = 0.55
"""A correlation of the rim in two pictures, whatever shadows the dice add."""
SAME_SIZE = 0.15
"""A logarithm, between the cells of two set-up pictures."""
PRINTED_OUTLINE = 0.06
"""Edge strength that every empty cell shares, where an outline is printed."""
ON_THE_CARD = 0.71
"""Pattern widths from a card's middle, within which its sign lies."""
SIGN_OFF_CENTRE = 0.45
"""Pattern widths. The pile may have shifted so far since the practice cards."""
SMALLEST_ANCHOR = 0.15
"""A share of the sign's radius. A smaller outline would place it too roughly."""
SIGN_GAP = 0.15
"""Pattern widths. Parts nearer than this are one sign, and a smaller sign is a speck."""
