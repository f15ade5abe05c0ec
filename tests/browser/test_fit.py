"""Every game, phase and number of players fits four sizes of phone, in words of any length."""

import json
import math
import re
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.games import all_games
from companion.languages.translator import LANGUAGES, Translator, translator
from companion.storage.paths import Home
from companion.web.server import PageServer
from tests.browser.situations import NAMES, every_situation
from tests.support import Family
from tools.messages import template

SIZES = [(320, 568), (390, 720), (568, 320), (844, 390)]
STRETCHED = "stretched"
PHASES = {
    "dotto": {"ready", "running", "asking", "over"},
    "ditto": {"ready", "countdown", "looking", "asking", "wager", "question", "over"},
    "dittle": {"roll", "arrange", "play", "foul", "asking", "lost", "over"},
    "clash": {"roll", "arrange", "play", "foul", "lost", "remove", "over"},
}
# These answer no question, so they may need a scroll.
ASIDES = {"hold", "pass", "reverse", "stop", "cancel", "look", "countdown"}
LATE_ANSWERS = {"folded", "no_fold", "wagered"}
QUESTION = ".banner, .answers button, .call-bar button:enabled"
WHOLE_GAME = f"{QUESTION}, .table :is(.player, .tokens, .hand > b, .hand .face, .dotto-card, .board)"

_SPEAK = "async (catalogue) => (await import('/static/lib/phrases.js')).useCatalogue(catalogue)"
_SHOW_EACH = """async (cases) => {
  const { change, state } = await import("/static/lib/state.js");
  const found = [];
  for (const { name, snapshot, needed, answers } of cases) {
    await change(state, { snapshot });
    found.push(...misfits(needed, answers).map((misfit) => `${name}: ${misfit}`));
  }
  return found;
}"""


@cache
def translator_for(language):
    """STRETCHED is English with each word 40% longer."""
    if language != STRETCHED:
        return translator(language)

    def stretch(text):
        return re.sub(r"\{.*?\}|([A-Za-z]+)", lambda m: m[0] + "n" * math.floor(0.4 * len(m[1] or "") + 0.5), text)

    catalogue = template()
    for message in list(catalogue)[1:]:
        message.string = tuple(map(stretch, message.id)) if message.pluralizable else stretch(message.id)
    return Translator("de", catalogue)


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    family = Family(folder)
    family.situations = every_situation(family.controller)
    family.ask("start", game="dotto", players=NAMES[:5], rules={"tokens": 1})
    for player in range(2, 6):
        family.lose_round(player)
    family.ask("put_away")
    with PageServer(family.loop, Home(folder), admit_all=True) as family.server:
        yield family
    family.controller.close()


@pytest.fixture(params=[STRETCHED, *LANGUAGES])
def words(request):
    return translator_for(request.param)


@pytest.fixture
def phone(family, words, take_phone):
    phone = take_phone(locale=words.language)
    phone.add_init_script(path=Path(__file__).with_name("misfits.js"))
    phone.goto(family.server.url)
    expect(phone.locator(".tile svg.icon")).to_have_count(len(all_games()))
    expect(phone.locator(".emblem svg")).to_have_count(len(all_games()))
    phone.evaluate("document.fonts.ready")
    phone.evaluate(_SPEAK, words.for_page())
    return phone


def case(name, snapshot, needed):
    game = snapshot["game"]
    offered = [choice for choice in game["choices"] if is_an_answer(choice, game["view"])]
    # The list of events is the same in every phase, and long.
    shown = snapshot | {"game": game | {"events": [event for event in game["events"] if event["call"]][-1:]}}
    return {"name": name, "snapshot": shown, "needed": needed, "answers": [choice["label"] for choice in offered]}


def is_an_answer(choice, view):
    """To the headline. Ditto! can also have a question about earlier play, and other players to wait for."""
    if choice["command"] in LATE_ANSWERS:
        return view["phase"] == "question"
    if choice["command"] == "concede" and view["asking"]:
        return choice["args"]["player"] == view["asking"][0]
    return choice["command"] not in ASIDES


def at_each_size(phone, find):
    found = []
    for width, height in SIZES:
        phone.set_viewport_size({"width": width, "height": height})
        found += [f"{width}x{height} {misfit}" for misfit in find()]
    return found


def test_every_phase_is_reached_with_every_number_of_players(family):
    games = [snapshot["game"] for snapshot in family.situations.values()]
    reached = {(game["name"], len(game["players"]), game["view"]["phase"]) for game in games}
    wanted = {(game.name, n, phase) for game in all_games() for n in game.players for phase in PHASES[game.name]}
    # Nobody is asked who lost a practice.
    assert wanted - reached <= {("dotto", 1, "asking")}


def test_the_tables_move_a_hint_and_play_by_tapping_are_reached(family):
    views = [each["game"]["view"] for each in family.situations.values() if each["game"]["set"] == "dittle"]
    shown = {(view["by_tapping"], view["turn"]) for view in views if view["suggestion"]}
    assert shown >= {(False, "W"), (True, "B")}
    assert "not_my_move" in {view["foul"]["reason"] for view in views if view["foul"]}


def test_the_game_and_its_answers_are_in_view(family, words, phone):
    cases = [case(name, snapshot, WHOLE_GAME) for name, snapshot in family.situations.items()]
    for name, snapshot in family.situations.items():
        if len(snapshot["game"]["players"]) == 5 or snapshot["game"]["set"] == "dittle":
            offers = snapshot["game"] | {"can_learn": True, "can_save_call": True}
            cases.append(case(f"{name}, with notes", snapshot | {"asking_phone": True, "game": offers}, QUESTION))
    sent = phone.evaluate_handle("JSON.parse", json.dumps(words.json(cases)))
    assert at_each_size(phone, lambda: phone.evaluate(_SHOW_EACH, sent)) == []


def test_the_other_screens_fit(phone):
    screens = {
        "play": ".tile",
        **{f"play/{game.name}": ".bar" for game in all_games()},
        "history": "a.row",
        "history/1": ".events",
        "history/standings": ".standings",
        "more": ".gestures",
        "more/settings": ".file-only",
        "more/dotto": ".dock",
        "more/checks": ".note.good",
        "more/backup": "[type=file]",
    }
    found = []
    for place, drawn in screens.items():
        phone.evaluate("(place) => (location.hash = place)", place)
        expect(phone.locator(drawn).first).to_be_visible()
        phone.locator("details").evaluate_all("(folds) => folds.forEach((fold) => (fold.open = true))")
        misfits = at_each_size(phone, lambda: phone.evaluate("misfits('.dock .button')"))
        found += [f"{place} {misfit}" for misfit in misfits]
    assert found == []
