"""Private. One module for each boxed set, named as the game's `set_name`, with its scene class as `SCENE`."""

__all__: list[str] = []
