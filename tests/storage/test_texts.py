import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.storage.export import from_text
from companion.storage.texts import MAX_BYTES, decode_text, load_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
GAME = "Dittle game text 1\nGame: clash\nWhite: {}\nBlack: Al\n\n1. White g1-g2 shows 3\n"


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", ["José", "Zoë", "Müller", "Éloïse", "Søren", "Ñ", "Œ", "ÅÄÖ", "D\u2019Arcy"])
def test_a_name_survives_however_it_is_saved(name, encoding):
    for text in (name, f'[dotto]\nplayers = ["{name}", "Al"]\n', f"# coding: latin-1\n{name}"):
        assert decode_text(text.encode(encoding)) == text
    match, _ = from_text(decode_text(GAME.format(name).replace("\n", "\r\n").encode(encoding)))
    assert match.players == (name, "Al")


@given(
    st.text(st.characters(blacklist_categories=["Cs", "Cc"])), st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"])
)
def test_unicode_is_never_taken_for_anything_else(name, encoding):
    text = GAME.format(name)
    assert decode_text(f"\ufeff{text}".encode(encoding)) == decode_text(text.encode()) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_empty_file_is_an_empty_text(encoding):
    assert decode_text("".encode(encoding)) == ""


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"\x89PNG\x81", "not plain text"), (b" " * (MAX_BYTES + 1), "over the limit")],
    ids=["picture", "long"],
)
def test_what_is_no_text_is_named(tmp_path, content, said):
    (tmp_path / "game.txt").write_bytes(content)
    with pytest.raises(CompanionError, match=rf"game\.txt is {said}"):
        load_text(tmp_path / "game.txt")
