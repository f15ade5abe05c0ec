"""Every game under random corrections, undos, redos and restarts: one fact changes, and all else stands."""

import json
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from companion.core.events import CORRECT, REDO, TAP, UNDO, Command, QuestionError, standing
from companion.errors import CompanionError
from companion.games import GAME_NAMES, game_named
from companion.play.table import Table
from tests.referee.dittle import players as dittle
from tests.referee.dotto import players as dotto

# What was played in a call, as opposed to what follows from it. Calls of other kinds may cease to follow.
PLAYED = {
    "move": ("side", "from", "to", "top"),
    "takeback": (),
    "adopted": (),
    "turn": ("player", "because", "direction", "seconds"),
    "buzz": ("round", "loser"),
    "ruling": ("round", "loser"),
    "reveal": ("cards",),
    "fold": ("player",),
    "wager": ("player",),  # A match stays a match, whatever the stake becomes.
}


class Dotto:
    def __init__(self, name, chance):
        self.people = dotto.Players(chance.randint(1, 4), tokens=4, timer_min=2, timer_max=4)

    def play(self, chance):
        self.people.obey(TAP)
        self.people.lay(card := chance.choice(["red", "pink", "orange", "skip", "reverse"]))
        if card not in ("skip", "reverse"):
            self.people.show(chance.choice([card, card, "black"]))

    def check(self, call, name, args, corrected):
        assert "seconds" not in corrected.data
        if call.kind == "buzz":
            assert corrected.data["loser"] is None
        else:
            assert corrected.data["because"] == {"not_complete": "unfinished", "was_complete": "counted"}[name]
        timed = [event.data["seconds"] for event in self.people.events("turn") if "seconds" in event.data]
        assert sorted(sum(self.people.table.referee.outcome.times.values(), ())) == sorted(timed)

    @property
    def now(self):
        return self.people.now


class Dittle:
    def __init__(self, name, chance):
        self.people = dittle.Players(name)

    def play(self, chance):
        people, position = self.people, self.people.table.referee.record.position
        people.dice = dict(position.layout)
        people.wait(0.4)
        if steps := list(position.steps(position.layout)):
            step = chance.choice(steps)
            people.dice = dict(step.layout)
            if chance.random() < 0.15 and step.move.target in people.dice:
                people.dice[step.move.target] = f"{step.side}{step.move.die.up % 6 + 1}"
            people.wait(1)

    def check(self, call, name, args, corrected):
        facts = {"move": ("from", "to", "top"), "top": ("square",), "declare": ("winner",), "adopt": ()}[name]
        assert [corrected.data[key] for key in facts] == [args[key] for key in facts]
        if name == "adopt":
            assert " ".join(corrected.data["board"]) == args["board"]

    @property
    def now(self):
        return self.people.t


class Ditto:
    now = 0.0

    def __init__(self, name, chance):
        game, self.people = game_named(name), self
        self.table = Table(game, game.match(chance.randint(2, 4)), observer=None, chance=chance, listener=_ignore)
        self.table.begin(0.0, sighted=False)

    def play(self, chance):
        self.now += 1
        view = self.table.referee.view()
        if view["phase"] == "wager":
            wagers = [c.command for c in self.table.referee.choices() if c.command.name in ("wager", "fold")]
            self.table.obey(chance.choice(wagers), self.now)
        elif view["phase"] != "over":
            cards = [
                chance.choice(list(view["card_names"])) if row["player"] in view["to_reveal"] else None
                for row in view["players"]
            ]
            self.table.obey(Command("reveal", {"cards": cards}), self.now)

    def check(self, call, name, args, corrected):
        if call.kind == "reveal":
            cards = list(call.data["cards"])
            cards[args["player"] - 1] = args["card"]
            assert corrected.data["cards"] == cards
        else:
            assert corrected.kind == {"wagered": "wager", "folded": "fold", "no_fold": "no_fold"}[name]
            assert args.items() <= corrected.data.items()


def _ignore(table, events):
    pass


def calls(table):
    return [event for event in standing(table.record) if event.call]


