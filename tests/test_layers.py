"""The direction of imports, and the size of the public surface."""

import ast
import builtins
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from companion.errors import CompanionError

ROOT = Path(__file__).parents[1]
IMPURE = r"(cv2|numpy|time|datetime|os|io|pathlib|sqlite3|threading|secrets)\b"
ONE_GAME = r".*\.(dotto|dittle|ditto)\b"
FORBIDDEN = {
    "hardware": r"(companion|calibration)\b",
    "calibration": r"companion\b",
    "companion/rules": rf"{IMPURE}|random\b|(hardware|calibration)\b|companion\.(?!rules|errors|phrases)",
    "companion/opponent": rf"{IMPURE}|(hardware|calibration)\b|companion\.(?!opponent|rules|errors|phrases)",
    "companion/vision": r"companion\.(rules|referee|games|play|storage|service)\b",
    "companion/vision/core": ONE_GAME,
    "companion/vision/photos": ONE_GAME,
    "companion/referee": rf"{IMPURE}|companion\.(play|storage|service)\b",
    "companion/core": rf"{IMPURE}|companion\.(?!core|errors|phrases)",
    "companion/play": rf"{ONE_GAME}|companion\.(service|web|cli)\b",
    "companion/storage": rf"{ONE_GAME}|companion\.(play|service|web|cli)\b",
    "companion/service": ONE_GAME,
    "companion/web": ONE_GAME,
}
ERRORS = {"IllegalMoveError", "PositionError"}
# Released names stay for good: add to these, and never take from them.
PUBLIC = {
    "companion.errors": {"CompanionError"},
    "companion.rules.dotto": {
        "DottoState",
        "DottoVerdict",
        "Mark",
        "Pattern",
        "Standing",
        "Verdict",
        "judge",
        "quarter_turn",
    }
    | ERRORS,
    "companion.rules.dittle": {"Board", "Die", "DittleRules", "DittleState", "Move", "Outcome", "Rules", "Side"}
    | ERRORS,
    "companion.rules.ditto": {
        "Card",
        "DittoRules",
        "DittoState",
        "DittoVerdict",
        "Holding",
        "HouseRules",
        "State",
        "Verdict",
        "judge",
    }
    | ERRORS,
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_go_one_way(layer):
    files = list((ROOT / layer).rglob("*.py"))
    assert files
    assert [(f.name, name) for f in files for name in imported_by(f) if re.match(FORBIDDEN[layer], name)] == []


def test_only_the_rules_and_their_errors_are_public():
    inits = [
        init for top in ("companion", "hardware", "calibration") for init in (ROOT / top).rglob("__init__.py")
    ]
    names = {".".join(init.parent.relative_to(ROOT).parts) for init in inits} | set(PUBLIC)
    exported = {name: set(import_module(name).__all__) for name in names}
    assert {name: public for name, public in exported.items() if public} == PUBLIC


def test_every_error_is_a_companion_error():
    """Classes are found in the source, since some modules can be imported only on a Pi."""
    classes = [
        (node.name, {ast.unparse(base).rpartition(".")[2] for base in node.bases})
        for top in ("companion", "hardware", "calibration")
        for path in (ROOT / top).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ClassDef)
    ]

    def family(names):
        wider = names | {name for name, bases in classes if bases & names}
        return names if wider == names else family(wider)

    foreign = {
        name for name, kind in vars(builtins).items() if isinstance(kind, type) and issubclass(kind, BaseException)
    }
    foreign |= {base for _, bases in classes for base in bases if re.search("Error|Exception", base)}
    errors = family(foreign) & {name for name, _ in classes}
    assert {"CameraBusyError", "PictureError", "RefusedError", "PositionError"} < errors
    assert errors == family({CompanionError.__name__})


def test_the_rules_load_no_library():
    code = f"import sys, {', '.join(PUBLIC)}; print(*{{'numpy', 'cv2', 'cattrs'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "\n"


def test_no_class_name_is_defined_twice():
    files = [
        file for top in ("companion", "hardware", "calibration", "tools") for file in (ROOT / top).rglob("*.py")
    ]
    nodes = [node for file in files for node in ast.parse(file.read_text()).body]
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
