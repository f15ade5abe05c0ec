"""Requests and replies as every route reads and writes them."""

import json
import re

from aiohttp import web

from calibration.schema import parse
from companion.core.events import Json
from companion.errors import CompanionError
from companion.languages.translator import ENGLISH, LANGUAGES, Translator, translator
from companion.phrases import phrase

COOKIE = "companion_phone"
_TOKEN = re.compile(rf"(?:^|; ?){COOKIE}=([A-Za-z0-9_-]+)")
_CHOSEN_LANGUAGE = re.compile(r"(?:^|; ?)companion_language=([a-z]+)")
_ACCEPTED_LANGUAGE = re.compile(r"(?:^|,) *([a-z]+)")
_COOKIE_SECONDS = 400 * 86400


class RefusedError(CompanionError):
    """Becomes a reply with this status and `{"error": text}`. Any other CompanionError gets status 400."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


def token_in(request: web.Request) -> str:
    """Not through `request.cookies`, which gives up on an odd cookie from another program on this machine."""
    found = _TOKEN.search(request.headers.get("Cookie", ""))
    return found[1] if found else ""


def give_token(response: web.Response, token: str) -> web.Response:
    response.set_cookie(COOKIE, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict")
    return response


async def json_in(request: web.Request) -> Json:
    try:
        return dict(parse(json.loads(await request.read()), Json))
    except (ValueError, RecursionError):
        raise RefusedError(400, phrase("Send one JSON object.")) from None


def translator_for(request: web.Request) -> Translator:
    wished = [
        request.query.get("language"),
        *_CHOSEN_LANGUAGE.findall(request.headers.get("Cookie", "")),
        *_ACCEPTED_LANGUAGE.findall(request.headers.get("Accept-Language", "").lower()),
    ]
    return translator(next((language for language in wished if language in LANGUAGES), ENGLISH))


def reply(request: web.Request, body: Json, status: int = 200) -> web.Response:
    """JSON, in the asker's language."""
    return web.json_response(translator_for(request).json(body), status=status)


def jpeg_reply(jpeg: bytes | None, missing: str) -> web.Response:
    if jpeg is None:
        raise RefusedError(404, missing)
    return web.Response(body=jpeg, content_type="image/jpeg")