def played(events):
    told = [event for event in events if event.data.get("source") != "assumed"]
    return [(e.first_seq, e.kind, [e.data.get(key) for key in PLAYED[e.kind]]) for e in told if e.kind in PLAYED]


def without_onlookers(call, now):
    """Once Ditto!'s players have said that nobody folded, the next reveal is the duellists' alone."""
    for answer, reveal in pairwise(event for event in now if event.kind in ("no_fold", "reveal")):
        if (answer.kind, reveal.kind, reveal.first_seq) == ("no_fold", "reveal", call.first_seq):
            cards = zip(call.data["cards"], reveal.data["cards"], strict=True)
            return replace(call, data={**call.data, "cards": [old if new else None for old, new in cards]})
    return call


def scores(table):
    view = table.referee.view()
    return table.referee.outcome, view.get("board"), view.get("ply"), view.get("players")


def restart(game):
    old = game.people.table
    record = [replace(event, data=json.loads(json.dumps(dict(event.data)))) for event in old.record]
    table = Table(old.game, old.match, observer=old.observer, chance=Random(0), listener=_ignore)
    table.resume(record, game.now, sighted=old.referee.sighted)
    assert (played(calls(table)), scores(table)) == (played(calls(old)), scores(old))
    assert (table.can_undo, table.can_redo) == (old.can_undo, old.can_redo)
    game.people.table = table


def correct(game, call, command):
    """Returns whether the table had to ask."""
    table = game.people.table
    before, record, view, asked = calls(table), list(table.record), table.referee.view(), None
    try:
        table.obey(command, game.now)
    except QuestionError as question:
        assert (table.record, table.referee.view()) == (record, view)
        asked = question
        table.obey(question.choices[0].command, game.now)
    at, after = before.index(call), calls(table)
    assert after[:at] == before[:at]
    assert after[at].data["corrects"] == call.first_seq
    game.check(call, command.args["then"], command.args["args"], after[at])
    old = played(without_onlookers(event, after) for event in before[at + 1 :])
    kept = played(event for event in after[at + 1 :] if "repeats" in event.data)
    if asked:
        assert kept == [call for call in old if call in kept]
        assert any(event.text in str(asked) for event in before[at + 1 :])
    else:
        assert kept == old
    return bool(asked)


@pytest.mark.parametrize("name", GAME_NAMES)
def test_a_correction_changes_one_fact_and_redo_brings_back_what_went(name):
    done = Counter()
    for seed in range(10 if name == "ditto" else 6):
        chance = Random(seed)
        game = {"dotto": Dotto, "ditto": Ditto}.get(name, Dittle)(name, chance)
        redoable = []
        for _ in range(70):
            table = game.people.table
            before = calls(table), scores(table)
            doing = chance.choices(["play", "correct", UNDO, REDO, "restart"], [8, 3, 1, 2, 1])[0]
            if doing == "play":
                game.play(chance)
                redoable = redoable if calls(table) == before[0] else []
            elif doing == "restart":
                restart(game)
            elif doing == UNDO and before[0]:
                table.obey(Command(UNDO), game.now)
                assert calls(table) == before[0][:-1]
                redoable.append(before)
            elif doing == REDO and redoable:
                table.obey(Command(REDO), game.now)
                assert (calls(table), scores(table)) == redoable.pop()
                done[REDO] += 1
            elif doing == "correct":
                offered = [(call, c.command) for call in before[0][-8:] for c in table.overrules(call)]
                if offered := [each for each in offered if each[1].name == CORRECT]:
                    pick = chance.choice(offered)
                    asked = correct(game, *pick)
                    redoable = [*redoable, before] if asked else []
                    done["asked" if asked else "kept" if pick[0] != before[0][-1] else "latest"] += 1
            table = game.people.table
            assert (table.can_undo, table.can_redo) == (bool(calls(table)), bool(redoable))
    assert min(done[REDO], done["kept"]) >= 5, done
    assert done["asked"] or name == "dotto"


def test_there_is_nothing_to_redo_before_an_undo():
    with pytest.raises(CompanionError, match="nothing to redo"):
        dotto.Players().obey(REDO)
