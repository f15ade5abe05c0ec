import json
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from companion.cli import main
from companion.languages.translator import FOLDER, LANGUAGES, translator
from companion.play.recording import Recorder
from tests.support import Family, ListeningSpeaker

TRANSLATED = ("de", "es", "fr")


def messages_in(language):
    with (FOLDER / f"{language}.po").open("rb") as file:
        return [message for message in read_po(file, language) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_the_promised_languages_are_there():
    assert {"en", *TRANSLATED} <= set(LANGUAGES)


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_message_is_translated(language):
    messages = messages_in(language)
    assert [message.id for message in messages if message.fuzzy or not all(forms(message.string))] == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_translation_has_the_values_of_its_english(language):
    for message in messages_in(language):
        english = set().union(*map(fields, forms(message.id)))
        *fewer, most = map(fields, forms(message.string))
        assert most == fields(forms(message.id)[-1]), message.id
        assert all(form <= english | {("count", "")} for form in fewer), message.id


def test_a_replay_in_another_language_changes_only_the_text(tmp_path, capsys):
    family, recorder = Family(tmp_path), Recorder(tmp_path / "game", tmp_path / "none", pytest.fail)
    family.controller.make_table = recorder.make_table
    family.ask("start", game="dotto", players=["Ada", "Ben"], rules={"tokens": 1})
    family.lose_round(2)
    recorder.close()

    def replay(*flags):
        main(["replay", "dotto", str(tmp_path / "game"), "--json", *flags])
        events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        return [event.pop("text") for event in events], events

    english, data = replay()
    assert len(data) >= 4
    for language in TRANSLATED:
        texts, same_data = replay("--language", language)
        assert same_data == data
        assert not set(texts) & set(english)


def test_the_table_speaks_its_own_language(tmp_path):
    speaker = ListeningSpeaker()
    family = Family(tmp_path, speaker=speaker)
    family.ask("set", values={"table.language": "de"})
    family.ask("start", game="dotto", players=["Ada", "Ben"])
    family.tap()
    assert (speaker.said[-1].language, speaker.last) == (
        "de",
        translator("de").text(family.controller.table.record[-1].text),
    )
    assert "Runde 1" in speaker.last
