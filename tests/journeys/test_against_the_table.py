"""A few moves against the table, from simulated pictures of a box of mixed dice."""

import pytest

from companion.rules.dittle import Side
from tests.journeys.checks import kinds


@pytest.mark.parametrize(("game", "side"), [("dittle", Side.BLACK), ("clash", Side.WHITE)])
def test_the_player_makes_the_tables_moves_on_the_board(set_up, monkeypatch, game, side):
    simulation = set_up(game, 4, fps=5)
    scene, panel = simulation.scene, simulation.panel
    simulation.run(scene.start(panel, scene.family, {"table_plays": side.name.lower(), "level": 3}))
    simulation.run(scene.wait(1))
    own_taste = scene._appeal

    def appeal(board, move):
        return (
            list(move.path) == panel.view["suggestion"]["path"] if board.turn is side else own_taste(board, move)
        )

    monkeypatch.setattr(scene, "_appeal", appeal)
    for ply in range(1, 7):
        if panel.view["turn"] == side:
            simulation.run(scene.wait_until(lambda: panel.view["suggestion"], 5))
        simulation.run(scene.stunts(panel)["Make a move"]())
        simulation.run(scene.wait_until(lambda ply=ply: panel.view["ply"] == ply, 5))
        assert panel.view["board"] == scene.truth()["board"]
    asked = [(event.data["from"], event.data["to"]) for event in kinds(simulation, "table_move")]
    made = [
        (move.data["from"], move.data["to"]) for move in kinds(simulation, "move") if move.data["side"] == side
    ]
    assert (len(made), made) == (3, asked[:3])
    assert kinds(simulation, "foul") == []
