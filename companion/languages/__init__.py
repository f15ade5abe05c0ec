"""Puts phrases into the reader's language, from the gettext catalogue `CODE.po` in this folder."""

__all__: list[str] = []
