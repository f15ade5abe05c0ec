import json
import subprocess
import sys
from pathlib import Path

from companion.storage.damage import is_sound
from tests.support import Family

ROOT = Path(__file__).parents[2]


def test_killed_at_every_sql_statement_nothing_shown_is_lost_and_no_token_is_taken(tmp_path):
    subprocess.run([sys.executable, "-m", "tests.service.doomed_game", tmp_path], cwd=ROOT, check=True)
    deaths = list(tmp_path.glob("*/shown"))
    assert len(deaths) > 100
    for shown_file in deaths:
        shown = {tuple(json.loads(line)) for line in shown_file.read_text().splitlines()}
        family = Family(shown_file.parent)
        assert family.warnings == {}
        assert is_sound(family.controller.journal.path)
        if shown:
            family.ask("resume")
            stored = family.controller.table.record
            assert shown <= {(event.seq, event.text) for event in stored}
            assert sum(family.tokens) == 9 - sum(event.kind == "ruling" for event in stored)
        family.controller.close()
