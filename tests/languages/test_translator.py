import copy
import json
from io import StringIO

import pytest
from babel.messages.pofile import read_po

from companion.errors import CompanionError
from companion.languages.translator import Translator
from companion.phrases import from_stored, listed, phrase, phrase_in, plural, sentences, to_stored

CATALOGUE = """
msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n > 1);"

msgid "{names} took {seconds:.1f} s."
msgstr "{seconds:.1f} s pour {names}."

msgid "White"
msgstr "les Blancs"

msgctxt "colour"
msgid "White"
msgstr "blanc"

msgid "{count} token is left."
msgid_plural "{count} tokens are left."
msgstr[0] "Il reste {count} jeton."
msgstr[1] "Il reste {count} jetons."
"""


@pytest.fixture
def french():
    return Translator("fr", read_po(StringIO(CATALOGUE), "fr"))


def call():
    took = phrase("{names} took {seconds:.1f} s.", names=listed(["{Ada}", "White", phrase("White")]), seconds=2.5)
    return sentences(took, "", plural("{count} token is left.", "{count} tokens are left.", 0))


def test_a_phrase_is_english_until_it_is_translated(french):
    assert call() == "{Ada}, White and White took 2.5 s. 0 tokens are left."
    assert french.text(call()) == "2,5 s pour {Ada}, White et les Blancs. Il reste 0 jeton."


def test_context_tells_the_same_words_apart(french):
    assert french.json({"a": [phrase_in("colour", "White"), "White", 1]}) == {"a": ["blanc", "White", 1]}


@pytest.mark.parametrize(
    "carry",
    [
        lambda text: from_stored(json.loads(json.dumps(to_stored(text)))),
        lambda text: str(CompanionError(text)),
        copy.deepcopy,
    ],
)
def test_a_phrase_can_be_translated_after_it_was_stored_raised_or_copied(french, carry):
    assert french.text(carry(call())) == french.text(call()) != call()


def test_a_stored_phrase_that_has_since_been_reworded_stays_english(french):
    assert french.text(phrase("Gone, {name}.", name="Ada")) == "Gone, Ada."
