"""A tap does what it was meant to do, once, and never something that came later."""

from playwright.sync_api import expect

from companion.core.events import Choice, Command, QuestionError
from tests.browser.thumbs import double_tap, fill_names, headline, sheet, start, tap

FAMILY = ["Ada", "Ben", "Cleo"]


def in_a_round(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = table.admit(take_phone())
    start(phone, "Dotto", FAMILY)
    tap(phone, "Start the round")
    expect(headline(phone)).to_have_text("Ada's turn")
    return table, phone


def test_a_double_tap_passes_once_undoes_once_and_redoes_once(lay_table, take_phone):
    _, phone = in_a_round(lay_table, take_phone)
    tap(phone, "Next player")
    expect(headline(phone)).to_have_text("Ben's turn")
    for name, then in [("Next player", "Cleo's turn"), ("Undo", "Ben's turn"), ("Redo", "Cleo's turn")]:
        assert double_tap(phone, name) == 1
        expect(headline(phone)).to_have_text(then)


def test_an_answer_that_arrives_late_is_dropped_quietly(lay_table, take_phone):
    table, phone = in_a_round(lay_table, take_phone)

    def after_somebody_else(route):
        table.run(table.simulation.panel.ask("pass"))
        route.continue_()

    phone.route("**/api/command", after_somebody_else, times=1)
    with phone.expect_response("**/api/command") as refusal:
        tap(phone, "Next player")
    assert refusal.value.json()["stale"]
    expect(headline(phone)).to_have_text("Ben's turn")
    expect(phone.locator(".toast.error")).to_have_count(0)


def test_a_confirmation_outlasts_a_turn_but_not_its_game(lay_table, take_phone):
    table, phone = in_a_round(lay_table, take_phone)
    panel = table.simulation.panel
    tap(phone, "Put the game away")
    table.run(panel.ask("pass"))
    expect(headline(phone)).to_have_text("Ben's turn")
    expect(sheet(phone)).to_be_visible()
    table.run(panel.ask("put_away"))
    table.run(panel.ask("start", game="dotto"))
    expect(sheet(phone)).to_be_hidden()


def test_the_table_asks_before_a_command_loses_something(lay_table, take_phone, monkeypatch):
    table, phone = in_a_round(lay_table, take_phone)
    referee = table.simulation.controller.table.referee
    obey = referee.on_command

    def ask_first(command, t):
        if command.name == "pass":
            raise QuestionError("Two moves would go.", [Choice("Lose them", Command("reverse"))])
        obey(command, t)

    monkeypatch.setattr(referee, "on_command", ask_first)
    tap(phone, "Next player")
    expect(sheet(phone)).to_contain_text("Two moves would go.")
    tap(phone, "Lose them")
    expect(headline(phone)).to_have_text("Cleo's turn")
    expect(sheet(phone)).to_be_hidden()


def test_practice_asks_who_and_leaves_the_family_alone(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = table.admit(take_phone())
    start(phone, "Dotto", FAMILY)
    table.run(table.simulation.panel.ask("put_away"))
    tap(phone, "Dotto", "link")
    tap(phone, "Practise alone")
    sheet(phone).get_by_role("button", name="Ben").tap()
    expect(phone.locator(".player .words b")).to_have_text(["Ben"])
    tap(phone, "Start the round")
    tap(phone, "Done! Next card")
    expect(headline(phone)).to_contain_text("1 pattern")

    table.run(table.simulation.panel.ask("put_away"))
    tap(phone, "Dotto", "link")
    expect(phone.get_by_label("Player 3's name")).to_have_value("Cleo")
    fill_names(phone, [""])
    tap(phone, "Practise alone")
    sheet(phone).get_by_label("Somebody else").fill("Gran")
    sheet(phone).get_by_role("button", name="Start practising").tap()
    expect(phone.locator(".player .words b")).to_have_text(["Gran"])
