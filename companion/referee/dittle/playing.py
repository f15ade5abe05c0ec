"""The referee when it also takes part: it plays a side, gives hints, and runs a game that is only on the page."""

from dataclasses import replace
from random import Random

from companion.core.events import Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.referee.dittle import calls
from companion.referee.dittle.judgement import Judgement
from companion.referee.dittle.opening import DICE_ROLLED
from companion.referee.dittle.position import Position
from companion.referee.dittle.reach import drawn, reach
from companion.referee.dittle.referee import DittleReferee
from companion.referee.dittle.table_moves import held_to_its_moves
from companion.referee.dittle.thinker import Thinker
from companion.rules.dittle import Side
from companion.rules.dittle.dice import FACES
from companion.vision.dittle.sighting import BoardSighting

PAUSE_SECONDS = 1.0
"""Before the table moves, so that the move before can be seen and finished."""


class PlayingReferee(DittleReferee):
    commands = (*DittleReferee.commands, "hint", "roll")

    def __init__(self, match: Match, chance: Random) -> None:
        self._real_board = False
        """Once there has been one, the table never again moves by itself."""
        self._changed_at = 0.0
        super().__init__(match, chance)

    def reset(self) -> None:
        super().reset()
        self._thinker: Thinker | None = None
        self._hint_wanted_in: Position | None = None

    def apply(self, event: Event) -> None:
        super().apply(event)
        self._changed_at = max(self._changed_at, event.t)
        self._real_board |= event.kind == "table_move"

    def on_begin(self, t: float) -> None:
        # Kept in the record, so that the table chooses alike after a restart.
        self.record.seed = self.chance.getrandbits(32) if self.record.table_side else 0
        super().on_begin(t)

    def can_rejoin(self) -> bool:
        return not (self._owes_a_move and (self._thinker or not self._tables_turn))

    def on_undo(self, t: float) -> None:
        super().on_undo(t)
        self._changed_at = t

    def on_sighting(self, sighting: BoardSighting, t: float) -> None:
        self._real_board = self._real_board or not sighting.blind
        super().on_sighting(sighting, t)

    def on_command(self, command: Command, t: float) -> None:
        match command.name:
            case _ if self.record.result:
                super().on_command(command, t)
            case "hint":
                self._hint(t)
            case "roll":
                self._roll(t)
            case "hold" if self._on_page:
                self._offer_to_stop(t)
            case "move" if self._on_page and self._tables_turn and "ply" not in command.args:
                raise CompanionError(phrase("It is my turn. Wait for my move."))
            case _:
                super().on_command(command, t)

    @property
    def wakes_at(self) -> float | None:
        if not self._owes_a_move:
            return None
        if not (self._found and self._tables_turn):
            return self._changed_at
        return None if self._board_needs_attention else self._changed_at + PAUSE_SECONDS

    def on_time(self, t: float) -> None:
        if found := self._found:
            self._thinker = None
            self._give(replace(found, t=t))
            return
        if not self._thinker or self._thinker.position is not self.record.position:
            self._thinker = Thinker(self.record, self._known)
        self._thinker.think()

    def follows_by_itself(self, call: Event) -> bool:
        if call.kind == "game_over":
            return self._on_page and call.data["because"] not in ("agreed", "declared")
        return self._on_page and call.kind == "move" and call.data["side"] == self.record.table_side

    def view(self) -> Json:
        view, record = super().view(), self.record
        playing = view["phase"] in ("play", "remove") and not view["at_end"]
        suggestion = record.suggestion if playing else None
        if view["phase"] == "roll" and not self.sighted:
            view["headline"] = record.roll.text if record.roll else phrase("Roll to see who starts.")
        elif view["phase"] == "play" and playing and not self._advice:
            view["headline"] = suggestion.text if suggestion else self._waiting_for
        return view | {
            "table_side": record.table_side and record.table_side.value,
            "suggestion": suggestion and dict(suggestion.data),
            "reach": [] if record.result or record.rolling else reach(self._known),
            "by_tapping": not self.sighted,
        }

    def choices(self) -> list[Choice]:
        record, offered = self.record, super().choices()
        if record.rolling and not record.result and (record.table_side or not self.sighted):
            return [Choice(phrase("Roll for both sides"), Command("roll")), *offered]
        if self._may_hint and not record.complaint and len(offered) == 1:
            return [Choice(phrase("Hint"), Command("hint")), *offered]
        return offered

    def overrules(self, call: Event) -> list[Choice]:
        offered = super().overrules(call)
        if not self._on_page:
            return offered
        return [choice for choice in offered if choice.command.args.get("then") != "adopt"]

    def _judge(self, seen: BoardSighting) -> Judgement:
        return held_to_its_moves(super()._judge(seen), self.record, seen)

    @property
    def _on_page(self) -> bool:
        return not self.sighted and not self._real_board

    @property
    def _known(self) -> Position:
        return drawn(self.record.position) if self._on_page else self.record.position

    @property
    def _under_way(self) -> bool:
        return not (self.record.result or self.record.rolling or self.record.position.board.outcome)

    @property
    def _tables_turn(self) -> bool:
        return self.record.table_side is not None and self.record.position.turn is self.record.table_side

    @property
    def _may_hint(self) -> bool:
        return self._under_way and not self._tables_turn

    @property
    def _owes_a_move(self) -> bool:
        """Its own, or a hint."""
        wanted = self._tables_turn or self._hint_wanted_in is self.record.position
        return wanted and self._under_way and not self.record.suggestion

    @property
    def _found(self) -> Event | None:
        thinker = self._thinker
        return thinker.suggestion if thinker and thinker.position is self.record.position else None

    @property
    def _waiting_for(self) -> str:
        if self._tables_turn and self._board_needs_attention:
            return phrase("Set the board as the game has it.")
        if self._owes_a_move:
            return phrase("I am thinking…")
        how = phrase("Tap a die, then its new square.") if not self.sighted and self.record.ply < len(Side) else ""
        return sentences(calls.whose_turn(self.match, self.record.position), how)

    @property
    def _board_needs_attention(self) -> bool:
        """Players are told one thing at a time."""
        record = self.record
        return self.sighted and bool(self._arranging or record.leaving or record.foul or record.question)

    def _give(self, suggestion: Event) -> None:
        if not (self._on_page and self._tables_turn):
            self.announce(suggestion)
            return
        move = suggestion.data
        step = self.record.position.find_step(move["from"], move["to"], move["tops"][0])
        assert step
        self._tell(calls.moved(self.match, self.record.ply + 1, step, {}, suggestion.t), suggestion.t)

    def _hint(self, t: float) -> None:
        if not self._may_hint:
            raise CompanionError(phrase("Ask for a hint when it is your turn."))
        if given := self.record.suggestion:
            self.announce(calls.advised(given.text, t, Sound.TICK))
        self._hint_wanted_in = self.record.position

    def _roll(self, t: float) -> None:
        if not self.record.rolling:
            raise CompanionError(phrase("There is no roll to make. Play on."))
        white, black = ([self.chance.choice(FACES) for _ in range(DICE_ROLLED)] for _ in Side)
        self.announce(calls.rolled(self.match, white, black, t, by_hand=False))
