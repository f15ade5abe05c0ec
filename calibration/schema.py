"""Checks data from outside against type annotations, and turns objects into JSON, with cattrs.

`Annotated[int, Between(0, 27)]` and `Annotated[str, ("on", "off")]` also say which values are allowed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from types import MappingProxyType
from typing import Annotated, Any, TypeVar, get_args, get_origin

from cattrs import Converter

from hardware.phrases import phrase

_Class = TypeVar("_Class", bound=type)

converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list})
to_json: Callable[[object], Any] = converter.unstructure


@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high


def parse(value: object, kind: Any) -> Any:
    """`value` as a `kind`, or ValueError. Text is no number, a number is no text, and a flag is neither."""
    try:
        return converter.structure(value, kind)
    except (TypeError, LookupError, AttributeError, OverflowError) as error:
        raise ValueError(f"not a {kind}") from error


def wanted(kind: Any) -> str:
    """A flag, a text or an `Annotated` kind, in words for a refusal."""
    match get_args(kind):
        case base, Between(low, high):
            if base is int:
                return phrase("a whole number from {low} to {high}", low=low, high=high)
            return phrase("a number from {low:g} to {high:g}", low=low, high=high)
        case _, choices:
            return phrase("one of {choices}", choices=", ".join(map(str, choices)))
    return phrase("true or false") if kind is bool else phrase("text")


def json_fields(*paths: str, **keys: str | Callable[[Any], object]) -> Callable[[_Class], _Class]:
    """Declare what `to_json` gives for a class. The path "match.game" has the key "game"."""
    sources = {path.rpartition(".")[2]: path for path in paths} | keys
    getters = {key: attrgetter(source) if isinstance(source, str) else source for key, source in sources.items()}

    def declare(cls: _Class) -> _Class:
        converter.register_unstructure_hook(cls, lambda it: {k: to_json(get(it)) for k, get in getters.items()})
        return cls

    return declare


def structure_with(hook: Callable[[Any, Any], Any], *generics: object) -> None:
    converter.register_structure_hook_func(lambda kind: get_origin(kind) in generics, hook)


def _scalar(value: Any, kind: Any) -> Any:
    accepted: Any = (int, float) if kind is float else str if issubclass(kind, str) else kind
    fits = isinstance(value, accepted) and isinstance(value, bool) == (kind is bool)
    if not fits or (kind is float and not math.isfinite(value)):
        raise ValueError(f"not a {kind}")
    return kind(value)


def _sequence(value: Any, kind: Any) -> Any:
    if not isinstance(value, list | tuple):
        raise ValueError("not a list")
    kinds = get_args(kind)
    if get_origin(kind) is list or kinds[-1] is ...:
        kinds = kinds[:1] * len(value)
    return get_origin(kind)(parse(*pair) for pair in zip(value, kinds, strict=True))


def _allowed(value: Any, kind: Any) -> Any:
    base, allowed = get_args(kind)
    if (parsed := parse(value, base)) not in allowed:
        raise ValueError(f"not {wanted(kind)}")
    return parsed


# Left to itself, cattrs would take "1" or true for 1, and any text for a list of its letters.
for _kind in (bool, int, float, str):
    converter.register_structure_hook(_kind, _scalar)
structure_with(_sequence, list, tuple)
structure_with(_allowed, Annotated)
converter.register_unstructure_hook(MappingProxyType, dict)
