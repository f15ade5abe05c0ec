"""Choosing by button and voice alone: a tap says the next item, and a hold takes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from companion.core.events import Command, Sound
from companion.games import all_games
from companion.games.game import Game
from companion.phrases import phrase, plural, sentences
from companion.service.catalogue import Catalogue, shown_match
from companion.service.notices import Notices

OPEN_SECONDS = 15.0


@dataclass(frozen=True)
class _Item:
    label: str
    take: Callable[[float], None]


class SpokenMenu:
    def __init__(self, catalogue: Catalogue, notices: Notices, obey: Callable[[Command, float], None]) -> None:
        self.closes_at: float | None = None
        self.address: Callable[[], str] | None = None
        """Words for where the page is, if there is one."""
        self._catalogue, self._notices, self._obey = catalogue, notices, obey
        self._items: list[_Item] = []

    def open(self, now: float) -> None:
        set_up = {entry["name"] for entry in self._catalogue.catalogue if entry["set_up"]}
        items = [
            _Item(phrase("Play {game}?", game=game.title), partial(self._choose_players, game))
            for game in all_games()
            if game.name in set_up or not game.needs_camera
        ]
        items += [
            _Item(
                phrase("Set up {game}?", game=game.title),
                partial(self._obey, Command("setup", {"game": game.name})),
            )
            for game in all_games()
            if game.name == game.set_name
        ]
        if address := self.address:
            items.append(_Item(phrase("Hear the page's address?"), lambda _: self._notices.say(address())))
        self._offer(items, now, phrase("Hold for yes, or tap for the next."))

    def next(self, now: float) -> None:
        if self._items[1:]:
            self._offer(self._items[1:], now)
        else:
            self.close()
            self._notices.say(phrase("Nothing was chosen."), Sound.ACCEPTED)

    def take(self, now: float) -> None:
        item = self._items[0]
        self.close()
        item.take(now)

    def close(self) -> None:
        self.closes_at, self._items = None, []

    def _offer(self, items: Sequence[_Item], now: float, how: str = "") -> None:
        self._items, self.closes_at = list(items), now + OPEN_SECONDS
        self._notices.say(sentences(items[0].label, how), Sound.QUESTION if how else Sound.TICK)

    def _choose_players(self, game: Game, now: float) -> None:
        if len(game.players) == 1:
            self._start(game, game.players[0], now)
            return
        usual = len(self._catalogue.usual_match(game).players)
        counts = sorted(game.players, key=lambda count: count != usual)
        items = [
            _Item(plural("{count} player?", "{count} players?", count), partial(self._start, game, count))
            for count in counts
        ]
        self._offer(items, now)

    def _start(self, game: Game, count: int, now: float) -> None:
        usual = shown_match(game, self._catalogue.usual_match(game))
        if count != len(usual["players"]):
            # Nobody has said who is missing or who has come, so the names and personal rules would be guesses.
            personal = {switch.name for switch in game.switches if switch.per_player}
            rules = {name: value for name, value in usual["rules"].items() if name not in personal}
            usual = {"players": count, "rules": rules}
        self._obey(Command("start", {"game": game.name, **usual}), now)
        self._notices.say(
            phrase("{game} is ready. Tap to start a round.", game=game.title)
            if game.opening
            else phrase("{game} begins.", game=game.title),
            Sound.ACCEPTED,
        )
