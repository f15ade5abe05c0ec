"""What the page and the terminal show of a game, and the commands they offer."""

from companion.core.events import Choice, Command, Json
from companion.phrases import phrase, sentences
from companion.referee.ditto import corrections, duel, words
from companion.referee.ditto.calls import DittoCalls
from companion.referee.ditto.follower import DittoFollower
from companion.rules.ditto import Card

_REVEALING = ("countdown", "looking", "asking")
# Cards by which the count may be too high, after wagers that the camera missed.
_MAY_BE_OUT = 20


class Display:
    """Of one moment."""

    def __init__(self, calls: DittoCalls, follower: DittoFollower) -> None:
        self._match, self._record, self._follower = calls.match, calls.record, follower
        self.state = follower.as_wagered
        self.phase = self._phase()

    @property
    def revealing(self) -> bool:
        return self.phase in _REVEALING

    def _phase(self) -> str:
        follower, state = self._follower, self.state
        if state.over:
            return "over"
        if follower.watch.counting:
            return "countdown"
        if follower.unknown and (follower.asking or self._record.told):
            return "asking"
        # One new card does not end the wagers.
        if follower.watch.began is not None or len(follower.readings) > bool(state.to_wager):
            return "looking"
        if state.to_wager:
            return "wager"
        return "question" if self._record.unanswered else "ready"

    def answers(self) -> list[Choice]:
        """What one tap, two taps and so on stand for."""
        match self.phase:
            case "asking":
                player = self._follower.unknown[0]
                cards = [corrections.card_choice(self._match, "card", player, card) for card in Card]
                return cards + self._absences()
            case "looking":
                return self._absences()
            case "wager":
                return [choice for choice in self._wagers() if choice.command.args["cards"] or self.state.wagers]
            case "question":
                return self._late_answers()
        return []

    def counted(self) -> Choice | None:
        answers, taps = self.answers(), self._record.taps
        return answers[taps - 1] if 0 < taps <= len(answers) else None

    def choices(self) -> list[Choice]:
        countdown = Choice(phrase("Count down"), Command("countdown"))
        if self.revealing:
            choices = [*self.answers(), Choice(phrase("Call it off"), Command("cancel"))]
        elif self.phase == "wager":
            fold = Choice(phrase("Fold"), Command("fold", {"player": self.state.to_wager[0]}))
            choices = [*self._wagers(), *([] if self.state.stake is None else [fold]), countdown]
        elif self.phase == "over":
            choices = []
        else:
            look = Choice(phrase("Read the cards on the table"), Command("look"))
            choices = [countdown, look] if self._follower.sighted else [countdown]
        return self._late_answers() + choices

    def _wagers(self) -> list[Choice]:
        state = self.state
        return [
            Choice(words.wager_label(n, state.stake), Command("wager", {"player": state.to_wager[0], "cards": n}))
            for n in state.legal_wagers
        ]

    def _absences(self) -> list[Choice]:
        """Why a card may never come: its player has folded, or has fewer cards than were counted."""
        follower, state, name = self._follower, self.state, self._match.name
        awaited = [player for player in follower.unknown if player not in follower.readings]
        if state.duellists:
            folding = awaited if len(follower.known) > 1 else []
            return [Choice(words.folded(name(p)), Command("concede", {"player": p})) for p in folding]
        if not follower.readings or self._record.told or follower.watch.began is not None:
            return []
        return [
            Choice(phrase("{name} has no cards left", name=name(p)), Command("recount", {"player": p, "cards": 0}))
            for p in awaited
            if state.holdings[p - 1].left <= _MAY_BE_OUT
        ]

    def _late_answers(self) -> list[Choice]:
        asked = self._record.unanswered
        return corrections.alternatives(self._match, asked) if asked else []

    def _prompt(self) -> tuple[str, str]:
        """The headline, and what the button does."""
        match, state, follower, record = self._match, self.state, self._follower, self._record
        call_off = phrase("Hold to call it off.")
        match self.phase:
            case "over":
                return words.game_result(match, state), ""
            case "ready" if follower.miscount:
                return follower.miscount, ""
            case "wager":
                return words.wager_prompt(match, state)
            case "countdown":
                return phrase("Three, two, one, go!"), call_off
            case "looking":
                awaited = [player for player in follower.unknown if player not in follower.readings]
                if not follower.readings or not awaited:
                    return phrase("Lay your cards down and let go."), call_off
                button = phrase("If they will lay no card, tap, then hold.") if self.answers() else call_off
                return phrase("Waiting for {names}.", names=words.names(match, awaited)), button
            case "asking":
                button = phrase("Tap until it is the right card, then hold. Only hold to call it off.")
                return follower.question(), button
            case "question" if record.unanswered:
                return record.unanswered.text, phrase("Tap until it is the right answer, then hold.")
        button = phrase("Just play, or tap to count down.") if follower.just_play else phrase("Tap to count down.")
        if state.duellists:
            return phrase("{names}, choose your next card.", names=words.names(match, state.duellists)), button
        result = words.round_result(match, state) if state.taker or (record.latest and record.rounds) else ""
        return sentences(result, phrase("Choose a card.")), button

    def view(self) -> Json:
        record, state = self._record, self.state
        headline, button = self._prompt()
        cards, counted = self._follower.known if self.revealing else record.shown, self.counted()
        return {
            "headline": headline,
            "button": phrase("{answer}? Hold to say yes.", answer=counted.label) if counted else button,
            "phase": self.phase,
            "just_play": self._follower.just_play,
            "round": record.rounds + (not state.over),
            "flipped": state.flipped,
            "verdict": record.latest.text if record.latest and not self.revealing else "",
            "question": record.unanswered.text if record.unanswered else "",
            "players": [self._player(player, cards.get(player)) for player in range(1, len(state.holdings) + 1)],
            "to_reveal": list(state.to_reveal),
            "asking": self._follower.unknown if self.phase == "asking" else [],
            "duellists": list(state.duellists),
            "to_wager": state.to_wager[0] if state.to_wager else None,
            "stake": state.stake,
            "taker": state.taker,
            "winner": state.winner,
            "card_names": {card.value: words.title(card) for card in Card},
        }

    def _player(self, player: int, card: Card | None) -> Json:
        state, seat = self.state, self._record.seats.get(player)
        holding = state.holdings[player - 1]
        return {
            "player": player,
            "name": self._match.name(player),
            "cards": holding.left,
            "deck": holding.deck,
            "hand": holding.hand,
            "in_play": holding.in_play,
            "wager": state.wagers[player - 1] if state.wagers else 0,
            "out": not holding.left,
            "card": card.value if card else None,
            "tap": self._tap(player, card),
            "seat": list(seat) if seat else None,
        }

    def _tap(self, player: int, card: Card | None) -> str | None:
        """The command that a tap on this player's card leads to."""
        if card and not self.revealing:
            return "correct_card"
        return "card" if player in duel.due(self.state) and self.phase != "wager" else None

    def sketch(self) -> str:
        view = self.view()
        width = max(map(len, self._match.players))
        lines = [f"Round {view['round']}: {'lowest' if view['flipped'] else 'highest'} wins"]
        for row in view["players"]:
            card, left = view["card_names"].get(row["card"], ""), row["cards"]
            duelling = "  (duelling)" if row["player"] in view["duellists"] else ""
            lines.append(
                f"{row['name']:<{width}}  {left:>2} card{'s' if left != 1 else ' '}  {card}{duelling}".rstrip()
            )
        return "\n".join([*lines, f"{view['headline']} {view['button']}".rstrip()])
