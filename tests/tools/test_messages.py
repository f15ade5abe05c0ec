import pytest
from babel.messages.catalog import Catalog

from companion.languages.translator import LANGUAGES, Translator
from companion.phrases import phrase, plural
from tests.languages.test_catalogues import messages_in
from tools.messages import UnreadableCallError, calls_in_python, calls_in_script, template, update


def test_every_marked_text_of_the_product_is_found():
    messages = template()
    assert messages["Tabletop companion"].locations == [
        ("companion/service/printed_card.py", 0),
        ("companion/web/static/lib/phrases.js", 0),
    ]


def test_calls_are_found_in_templates_and_in_the_values_of_other_calls():
    script = 'html`<b title=${phrase_in("verb", "Play")}>${plural("A die", "{count} dice", n)}</b>`'
    assert list(calls_in_script(script)) == [
        ("phrase_in", ("verb", "Play")),
        ("plural", ("A die", "{count} dice")),
    ]
    python = 'phrase("Take {dice}." " Now!", dice=listed([phrase("red")]))'
    assert list(calls_in_python(python)) == [("phrase", ("Take {dice}. Now!",)), ("phrase", ("red",))]


@pytest.mark.parametrize("script", ["phrase(words)", 'phrase("A" + b)', """html`<b title='${phrase("A")}' />`"""])
def test_a_text_that_babel_misses_is_reported(script):
    with pytest.raises(UnreadableCallError, match="Line 2"):
        list(calls_in_script(f"\n{script}"))


def test_a_text_that_is_no_literal_is_reported():
    with pytest.raises(UnreadableCallError, match="literal"):
        list(calls_in_python('phrase(f"Hello, {name}")'))


def test_an_update_keeps_translations_and_drops_unused_messages(tmp_path):
    path, messages = tmp_path / "de.po", Catalog()
    messages.add("Yes", locations=[("page.js", 0)])
    messages.add("Gone")
    update(path, messages)
    path.write_text(path.read_text().replace('"Yes"\nmsgstr ""', '"Yes"\nmsgstr "Ja"'))
    messages.delete("Gone")
    messages.add(("A die", "{count} dice"))
    german = Translator("de", update(path, messages))
    assert german.text(phrase("Yes")) == "Ja"
    assert german.text(plural("A die", "{count} dice", 2)) == "2 dice"
    assert "Gone" not in path.read_text()
    assert "#: page.js\n" in path.read_text()


def test_no_catalogue_has_a_message_missing_or_unused():
    """`python -m tools.messages` adds what is missing, and drops what is unused."""
    used = {(message.context, message.id) for message in template() if message.id}
    for language in LANGUAGES[1:]:
        assert {(message.context, message.id) for message in messages_in(language)} == used, language
