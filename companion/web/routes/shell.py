"""The page's own files. They hold nothing about the table, so anyone may fetch them."""

from pathlib import Path

from aiohttp import web

from companion.phrases import phrase
from companion.web.messages import RefusedError, translator_for

STATIC = Path(__file__).parents[1] / "static"
# Stated here because a browser refuses a module whose type the system's own table gets wrong.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".woff2": "font/woff2",
}


class ShellRoutes:
    def __init__(self, front_page: str) -> None:
        self._front_page = front_page
        # A request only ever picks from this list, so no name can lead outside the folder.
        self._files = {
            path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES
        }

    def public(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._file),
            web.get("/static/{name:.+}", self._file),
            web.get("/api/messages", self._messages),
        ]

    async def _messages(self, request: web.Request) -> web.Response:
        return web.json_response(translator_for(request).for_page())

    async def _file(self, request: web.Request) -> web.FileResponse:
        path = self._files.get(request.match_info.get("name", self._front_page))
        if path is None:
            raise RefusedError(404, phrase("There is no such file. Reload the page."))
        return web.FileResponse(path, headers={"Content-Type": _TYPES[path.suffix], "Cache-Control": "no-cache"})
