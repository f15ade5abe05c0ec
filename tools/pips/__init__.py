"""Private. Draws random pictures of dice, and trains the pip reader's two networks on them."""

__all__: list[str] = []
