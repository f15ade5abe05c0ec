"""Everything that the page shows, as one JSON object."""

from calibration.schema import to_json
from companion.events import Json, standing
from companion.games import game_named
from companion.history import describe
from companion.service.shelf import shown_match
from companion.service.station import Station
from companion.table import Table

RECENT_EVENTS = 40


class Snapshots:
    """Takes snapshots, and rebuilds the list of events only when the game has moved on."""

    def __init__(self, station: Station) -> None:
        self._station = station
        self._listed_for: tuple[object, ...] = ()
        self._events: list[Json] = []

    def take(self) -> Json:
        station = self._station
        offer = station.offer
        return {
            "mode": station.mode.value,
            "camera": station.frame is not None,
            "warnings": [{"about": about, "text": text} for about, text in station.notices.warnings.items()],
            "notice": station.notices.latest,
            "games": station.shelf.catalogue,
            "offer": offer and {**to_json(offer), "title": game_named(offer.match.game).title},
            "setup": station.setup and station.setup.view(),
            "game": station.table and self._game(station.table),
        }

    def _game(self, table: Table) -> Json:
        referee, memory = table.referee, self._station.memory
        view, outcome = referee.view(), referee.outcome
        if self._listed_for != (moment := (id(table), memory.game_id, len(table.record), view)):
            self._listed_for = moment
            self._events = [
                {
                    **describe(event, memory.picture_ids.get(event.seq, [])),
                    "overrules": to_json(table.overrules(event)) if event.call else [],
                }
                for event in standing(table.record)[-RECENT_EVENTS:]
            ]
        return {
            "id": memory.game_id,
            "name": table.game.name,
            "title": table.game.title,
            "set": table.game.set_name,
            **shown_match(table.game, table.match),
            "sighted": referee.sighted,
            "over": outcome.over,
            "winners": list(outcome.winners),
            "view": view,
            "choices": to_json(referee.choices()),
            "events": self._events,
        }
