"""Everything that the page shows, as one JSON object."""

from calibration.schema import to_json
from companion.core.events import Json, standing
from companion.games import game_named
from companion.play.table import Table
from companion.service.catalogue import shown_match
from companion.service.controller import Controller
from companion.storage.history import describe

RECENT_EVENTS = 40


class Snapshots:
    """Takes snapshots, and rebuilds the list of events only when the game has moved on."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._listed_for: tuple[object, ...] = ()
        self._events: list[Json] = []

    def take(self) -> Json:
        controller = self._controller
        offer = controller.offer
        return {
            "mode": controller.mode.value,
            "now": to_json(controller.moment),
            "camera": controller.frame is not None,
            "warnings": [{"about": about, "text": text} for about, text in controller.notices.warnings.items()],
            "notice": controller.notices.latest,
            "sound": controller.buzzer.latest,
            "voice": {
                "volume": controller.settings.voice_volume,
                "muted": controller.settings.voice_muted,
                "language": controller.settings.table_language,
                "fault": controller.voice.fault or None,
            },
            "asking_phone": controller.button.phone_asking,
            "history_changed": controller.history_changed,
            "phones_changed": controller.phones_changed,
            **controller.upkeep.view(),
            "games": controller.catalogue.catalogue,
            "offer": offer and {**to_json(offer), "title": game_named(offer.match.game).title},
            "setup": controller.setup and controller.setup.view(),
            "game": controller.table and self._game(controller.table),
        }

    def _game(self, table: Table) -> Json:
        referee, journal = table.referee, self._controller.journal
        view, outcome = referee.view(), referee.outcome
        if self._listed_for != (moment := (id(table), journal.game_id, len(table.record), view)):
            self._listed_for = moment
            self._events = [
                {
                    **describe(event, journal.picture_ids.get(event.first_seq, [])),
                    "overrules": to_json(table.overrules(event)) if event.call else [],
                }
                for event in standing(table.record)[-RECENT_EVENTS:]
            ]
        return {
            "id": journal.game_id,
            "name": table.game.name,
            "title": table.game.title,
            "set": table.game.set_name,
            **shown_match(table.game, table.match),
            "sighted": referee.sighted,
            "over": outcome.over,
            "winners": list(outcome.winners),
            "view": view,
            "can_undo": table.can_undo,
            "can_redo": table.can_redo,
            "can_learn": self._controller.lessons.can_learn(table),
            "can_save_call": bool((recent := self._controller.recent_play) and recent.has_frames),
            "choices": to_json(referee.choices()),
            "events": self._events,
        }
