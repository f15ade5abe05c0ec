"""Every threshold for seeing Ditto!."""

# Outlines
EDGE_LEVELS = (0.12, 0.35, 0.9)
"""Shares of the highlights to try: faint for white on white, strong for busy cloths."""
LEAST_FIT = 0.9
"""The share of a four-sided outline that a card fills, with its rounded corners."""
MOST_SKEW = 0.55
"""The cosine of a corner, as a camera that looks roughly down sees it."""
MOST_STRETCH = 1.4
"""A factor between opposite sides, or on a card's shape, for the same camera."""
SLANT = 1.3
"""Times those two, for a card seen from the side. It counts only if it fits plainly."""
FRAME_INSETS = (-0.04, 0.0, 0.05, 0.1)
"""Card widths. An outline may be a frame that is printed so far inside the edge, or run just outside the edge."""
SIZES = (0.4, 2.5)
"""A card's length over that at set-up, since the camera may have been moved."""

# Landmarks
KEYPOINT_CONTRAST = 0.03
"""For SIFT. It is under the usual 0.04, for pale print."""
FURTHEST_KEYPOINT = 300
"""Between two SIFT descriptors. Further ones agree only by chance."""
AGREEMENT = 0.22
"""Card lengths. Two votes agree when they put a card's centre and top this close."""
KEYPOINT_SIZES = (0.45, 2.2)
"""As SIZES, and narrower, since one keypoint measures size poorly."""

# Likeness, from -1 to 1
PROMISING = 0.2
"""An outline under this is not aligned."""
WORTH_A_CLOSER_LOOK = 0.35
"""Nor one under this at the fine size, after the coarse."""
CARD_LIKENESS = 0.45
"""From this there is a card, if only to be asked about."""
WORTH_COMPARING = 0.5
"""From this, other cards may fit better."""
NAMED_LIKENESS = 0.55
"""From this a card is named, if it is also verified."""
BORDER_LIKENESS = 0.62
"""A whole border reaches this round a strange or hidden middle."""
PLAIN_LIKENESS = 0.75
"""With PLAIN_MIDDLE, so good a fit that nothing better is sought there."""
PLAIN_MIDDLE = 0.88
"""The same for a card's middle alone."""
BEYOND_IMPROVING = 0.94
"""A middle as like as this is not compared with the runners-up."""
MOST_MISFIT = 0.15
"""Card widths by which two set-up outlines can disagree."""
SAME_CARD = 0.6
"""The overlap from which two fits are of one card."""
SAME_PLACE = 0.3
"""The overlap from which a doubtful fit is only a second look at a better one."""

# Verification. Marks are shares of the contrast between a card's ink and its paper.
LEAST_VERIFICATION = 0.72
"""The share of the marks that tell a card from each rival that must show."""
CONVINCING = 1.45
"""That share and the likeness of its middle together, so that a card is not named with both only just enough."""
FOREIGN = 0.3
"""A stronger mark that the card lacks is something lying on it."""
BOLD = 0.45
"""A mark as strong as print, which the edge of a shadow is not."""
STRAY_PRINT = 8
"""Pixels of bold marks that the card lacks. With more, it is a card that was never taught."""
MARGIN = 0.14
"""Card widths. A mark that comes so near the edge may be something lying on the card."""
SHARP = 0.55
"""Of the steepness of the card's own print, for a pale mark to be print and not glare."""
SHEEN = 0.3
"""Of the way to white. Amid so much glare, a pale mark is more of it."""
WASHED_OUT = 0.75
"""Of the way to white. Under more glare, a mark might not show."""
BARE = 0.6
"""Of the card's own white. Paper is lighter than this in every channel, under any lamp."""
OUTSHINES = 1.12
"""Times the card's own white, for a spot to be a lamp's reflection."""
MOST_RIVALS = 8
"""Faces, either way up, that each is told from. Less alike ones differ wherever these do."""
DIFFERENCE = 0.2
"""A mark that tells two cards apart."""
IN_DETAIL = 0.35
"""The share of such a mark that must be finer than light and shade."""
FAINT_DIFFERENCE = 0.07
"""The same for thin lettering that stands out from its surroundings."""
TWINS = 0.5
"""An agreement. Two artworks that are so alike where they differ most are the same card."""
GRAIN = 0.05
"""Two pictures of one card differ by this."""
LEAST_CONTRAST = 12
"""Grey levels, so that a blank card's noise is not taken for ink."""

# Set-up
LEAST_WIDTH = 48
"""Working pixels across a card that can be read."""
MOST_LENGTH = 0.45
"""A card's length over the picture's. With more, a table of cards would not fit."""
ASPECTS = (1.2, 1.8)
"""Length over width, for any usual playing card."""
BLANK = 0.008
"""The spread of print, over the paper's level, under which a shape is blank."""
BLANK_NOISE = 0.5
"""Grey levels added to that."""
PATTERNED_CLOTH = 30
"""Outlines. More than this are the table's own."""
LEVELS = (2.5, 3.5, 5, 8, 13, 20, 32)
"""Differences from the empty table to try, in multiples of the camera's noise."""
LEAST_NOISE = 0.6
"""Grey levels, for a picture that compression has smoothed."""
BEYOND_NOISE = 13
"""The one of LEVELS at which only real things remain."""
LOCAL = 0.2
"""Of the picture. A larger change is the light or the camera, not a thing."""
SAME_OUTLINE = 0.8
"""The overlap from which two outlines are one."""
BOXY = 0.78
"""The share of its box that a card's hull fills, with a corner lost in the cloth."""
STEADY = 0.9
"""The share of a hull that is left at the next level, where its edge is a card's."""
WORTH_MENTIONING = 0.4
"""Of the largest new thing's area. Smaller ones are crumbs."""
PRINT_ONLY = 0.65
"""Of a card's area. A smaller hull is only a faint card's print."""
CLEAR_EDGE = 0.3
"""Of the strongest edge on a side, for an outer one to be the card's."""
FAINT_EDGE = 0.04
"""The same for an edge that shows in brightness, which JPEG does not smear."""
LEAST_STEP = 3.0
"""Grey levels. A fainter edge is noise."""
SIZE_SPREAD = 2.2
"""A factor between the cards of one set-up, with a phone held by hand. Beyond it, one is not a card."""
MOST_SHAPES = 8
"""Outlines of each kind that are tried in one set-up picture."""
CRISP = 0.35
"""The share of the change across a card's edge that comes at once."""
SEE_THROUGH = 0.6
"""A likeness to the empty table from which a shape is only light or shade on it."""
BROKEN = 0.3
"""Of the step across a card's edge. Where less is left, something lies over it."""
SHADE_TINT = 0.25
"""As a logarithm: how much more a shadow can dim one channel than another."""
OWN_TINT = 0.5
"""The same, from which something has a colour of its own even under a coloured lamp."""
DEEPEST_SHADE = 1.1
"""As a logarithm: a third of the light."""
UNEVEN_LIGHT = 0.15
"""As a logarithm: how much lighter than its middling level a table is in places."""
BLACK = 16
"""Grey levels added before colours are divided, so that noise on black is no hue."""
OVER_GRAIN = 2.2
"""Times the steps in the table's grain, for a line to be taken for a card's edge."""
PROMINENT = 1.6
"""The same for the faintest of a card's four sides, once they are found."""
MOST_NOISE = 3.0
"""Grey levels between two pictures of one table. With more, the camera has moved."""

# Lessons
LEAST_PRINT = 0.55
"""Of the boldness of a card's middle at set-up, for a corrected card to become a further face."""
