"""The games that this table can play: their profiles, and how each was last played."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from calibration.colour_labels import colour_label
from calibration.errors import CalibrationError
from calibration.profile import Profile, count_lessons, load_profile, save_profile
from calibration.schema import to_json
from calibration.versions import go_back, previous_of
from companion.core.events import Json, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import all_games, game_named
from companion.games.game import Game
from companion.phrases import phrase
from companion.service.notices import Notices
from companion.storage.history import History
from companion.storage.paths import Home
from companion.storage.profiles import open_observer, rename_colours
from companion.storage.settings import Settings
from companion.vision.base import Observer
from hardware.camera import Image


def live_match(game: Game, players: object, rules: Mapping[str, Any]) -> Match:
    """A checked match without replay's switches, which would let someone choose the deadline."""
    return game.match(players, _live_rules(game, rules))


def resumed_match(stored: Match) -> Match:
    """With a value for any switch added since, and without the checks that only a new match must pass."""
    game = game_named(stored.game)
    return game.stored_match(stored.players, _live_rules(game, stored.rules))


def _live_rules(game: Game, rules: Mapping[str, Any]) -> Json:
    hidden = {switch.name for switch in game.switches if switch.replay_only}
    return {name: value for name, value in rules.items() if name not in hidden}


class Catalogue:
    def __init__(self, home: Home, settings: Settings, history: History, notices: Notices) -> None:
        self._home = home
        self._notices = notices
        self._settings = settings
        self._history = history
        # In the order of last play, newest first.
        self._usual: dict[str, Match] = {game.name: settings.match(game) for game in all_games()}
        self.catalogue: list[Json] = []
        self.recall()

    def recall(self) -> None:
        """Read from the history who last played each game."""
        with suppress(CompanionError):
            played = [past for name in self._usual if (past := self._history.latest(name))]
            for past in sorted(played, key=lambda past: past.id):
                self._put_first(self._settings.matches.get(past.match.game, past.match))
        self.take_stock()

    def take_stock(self) -> None:
        self.catalogue = [self._describe(game) for game in all_games()]

    def usual_match(self, game: Game) -> Match:
        usual = self._usual[game.name]
        # A new game takes today's default for a switch that the last one did not have.
        defaults = {switch.name: switch.default for switch in game.switches}
        return resumed_match(replace(usual, rules={**defaults, **usual.rules}))

    def note_played(self, match: Match) -> None:
        if match.is_practice:
            match = self._usual[match.game]
        if match is not next(iter(self._usual.values())):
            self._put_first(match)
            self.take_stock()

    def observer(self, game: Game) -> Observer[Any] | None:
        """None if the game was never set up, or, with a warning, if its profile is damaged."""
        subject = f"profile-{game.set_name}"
        try:
            observer = open_observer(game, self._home.profile(game.set_name)) if self._is_set_up(game) else None
        except CalibrationError as error:
            self._notices.warn(subject, str(error))
            return None
        self._notices.clear(subject)
        return observer

    def game_on_table(self, image: Image | None) -> Game:
        """The game in the picture. With nothing to go by, the last one played that needs no camera."""
        games = [game_named(name) for name in self._usual]
        looked_for: set[str] = set()
        for game in games:
            if image is None or game.set_name in looked_for or not (observer := self.observer(game)):
                continue
            if observer.recognises(image):
                return game
            looked_for.add(game.set_name)
        if looked_for:
            raise CompanionError(
                phrase(
                    "No game that has been set up is on the table. "
                    "Lay one out and tap again, or start it on the page."
                )
            )
        return next(game for game in games if not game.needs_camera)

    def keep_refreshed(self, game: Game, profile: Profile) -> None:
        path = self._home.profile(game.set_name)
        # On failure the old profile still serves, and a full disk has a warning of its own.
        with suppress(CalibrationError):
            stored = load_profile(path, profile.kind)
            if profile.pictures and profile.pictures != stored.pictures:
                profile = replace(profile, edition=game.learner().edition, lessons=stored.lessons)
            else:
                profile = replace(stored, facts=profile.facts, arrays=profile.arrays)
            save_profile(profile, path)
        if game.colours:
            self.take_stock()

    def go_back(self, game: Game) -> None:
        go_back(self._home.profile(game.set_name), game.set_name)
        self._notices.clear(f"profile-{game.set_name}")
        self._notices.say(phrase("{game} is back to its previous set-up.", game=game.title), Sound.ACCEPTED)
        self.take_stock()

    def rename_colours(self, game: Game, names: dict[str, str]) -> None:
        rename_colours(game, self._home.profile(game.set_name), names)
        self.take_stock()

    def _put_first(self, match: Match) -> None:
        self._usual = {match.game: match} | {name: m for name, m in self._usual.items() if name != match.game}

    def _is_set_up(self, game: Game) -> bool:
        with suppress(OSError):
            return self._home.profile(game.set_name).exists()
        return False

    def _has_previous(self, game: Game) -> bool:
        with suppress(OSError):
            return previous_of(self._home.profile(game.set_name)).exists()
        return False

    def _colours(self, game: Game) -> list[Json]:
        with suppress(CalibrationError):
            if game.colours:
                swatches = game.colours.swatches(load_profile(self._home.profile(game.set_name), game.set_name))
                return [{"name": name, "label": colour_label(name), "css": css} for name, css in swatches.items()]
        return []

    def _describe(self, game: Game) -> Json:
        return {
            "name": game.name,
            "title": game.title,
            "set": game.set_name,
            "min_players": game.players[0],
            "max_players": game.players[-1],
            "seats": list(game.seats),
            "switches": [to_json(switch) for switch in game.switches if not switch.replay_only],
            "grids": list(game.grids),
            "needs_camera": game.needs_camera,
            "loads_text": game.notation is not None,
            "has_review": game.review is not None,
            "set_up": self._is_set_up(game),
            "has_previous": self._has_previous(game),
            "lessons": count_lessons(self._home.profile(game.set_name)),
            "colours": self._colours(game),
            "usual": shown_match(game, self._usual[game.name]),
        }


def shown_match(game: Game, match: Match) -> Json:
    shown = [switch.name for switch in game.switches if not switch.replay_only and switch.name in match.rules]
    table_seat = game.division(match).table_seat
    return {
        "players": list(match.players),
        "typed_names": [
            name if seat != table_seat and game.is_person(name) else ""
            for seat, name in enumerate(match.players, 1)
        ],
        "rules": {name: match.rules[name] for name in shown},
    }
