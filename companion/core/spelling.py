"""Naming a mistyped word, and what was probably meant."""

from collections.abc import Iterable


def cure_for(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    options = list(known)
    if close := get_close_matches(word, options, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Use one of: {', '.join(options)}." if options else "Leave it out."
