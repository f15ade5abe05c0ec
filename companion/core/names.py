"""Players' names: which are allowed, and when two are the same."""

import re
import unicodedata

MAX_NAME_LENGTH = 24
_MAX_CODE_POINTS = 100
# Joiners, variation selectors and the tags of flags are unprintable, but hold emoji and several scripts together.
_JOINERS = re.compile("[\u200c\u200d\ufe0e\ufe0f]")
_TAGS = re.compile("[\U000e0020-\U000e007f]")
_ATTACHED = re.compile("\u200d.|[\U0001f3fb-\U0001f3ff]")
_EMOJI_BLOCKS = range(0x1F000, 0x1FC00)
# Capitals lose these: Turkish has an i with no dot, and Greek drops its accent.
_LOST_IN_CAPITALS = re.compile("(?<=i)\u0307|(?<=[\u03b1-\u03c9\u0308])\u0301")
_ALIKE = str.maketrans("\u0131\u2019", "i'")


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split()) if name_key(name) else ""


def is_allowed_name(name: str) -> bool:
    """An emoji counts as one character, and may be newer than this Python's tables."""
    if len(name) > _MAX_CODE_POINTS:
        return False
    bare = _TAGS.sub("", name)
    printable = all(letter.isprintable() or ord(letter) in _EMOJI_BLOCKS for letter in _JOINERS.sub("", bare))
    return printable and len(_JOINERS.sub("", _ATTACHED.sub("", bare))) <= MAX_NAME_LENGTH


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, or in how a keyboard encodes them."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold()).translate(_ALIKE)
    return " ".join(_LOST_IN_CAPITALS.sub("", _JOINERS.sub("", folded)).split())
