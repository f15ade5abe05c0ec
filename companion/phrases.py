"""Marks text for people, so that `companion.languages` can translate it."""

from hardware.phrases import Phrase, from_stored, listed, phrase, phrase_in, plural, sentences, to_stored

__all__ = ["Phrase", "from_stored", "listed", "phrase", "phrase_in", "plural", "sentences", "to_stored"]
