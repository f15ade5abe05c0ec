"""What a mistyped word probably meant."""

from collections.abc import Iterable

from companion.phrases import phrase


def cure_for(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    options = list(known)
    if close := get_close_matches(word, options, n=1):
        return phrase('Did you mean "{word}"?', word=close[0])
    return phrase("Use one of: {words}.", words=", ".join(options)) if options else phrase("Leave it out.")
