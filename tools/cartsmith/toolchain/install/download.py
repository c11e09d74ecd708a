"""Downloads a pinned GBDK release, and keeps it if its checksum is right and its compiler runs."""

import io
import platform
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.install import store
from cartsmith.toolchain.install.choice import OFFLINE_VARIABLE, is_offline
from cartsmith.toolchain.install.transfer import TransferError, fetch
from cartsmith.toolchain.install.trial import why_it_cannot_run
from cartsmith.toolchain.programs.installation import Toolchain, gbdk_at

VERSION = next(iter(store.GBDK_FOLDERS))
RELEASES = "https://github.com/gbdk-2020/gbdk-2020/releases"
TRIES = 3

_MACHINES = {"amd64": "x86_64", "aarch64": "arm64"}
_ARCHIVES = {
    ("Linux", "x86_64"): "linux64.tar.gz",
    ("Linux", "arm64"): "linux-arm64.tar.gz",
    ("Darwin", "x86_64"): "macos.tar.gz",
    ("Darwin", "arm64"): "macos-arm64.tar.gz",
    ("Windows", "x86_64"): "win64.zip",
    ("Windows", "arm64"): "win64.zip",
}
_SHA256 = {
    "4.5.0": {
        "linux64.tar.gz": "d7857a5f6d135ee4c249043ca26aad9f2ec8ab5d4106d97720d404114f42605c",
        "linux-arm64.tar.gz": "31eb2235f0fdb60163d0b1e9574a022098d6069cd56606a1daca4478a46e0439",
        "macos.tar.gz": "1aa549d12032d8f6509d11923bb28b1a453098f42597feb378e9a42541f8fd89",
        "macos-arm64.tar.gz": "289ee60e46c5a2785a21e35533f84a5131ed4a063b21b0dbdedc9a10af15bf78",
        "win64.zip": "266854ce92e3064871c5b28cd3436cc2a6cb136af9e7cf617140108f8c1c5890",
    },
    "4.4.0": {
        "linux64.tar.gz": "8a292e767610ccfa73c2c14d73e7900075b425f68329f1a8eb7697015915edad",
        "linux-arm64.tar.gz": "4b1c2546ecdee56d622c0c48b843bd7efc2a14fc5a1ac61837c0467006b10fe2",
        "macos.tar.gz": "ba7ffc51c12fd1625fc99850691e0f5312cb6169691d39823c67972e685db9bc",
        "macos-arm64.tar.gz": "0c67b5cafff8a617729b77f9383ea41eb864b34f52c2391686c94427936db2df",
    },
}


class UnavailableError(CartsmithError):
    """GBDK cannot be had now. The cause is one line."""


@dataclass(frozen=True)
class Pin:
    url: str
    sha256: str


# By version, system and machine.
PINS = {
    (version, *system): Pin(f"{RELEASES}/download/{version}/gbdk-{archive}", digests[archive])
    for version, digests in _SHA256.items()
    for system, archive in _ARCHIVES.items()
    if archive in digests
}


def pin_to_download(version: str = VERSION) -> Pin:
    """Or an UnavailableError, if cartsmith would not even try."""
    if is_offline():
        cause = f"{OFFLINE_VARIABLE} is set, so GBDK {version} is not downloaded"
        raise UnavailableError(cause, hint=f"unset it, or {_by_hand(version)}")
    system, machine = platform.system(), platform.machine().lower()
    if pin := PINS.get((version, system, _MACHINES.get(machine, machine))):
        return pin
    raise UnavailableError(
        f"cartsmith has no checksum for GBDK {version} on {system} {machine}, "
        "so it will not download it",
        hint=_by_hand(version),
    )


def install_gbdk(version: str = "", *, tries: int = TRIES) -> Toolchain:
    version = version or VERSION
    name = store.GBDK_FOLDERS.get(version, "")
    if not (name and store.is_whole(name)):
        store.install(name, partial(_fetch_and_unpack, version, pin_to_download(version), tries))
    return gbdk_at(store.folder(name))


def _by_hand(version: str) -> str:
    return (
        f"download GBDK {version} from {RELEASES}, unpack it, "
        "and set GBDK_HOME to the folder that holds bin/lcc"
    )


def _fetch_and_unpack(version: str, pin: Pin, tries: int, staging: Path) -> Path:
    home = store.folder(store.GBDK_FOLDERS[version])
    print(f"Downloading GBDK {version} into {home}", file=sys.stderr, flush=True)
    try:
        content = fetch(pin.url, pin.sha256, tries)
    except TransferError as error:
        hint = f"try again, or {_by_hand(version)}"
        raise UnavailableError(f"cannot download {pin.url}: {error}", hint=hint) from error
    _unpack(content, staging / "unpacked")
    tree = staging / "unpacked" / "gbdk"
    if problem := why_it_cannot_run(gbdk_at(tree), home):
        raise UnavailableError([problem])
    return tree


def _unpack(archive: bytes, into: Path) -> None:
    """Plain files only, all below `into`. Python 3.11.3 and older have no filter that does this."""
    for name, is_program, content in _files_in(archive):
        target = (into / name).resolve()
        if not target.is_relative_to(into.resolve()):
            raise CartsmithError(f"the archive holds a path outside itself: {name}")
        target.parent.mkdir(parents=True, exist_ok=True)
        with content, target.open("wb") as stream:
            shutil.copyfileobj(content, stream)
        target.chmod(0o755 if is_program else 0o644)


def _files_in(archive: bytes) -> Iterator[tuple[str, bool, IO[bytes]]]:
    if archive.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(archive)) as entries:
            for entry in entries.infolist():
                # Windows' own zip tools may part folders with a backslash.
                if not (name := entry.filename.replace("\\", "/")).endswith("/"):
                    yield name, True, entries.open(entry)
        return
    with tarfile.open(fileobj=io.BytesIO(archive)) as members:
        for member in members:
            # A link inside the archive is read as the file that it names.
            if content := members.extractfile(member):
                yield member.name, bool(member.mode & 0o100), content
