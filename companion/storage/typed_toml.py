"""TOML as people type it. A line that cannot be read is named and skipped, and the rest is kept."""

import re
import tomllib
from typing import Any

from companion.errors import CompanionError
from companion.phrases import phrase

MAX_MENDED_LINES = 100
_LINE_AT_FAULT = re.compile(r"\(at line (\d+)")
_SHOUTED_FLAG = re.compile(r"=[ \t]*(true|false)[ \t]*(?=#|$)", re.IGNORECASE)
# From where an address, or a name with its password, begins. Some cameras take the password in the path.
_ADDRESS = re.compile(r"(\w{3,9}:/|\w{0,40}:\S{0,200}@).*")
# Tried in turn, and only on a line that fails, so that an apostrophe in a name stays as it is.
_CURLY_QUOTES = (
    dict.fromkeys(map(ord, "\u201c\u201d\u201e\u00ab\u00bb"), '"'),
    dict.fromkeys(map(ord, "\u2018\u2019\u201a"), "'"),
)


def plain_key(key: str) -> str:
    return key.lower().replace("-", "_")


def without_addresses(text: str) -> str:
    """Each line ends where an address begins, however that is mistyped."""
    return _ADDRESS.sub("...", text)


class TypedToml:
    def __init__(self, text: str) -> None:
        self.problems: list[str] = []
        self._lines = text.replace("\N{NO-BREAK SPACE}", " ").replace("\r\n", "\n").split("\n")
        self.values = self._read()

    @property
    def text(self) -> str:
        """Valid TOML, in which the lines that were skipped are comments."""
        return "\n".join(self._lines)

    def with_value(self, section: str, key: str, value: object) -> "TypedToml":
        import tomlkit

        document = tomlkit.parse(self.text)
        table: Any = document.setdefault(_as_spelled(section, document), tomlkit.table())
        if not isinstance(table, dict):
            raise CompanionError(phrase("{key} is not a section of the settings file. Correct it.", key=section))
        table[_as_spelled(key, table)] = value
        return TypedToml(tomlkit.dumps(document))

    def without_section(self, section: str) -> "TypedToml":
        """Its comments stay, since the last of them may be about the next section."""
        import tomlkit

        document = tomlkit.parse(self.text)
        table = document.get(_as_spelled(section, document))
        if isinstance(table, dict):
            for key in list(table):
                del table[key]
        return TypedToml(re.sub(rf"(?im)^[ \t]*\[[ \t]*{section}[ \t]*\][ \t]*", "", tomlkit.dumps(document)))

    def _read(self) -> dict[str, Any]:
        for _ in range(MAX_MENDED_LINES):
            try:
                return tomllib.loads(self.text)
            except (ValueError, RecursionError) as error:
                found = _LINE_AT_FAULT.search(str(error))
                # With no line named, something was left open at the end.
                written = [n for n, line in enumerate(self._lines) if line.strip() and not line.startswith("#")]
                self._mend(int(found[1]) - 1 if found else max(written, default=0))
        raise CompanionError(phrase("The settings file is not TOML. Correct it or delete it."))

    def _mend(self, at: int) -> None:
        line = self._lines[at]
        mended = [_SHOUTED_FLAG.sub(lambda flag: flag[0].lower(), line), *map(line.translate, _CURLY_QUOTES)]
        self._lines[at] = next((other for other in mended if other != line), line)
        if self._lines[at] != line:
            return
        shown = repr(without_addresses(line.strip())[:40])
        self.problems.append(phrase("Cannot read line {number}, {line}. Correct it.", number=at + 1, line=shown))
        end = at + 1
        if line.lstrip().startswith("["):
            # Its keys would otherwise be taken for those of the section above.
            while end < len(self._lines) and not self._lines[end].lstrip().startswith("["):
                end += 1
        self._lines[at:end] = [f"# {''.join(filter(str.isprintable, skipped))}" for skipped in self._lines[at:end]]


def _as_spelled(key: str, table: dict[str, Any]) -> str:
    return next((written for written in table if plain_key(written) == key), key)
