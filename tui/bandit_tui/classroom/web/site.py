"""The one page, with its script and stylesheet inside it, so that joining takes one request."""

import gzip
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from aiohttp import web


def _read(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


SCRIPT, STYLE = _read("class.js"), _read("class.css")
PAGE = (
    _read("index.html")
    .replace("<style></style>", f"<style>{STYLE}</style>")
    .replace('<script type="module"></script>', f'<script type="module">{SCRIPT}</script>')
    .encode()
)
PACKED = gzip.compress(PAGE)
POLICY = [
    "default-src 'none'",
    f"script-src {_hash(SCRIPT)}",
    f"style-src {_hash(STYLE)}",
    "connect-src 'self'",
    "img-src data:",  # the tab's icon
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
]
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept-Encoding",
}


def page(request: web.BaseRequest) -> web.Response:
    response = web.Response(body=PAGE, content_type="text/html", charset="utf-8", headers=HEADERS)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response.body, response.headers["Content-Encoding"] = PACKED, "gzip"
    return response
