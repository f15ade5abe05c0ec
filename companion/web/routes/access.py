"""Asking to join, and the list of phones."""

import asyncio
import io
from collections.abc import Callable

import segno
from aiohttp import web

from calibration.schema import to_json
from companion.core.events import Command, Json
from companion.phrases import phrase
from companion.service.printed_card import POLICY, card_html
from companion.storage.hotspot import stored_hotspot
from companion.storage.paths import Home
from companion.web import limits
from companion.web.address import host_in, is_loopback, network_numbers, url_for
from companion.web.admission import Admission
from companion.web.guards import TOO_FAST, Guards, local_address
from companion.web.limits import Clock, Throttle
from companion.web.messages import RefusedError, give_token, json_in, reply, token_in, translator_for
from companion.web.phones import Phones
from companion.web.ports import Ports
from companion.web.streams import Streams

_NO_SUCH_PHONE = phrase("There is no such phone. It may have been forgotten already.")


class AccessRoutes:
    def __init__(
        self,
        admission: Admission,
        phones: Phones,
        guards: Guards,
        streams: Streams,
        clock: Clock,
        home: Home,
        *,
        host: str,
        ports: Ports,
        on_asking: Callable[[], None],
    ) -> None:
        self._admission = admission
        self._phones = phones
        self._guards = guards
        self._streams = streams
        self._joins = Throttle(limits.JOINS, clock)
        self._home = home
        self._host = host
        self._ports = ports
        self._on_asking = on_asking

    def public(self) -> list[web.RouteDef]:
        return [
            web.get("/api/join", self._state),
            web.post("/api/join", self._ask),
            web.delete("/api/join", self._withdraw),
        ]

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/phones", self._list),
            web.post("/api/phones/{id}", self._make_guest),
            web.delete("/api/phones/{id}", self._forget),
            web.get("/api/address.svg", self._qr_code),
            web.get("/card", self._card),
        ]

    async def _state(self, request: web.Request) -> web.Response:
        token, phone = token_in(request), self._guards.phone_of(request)
        answer: Json = {"state": "admitted" if phone and not phone.guest else self._admission.state_of(token)}
        if phone and phone.guest:
            answer["guest"] = True
        if phone and (port := self._ports.moved_to(local_address(request)[1])):
            answer["moved_to"] = url_for(host_in(request.host), port)
        response = web.json_response(answer)
        # Browsers keep a cookie for 400 days at most, so each visit renews it.
        return give_token(response, token) if self._phones.holding(token) else response

    async def _ask(self, request: web.Request) -> web.Response:
        phone = self._guards.phone_of(request)
        if phone and not phone.guest:
            return await self._state(request)
        if not self._joins.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        asked = Command("join", await json_in(request))
        guest = asked.arg("guest", bool, default=False)
        if phone and guest:
            return await self._state(request)
        token = self._admission.ask(asked.args.get("name", ""), token_in(request), guest=guest)
        self._on_asking()
        return give_token(web.json_response({"state": self._admission.state_of(token)}), token)

    async def _withdraw(self, request: web.Request) -> web.Response:
        self._admission.withdraw(token_in(request))
        self._on_asking()
        return await self._state(request)

    async def _list(self, request: web.Request) -> web.Response:
        this, connected = self._guards.phone_of(request), self._streams.phones
        phones = [
            {**to_json(phone), "this": phone == this, "connected": phone in connected}
            for phone in self._phones.all()
        ]
        return reply(
            request, {"phones": phones, "address": self._address(request), "warning": self._phones.warning}
        )

    async def _make_guest(self, request: web.Request) -> web.Response:
        phone_id, guest = request.match_info["id"], Command("phones", await json_in(request)).arg("guest", bool)
        if not await asyncio.to_thread(self._phones.make_guest, phone_id, guest):
            raise RefusedError(404, _NO_SUCH_PHONE)
        # It connects again at once, and so learns what it now is.
        self._streams.end(phone_id)
        return reply(request, {"warning": self._phones.warning})

    async def _forget(self, request: web.Request) -> web.Response:
        phone_id = request.match_info["id"]
        if not await asyncio.to_thread(self._phones.forget, phone_id):
            raise RefusedError(404, _NO_SUCH_PHONE)
        self._streams.end(phone_id)
        return reply(request, {"warning": self._phones.warning})

    async def _qr_code(self, request: web.Request) -> web.Response:
        drawing = io.BytesIO()
        segno.make_qr(self._address(request)).save(drawing, kind="svg", light="#fff", omitsize=True)
        return web.Response(body=drawing.getvalue(), content_type="image/svg+xml")

    async def _card(self, request: web.Request) -> web.Response:
        hotspot = stored_hotspot(self._home)
        card = card_html(self._address(request), translator_for(request), network_numbers(), hotspot)
        return web.Response(text=card, content_type="text/html", headers={"Content-Security-Policy": POLICY})

    def _address(self, request: web.Request) -> str:
        """The name that brought one phone here will bring the next, unless it only means "this computer"."""
        used = host_in(request.host)
        return url_for(self._host if is_loopback(used) else used, self._ports.main)
