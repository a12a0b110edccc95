"""Refuses requests from other sites and oversized bodies, before the application sees them."""

from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """`hosts` are the names that the server answers to besides loopback's; None answers to any."""

    def __init__(self, app: ASGIApp, *, hosts: Collection[str] | None, max_bytes: int) -> None:
        self._app, self._max_bytes = app, max_bytes
        self._any_host = hosts is None
        self._hosts = {_without_port(host.lower()) for host in hosts or ()}
        self._too_large = f"the request is over the limit of {max_bytes / 1e6:g} MB"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_bytes:  # a chunked body states no length
                raise HTTPException(413, self._too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._refusal(Headers(scope=scope)) or self._app
        await app(scope, receive_limited, send_with_headers)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        # A hostile page can point its own name at 127.0.0.1, or post across sites. Browsers report both truthfully.
        host = headers.get("host", "").lower()
        name = _without_port(host)
        if not (self._any_host or name in LOOPBACK_NAMES or name in self._hosts):
            return JSONResponse({"error": "this Host is foreign; a proxy's name needs --allow-host"}, 403)
        if (origin := headers.get("origin")) is not None:
            site = origin.lower().partition("://")[2]
            if site != host and _without_port(site) not in self._hosts:
                return JSONResponse({"error": "this Origin is foreign; only the server's own page may call it"}, 403)
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._max_bytes:
            return JSONResponse({"error": self._too_large}, 413)
        return None


def _without_port(host: str) -> str:
    name, _, port = host.rpartition(":")
    return name if name and port.isdecimal() else host
