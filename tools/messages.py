"""Brings the catalogues up to date with the code: `python -m tools.messages [CODE ...]`.

A CODE, such as `it`, that has no `companion/languages/CODE.po` yet starts one. With none, all are updated.
"""

import argparse
import ast
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from companion.languages.translator import FOLDER

ROOT = Path(__file__).parents[1]
PACKAGES = ("calibration", "companion", "hardware")
# How many of each function's first arguments are literals.
_LITERALS = {"phrase": 1, "plural": 2, "phrase_in": 2}
_TEXT = r'(?:\s*("(?:[^"\\]|\\.)*")\s*[,)])?'
_SCRIPT_CALL = re.compile(rf"\b(?<!function )({'|'.join(_LITERALS)})\({_TEXT}{_TEXT}")

Call = tuple[str, tuple[str, ...]]


class UnreadableCallError(Exception):
    """A marked text that would never reach a translator."""


def calls_in_python(source: str) -> Iterator[Call]:
    """Read from the syntax tree, because Babel's extractor misses a phrase deep in the values of another."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and (wanted := _LITERALS.get(call.func.id)):
            texts = tuple(str(arg.value) for arg in call.args[:wanted] if isinstance(arg, ast.Constant))
            if len(texts) < wanted:
                raise UnreadableCallError(f"Line {call.lineno}: give {call.func.id}() its text as a literal.")
            yield call.func.id, texts


def calls_in_script(source: str) -> Iterator[Call]:
    """Babel can lose its way in a template, so what it finds is checked against a plain search."""
    keywords = {name: tuple(range(1, count + 1)) for name, count in _LITERALS.items()}
    options = {"parse_template_string": True}
    found = Counter[tuple[str, ...]](
        (texts,) if isinstance(texts, str) else tuple(texts)
        for _, texts, _, _ in extract("javascript", io.BytesIO(source.encode()), keywords, options=options)
    )
    for call in _SCRIPT_CALL.finditer(source):
        texts = tuple(json.loads(text) for text in call.groups()[1 : 1 + _LITERALS[call[1]]] if text)
        if not found[texts]:
            line = source.count("\n", 0, call.start()) + 1
            raise UnreadableCallError(
                f"Line {line}: Babel misses this {call[1]}(). Give it literals in double quotes, and move it "
                "out of any quoted attribute, inner template or other phrase."
            )
        found[texts] -= 1
        yield call[1], texts


def template() -> Catalog:
    """Every message of the product, with the files that use it."""
    catalogue = Catalog(project="Tabletop companion")
    readers = {".py": calls_in_python, ".js": calls_in_script}
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*")):
        if path.suffix not in readers or "vendor" in path.parts:
            continue
        place = path.relative_to(ROOT).as_posix()
        try:
            calls = list(readers[path.suffix](path.read_text(encoding="utf-8")))
        except UnreadableCallError as error:
            raise UnreadableCallError(f"{place}: {error}") from None
        for name, texts in calls:
            context = texts[0] if name == "phrase_in" else None
            catalogue.add(texts if name == "plural" else texts[-1], locations=[(place, 0)], context=context)
    return catalogue


def update(path: Path, messages: Catalog) -> Catalog:
    """Keeps the translations that are still used, and drops the rest."""
    if path.exists():
        catalogue = read_po(io.BytesIO(path.read_bytes()), path.stem)
    else:
        catalogue = Catalog(path.stem, header_comment="", project=messages.project, fuzzy=False)
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    return catalogue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", metavar="CODE")
    paths = [FOLDER / f"{code}.po" for code in parser.parse_args().codes] or sorted(FOLDER.glob("*.po"))
    messages = template()
    for path in paths:
        strings = [message.string for message in update(path, messages) if message.id]
        missing = sum(not (all(string) if isinstance(string, tuple | list) else string) for string in strings)
        print(f"{path.name}: {len(strings)} messages, {missing} to translate")


if __name__ == "__main__":
    main()
