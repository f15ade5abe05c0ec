"""Private. The registry: the only place that names the games."""

from importlib import import_module

from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.games.game import Game
from companion.phrases import phrase, sentences

__all__: list[str] = []

# Each game's module holds it under its name in capitals. A replay pays to import only the game it needs.
_MODULES = {"dotto": "dotto", "dittle": "dittle", "clash": "dittle", "ditto": "ditto"}
GAME_NAMES = tuple(_MODULES)


def game_named(name: str) -> Game:
    if name not in _MODULES:
        raise CompanionError(
            sentences(phrase("There is no game called {name}.", name=repr(name[:40])), cure_for(name, GAME_NAMES))
        )
    game: Game = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name.upper())
    return game


def all_games() -> list[Game]:
    return [game_named(name) for name in GAME_NAMES]
