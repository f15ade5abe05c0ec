"""Every threshold for watching a Ditto! table. Distances are in card lengths, and times in seconds."""

# One card
ROUGHLY_UNMOVED = 0.15
"""Two readings of an untouched card differ by less, even if it cannot be named and its outline is rough."""
NUDGE = 0.5
"""A card that has moved further was put aside."""
ASIDE = 1.0
"""A played card that has moved further was cleared away."""
SLIDE = 0.5
"""A card that shows so soon after its like has gone is that card. Laying another takes longer."""
MOST_REMEMBERED = 48
"""Cards that are covered, or have left. Six players' wagers and discards are fewer."""

# Seats
ON_THE_SPOT = 0.65
"""From where a player usually lays. A pile beside that place is further off."""
BESIDE = 1.3
"""Between a card and the last one, if that still takes up the player's place."""
REACH = 2.0
"""A card further than this from a seat is not that player's."""
CLEARLY_NEARER = 0.8
"""A card is a player's only if it is nearer their seat than this share of the way to any other."""
HABIT = 0.3
"""The share of the way by which a seat moves toward each card played there."""
WORTH_STORING = 0.3
"""A seat that has moved less is not written to the record again."""

# A reveal
CLEARED_BY = 1.7
"""From the tap. "Go" sounds at 2.1, so a card that lies still by then is no part of the reveal."""
COUNTDOWN = 2.4
"""From the tap to the end of its sound."""
PATIENCE = 3.0
"""How long players have to lay their cards, let go or put them straight, before being asked."""
TOGETHER = 1.5
"""Cards that are laid on one count come to rest within this."""
NO_MORE_COME = 8.0
"""A first reveal that stays short of cards for so long may have fewer players than the game."""
HIDDEN_FOR = 1.0
"""A card that was let go counts again once it has been under a hand so long. Taking it back is quicker."""
RECONSIDER = 0.19
"""How often a still table is looked at again, to see whether one of these waits is over."""
