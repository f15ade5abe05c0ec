"""One language's catalogue, applied to phrases and handed to the page."""

from collections.abc import Mapping
from functools import cache
from gettext import c2py
from pathlib import Path
from string import Formatter
from typing import Any

from babel.lists import format_list
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

from hardware.phrases import LIST, SENTENCES, Phrase

ENGLISH = "en"
FOLDER = Path(__file__).parent
LANGUAGES = (ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po")))
# Every gettext plural rule repeats each hundred, from 100 on.
_PLURAL_COUNTS = range(200)


class Translator(Formatter):
    def __init__(self, language: str, catalogue: Catalog) -> None:
        self.language = language
        self._form_for = c2py(catalogue.plural_expr)
        self._forms: dict[str, tuple[str, ...]] = {}
        for message in catalogue:
            forms = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
            if message.id and forms and all(forms) and not message.fuzzy:
                english = message.id if isinstance(message.id, str) else message.id[0]
                self._forms[_key(english, message.context)] = forms

    def text(self, text: str) -> str:
        """Plain text, and a stored phrase that the catalogue no longer has, stay as they are."""
        if not isinstance(text, Phrase) or self.language == ENGLISH:
            return text
        source = text.source
        if SENTENCES in source:
            return " ".join(map(self.text, source[SENTENCES]))
        if LIST in source:
            parts = [self.text(part) for part in source[LIST]]
            return format_list(parts, "or" if source["either"] else "standard", locale=self.language)
        forms, values = self._forms.get(_key(source["id"], source.get("context"))), source.get("values", {})
        if forms is None:
            return text
        return self.vformat(forms[self._form_for(values["count"]) if "plural" in source else 0], (), values)

    def json(self, value: Any) -> Any:
        """The same JSON, with every phrase in it translated."""
        if self.language == ENGLISH:
            return value
        if isinstance(value, Mapping):
            return {key: self.json(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.json(item) for item in value]
        return self.text(value)

    def for_page(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "languages": list(LANGUAGES),
            "plural_forms": [self._form_for(count) for count in _PLURAL_COUNTS],
            "messages": self._forms,
        }

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, float):
            return format(value, format_spec).replace(".", get_decimal_symbol(self.language))
        return format(self.text(value), format_spec)


def _key(english: str, context: str | None) -> str:
    return f"{context}\x04{english}" if context else english


@cache
def translator(language: str) -> Translator:
    """`language` is one of LANGUAGES."""
    if language == ENGLISH:
        return Translator(language, Catalog(language))
    with (FOLDER / f"{language}.po").open("rb") as file:
        return Translator(language, read_po(file, language))
