"""Text for people. It is English wherever a `str` will do, and can be put into another language later.

Defined here, in the lowest layer, so that every error can use it. Import it from `companion.phrases`.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Self

LIST = "list"
SENTENCES = "sentences"


class Phrase(str):
    """Joining, slicing or formatting one gives plain English, so pass it whole as a value of another."""

    source: Mapping[str, Any]
    """`id`, `plural`, `context` and `values`; or the parts of a LIST or of SENTENCES."""

    @classmethod
    def of(cls, english: str, source: Mapping[str, Any]) -> Self:
        made = cls(english)
        made.source = source
        return made

    def __str__(self) -> str:
        # So that `str(error)` can still be translated.
        return self


def phrase(template: str, /, **values: object) -> Phrase:
    """`template` is a literal, with a {name} for each value."""
    return _filled(template, values, {"id": template})


def plural(one: str, many: str, count: int, /, **values: object) -> Phrase:
    """Both templates may use {count}."""
    return _filled(one if count == 1 else many, {**values, "count": count}, {"id": one, "plural": many})


def phrase_in(context: str, template: str, /, **values: object) -> Phrase:
    """For English words that need another translation in another place."""
    return _filled(template, values, {"id": template, "context": context})


def listed(items: Iterable[object], *, either: bool = False) -> Phrase:
    """Such as "Ada, Ben and Cy", or with `either` "Ada, Ben or Cy"."""
    parts = [str(item) for item in items]
    halves = [", ".join(parts[:-1]), *parts[-1:]] if len(parts) > 1 else parts
    return Phrase.of((" or " if either else " and ").join(halves), {LIST: parts, "either": either})


def sentences(*whole: str) -> Phrase:
    """Whole sentences, one after another. Empty ones are left out."""
    parts = [sentence for sentence in whole if sentence]
    return Phrase.of(" ".join(parts), {SENTENCES: parts})


def _filled(template: str, values: Mapping[str, object], source: Mapping[str, Any]) -> Phrase:
    plain = {name: value if isinstance(value, int | float) else str(value) for name, value in values.items()}
    return Phrase.of(template.format_map(plain), {**source, "values": plain} if plain else source)


def to_stored(text: object) -> Any:
    """JSON that `from_stored` makes into the same phrase again."""
    if not isinstance(text, Phrase):
        return text
    stored = {"text": str.__str__(text), **text.source}
    for key in (LIST, SENTENCES):
        if key in stored:
            stored[key] = [to_stored(part) for part in stored[key]]
    if "values" in stored:
        stored["values"] = {name: to_stored(value) for name, value in stored["values"].items()}
    return stored


def from_stored(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    source = {key: value for key, value in stored.items() if key != "text"}
    for key in (LIST, SENTENCES):
        if key in source:
            source[key] = [from_stored(part) for part in source[key]]
    if "values" in source:
        source["values"] = {name: from_stored(value) for name, value in source["values"].items()}
    return Phrase.of(stored["text"], source)
