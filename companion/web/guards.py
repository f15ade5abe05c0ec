"""The checks that every request passes, whoever added its route."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from aiohttp import web
from aiohttp.typedefs import Handler

from calibration.schema import to_json
from companion.core.events import QuestionError
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.service.moment import StaleError
from companion.storage import backup
from companion.storage.texts import MAX_BYTES
from companion.vision.pictures import MAX_UPLOAD_BYTES
from companion.web import limits
from companion.web.address import host_in, is_ours
from companion.web.limits import Clock, Connections, Throttle
from companion.web.messages import RefusedError, reply, token_in
from companion.web.phones import Phone, Phones

if TYPE_CHECKING:
    # Not in aiohttp 3.8.
    from aiohttp.typedefs import Middleware

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "font-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_THIS_COMPUTER = Phone("this-machine", "This computer", "")
UPLOAD_PATH, LOAD_PATH, RESTORE_PATH = "/api/setup/upload", "/api/load", "/api/restore"
_FILE_LIMITS = {UPLOAD_PATH: MAX_UPLOAD_BYTES, LOAD_PATH: MAX_BYTES, RESTORE_PATH: backup.MAX_BYTES}
TOO_FAST = phrase("That is too many requests at once. Wait a moment.")


class Guards:
    def __init__(
        self, phones: Phones, connections: Connections, clock: Clock, *, host: str, admit_all: bool
    ) -> None:
        self._phones = phones
        self._connections = connections
        self._requests = Throttle(limits.REQUESTS, clock)
        self._host = host.lower()
        self._admit_all = admit_all

    def phone_of(self, request: web.Request) -> Phone | None:
        return self._phones.holding(token_in(request)) or (_THIS_COMPUTER if self._admit_all else None)

    def middleware(self, public: Collection[Handler], for_guests: Collection[Handler]) -> "Middleware":
        """Every handler that is named in neither needs a phone that was admitted to play."""

        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                wanted = request.match_info.handler
                self._check(request, is_public=wanted in public, is_for_guests=wanted in for_guests)
                return await handler(request)
            except CompanionError as error:
                return _refusal(request, error)
            except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
                missing = phrase("There is no such route. Check the address and the method.")
                return _refusal(request, RefusedError(error.status, missing))
            except ConnectionError:
                return _refusal(request, CompanionError(phrase("The request was cut short. Send it again.")))

        return guard

    def _check(self, request: web.Request, *, is_public: bool, is_for_guests: bool) -> None:
        if not self._requests.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        self._connections.renew(request.transport)
        if not is_ours(host_in(request.headers.get("Host", "")), self._host, local_address(request)[0]):
            raise RefusedError(403, phrase("This table does not go by that name. Use the address on its card."))
        if _is_cross_site(request, is_public=is_public):
            raise RefusedError(403, phrase("Another site may not use this table. Open the table's own page."))
        phone = self.phone_of(request)
        if not (is_public or phone):
            raise RefusedError(401, phrase("This phone has not been admitted. Ask to join on the table's page."))
        if phone and phone.guest and not (is_public or is_for_guests):
            raise RefusedError(403, phrase("This phone may only watch. To do more, ask to play."))
        if request.path in _FILE_LIMITS:
            _check_length(request, _FILE_LIMITS[request.path])
            _check_type(request, "application/octet-stream")
        else:
            _check_length(request, limits.MAX_STRANGER_BODY_BYTES if is_public else limits.MAX_BODY_BYTES)
            _check_type(request, "application/json")


def local_address(request: web.Request) -> tuple[str, int]:
    host, port, *_ = request.get_extra_info("sockname") or ("", 0)
    return host, port


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers["Server"] = "companion"
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def _is_cross_site(request: web.Request, *, is_public: bool) -> bool:
    own = f"http://{request.host}".lower()
    if request.headers.get("Origin", own).lower() != own:
        return True
    # A link from elsewhere may open the page, and do nothing else.
    from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    return from_elsewhere and not (is_public and request.headers.get("Sec-Fetch-Mode") == "navigate")


def _check_length(request: web.Request, most_bytes: int) -> None:
    if "Transfer-Encoding" in request.headers:
        raise RefusedError(411, phrase("Send the body whole, with a Content-Length."))
    if (request.content_length or 0) > most_bytes:
        raise RefusedError(
            413,
            phrase("That is over the limit of {bytes} bytes for a request. Send less.", bytes=f"{most_bytes:,}"),
        )


def _check_type(request: web.Request, wanted: str) -> None:
    # No form can send either type, and a script on another site must first ask leave, which is never given.
    if request.method == "POST" and (request.content_type != wanted or "Content-Encoding" in request.headers):
        raise RefusedError(415, phrase("Send the body as {type}, uncompressed.", type=wanted))


def _refusal(request: web.Request, error: CompanionError) -> web.Response:
    match error:
        case StaleError():
            return reply(request, {"error": str(error), "stale": True}, 409)
        case QuestionError():
            return reply(request, {"error": str(error), "choices": to_json(list(error.choices))}, 409)
    response = reply(request, {"error": str(error)}, error.status if isinstance(error, RefusedError) else 400)
    if response.status == 429:
        response.headers["Retry-After"] = "1"
    return response
