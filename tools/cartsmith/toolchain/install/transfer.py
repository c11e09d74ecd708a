"""Fetches one file of a known checksum, however slow the line is, and gives up on a stall."""

import hashlib
import http.client
import io
import queue
import ssl
import sys
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import closing
from http import HTTPStatus
from typing import NamedTuple

MAX_BYTES = 200 * 1024 * 1024
STALL_SECONDS = 20.0
PAUSE_SECONDS = 1.0
# How often progress is shown where each report takes a line of its own, as in CI.
LOG_SECONDS = 5.0

_TICK_SECONDS = 0.1
_WORTH_ASKING_AGAIN = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class TransferError(Exception):
    """Its text is the cause, in one line. If it `is_final`, asking again would not help."""

    def __init__(self, cause: str, *, is_final: bool = False) -> None:
        super().__init__(cause)
        self.is_final = is_final


class _Piece(NamedTuple):
    """`total` is the whole file's size, or 0 if the server does not say."""

    offset: int
    data: bytes
    total: int


def fetch(url: str, sha256: str, tries: int) -> bytes:
    """Each try resumes the last. It gives up after `tries` in a row that get no further."""
    content, furthest, in_vain = bytearray(), 0, 0
    while True:
        try:
            _receive(url, content)
            if (digest := hashlib.sha256(content).hexdigest()) == sha256:
                return bytes(content)
            content.clear()
            raise TransferError(
                f"it was cut short or changed: its SHA-256 is {digest}, not {sha256}"
            )
        except TransferError as error:
            in_vain = 0 if len(content) > furthest else in_vain + 1
            furthest = max(furthest, len(content))
            if error.is_final or in_vain >= tries:
                raise
            print(f"  {error}; trying again", file=sys.stderr, flush=True)
            time.sleep(PAUSE_SECONDS)


def _receive(url: str, content: bytearray) -> None:
    """Adds to `content` what one request brings."""
    total = 0
    with closing(_Progress()) as progress, closing(_Request(url, len(content))) as request:
        while piece := request.next_piece():
            content[piece.offset :], total = piece.data, piece.total
            if len(content) > MAX_BYTES:
                raise TransferError(f"it has more than {MAX_BYTES:,} bytes", is_final=True)
            progress.show(len(content), total)
    if len(content) < total:
        raise TransferError(f"it was cut short after {len(content):,} of {total:,} bytes")


class _Request:
    """A thread reads, since a socket's timeout neither ends a name lookup nor counts only once
    for a host with many addresses."""

    def __init__(self, url: str, offset: int) -> None:
        self._arrivals = queue.SimpleQueue[_Piece | Exception | None]()
        self._is_wanted = True
        threading.Thread(target=self._read, args=(url, offset), daemon=True).start()

    def next_piece(self) -> _Piece | None:
        # In short waits, since on Windows Ctrl-C does not end one.
        for _ in range(round(STALL_SECONDS / _TICK_SECONDS)):
            try:
                arrival = self._arrivals.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                continue
            if isinstance(arrival, Exception):
                raise _explained(arrival)
            return arrival
        raise TransferError(f"nothing came for {STALL_SECONDS:g} seconds")

    def close(self) -> None:
        self._is_wanted = False

    def _read(self, url: str, offset: int) -> None:
        try:
            for piece in _pieces(url, offset):
                if not self._is_wanted:
                    break
                self._arrivals.put(piece)
            self._arrivals.put(None)
        except Exception as error:
            self._arrivals.put(error)


def _pieces(url: str, offset: int) -> Iterator[_Piece]:
    import truststore

    # Python's own store is empty in python.org's build for macOS, and lacks a company's root.
    trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    request = urllib.request.Request(url, headers={"Range": f"bytes={offset}-"} if offset else {})
    with urllib.request.urlopen(request, timeout=2 * STALL_SECONDS, context=trusted) as response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            offset = 0
        total = offset + response.length if response.length else 0
        while data := response.read1(io.DEFAULT_BUFFER_SIZE):
            yield _Piece(offset, data, total)
            offset += len(data)


def _explained(error: Exception) -> Exception:
    if isinstance(error, urllib.error.HTTPError):
        may_pass = error.code >= 500 or error.code in _WORTH_ASKING_AGAIN
        return TransferError(f"the server says {error.code} {error.reason}", is_final=not may_pass)
    reason = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(reason, ssl.SSLCertVerificationError):
        detail = getattr(reason, "verify_message", reason)
        cause = f"this system does not trust the server's certificate: {detail}"
        return TransferError(cause, is_final=True)
    if isinstance(error, OSError | ValueError | http.client.HTTPException):
        return TransferError(" ".join(str(reason).split()) or repr(reason))
    return error


class _Progress:
    """On a terminal, one line that is written over. In a log, a line now and then."""

    def __init__(self) -> None:
        self._in_place = sys.stderr.isatty()
        self._shown_at, self._text = time.monotonic(), ""

    def show(self, count: int, total: int) -> None:
        self._text = f"  {count // 1000:,}{f' of {total // 1000:,}' if total else ''} kB"
        if time.monotonic() - self._shown_at >= (_TICK_SECONDS if self._in_place else LOG_SECONDS):
            self._shown_at = time.monotonic()
            print(self._text, end="\r" if self._in_place else "\n", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._in_place and self._text:
            print(self._text, file=sys.stderr, flush=True)
