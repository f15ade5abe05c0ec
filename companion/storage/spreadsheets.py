"""CSV in which no cell is a formula, wherever a spreadsheet splits the lines."""

import csv
import io
import re
from collections.abc import Iterable

from companion.errors import CompanionError
from companion.phrases import phrase

SEPARATORS = {"comma": (",", "."), "semicolon": (";", ",")}
"""Each with the decimal mark of the spreadsheets that expect it."""
# Quotes protect a cell only from the file's own separator. Split on another, any part of a name may begin a cell.
_FORMULA_START = re.compile(r"""(?:^|(?<=[,;\t\r\n]))(?=[\s"]*[-=+@\uff0b\uff0d\uff1d\uff20])""")


def to_csv(rows: Iterable[Iterable[object]], separator: str | None) -> str:
    """For programs; or, with a separator named, for a spreadsheet, which needs a byte-order mark to see UTF-8."""
    if separator is not None and separator not in SEPARATORS:
        raise CompanionError(phrase('Give "separator" as comma or semicolon.'))
    delimiter, decimal_mark = SEPARATORS[separator or "comma"]
    table = io.StringIO()
    table.write("\N{BYTE ORDER MARK}" if separator else "")
    csv.writer(table, delimiter=delimiter).writerows([_cell(value, decimal_mark) for value in row] for row in rows)
    return table.getvalue()


def _cell(value: object, decimal_mark: str) -> object:
    if isinstance(value, float):
        return f"{value:.1f}".replace(".", decimal_mark)
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value
