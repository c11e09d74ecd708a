"""Downloads the pinned GBDK release, and checks it before unpacking it."""

import hashlib
import http.client
import platform
import shutil
import sys
import tarfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain import store
from cartsmith.toolchain.installation import GBDK, Toolchain, gbdk_at

VERSION = "4.4.0"
RELEASES = "https://github.com/gbdk-2020/gbdk-2020/releases"
MAX_ARCHIVE_BYTES = 200 * 1024 * 1024
TIMEOUT_SECONDS = 30
BY_HAND = (
    f"download GBDK {VERSION} from {RELEASES}, unpack it, "
    "and set GBDK_HOME to the folder that holds bin/lcc"
)

_CHUNK_BYTES = 256 * 1024
_MACHINES = {"amd64": "x86_64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Pin:
    url: str
    sha256: str


def _pin(name: str, sha256: str) -> Pin:
    return Pin(f"{RELEASES}/download/{VERSION}/gbdk-{name}.tar.gz", sha256)


PINS = {
    ("Linux", "x86_64"): _pin(
        "linux64", "8a292e767610ccfa73c2c14d73e7900075b425f68329f1a8eb7697015915edad"
    ),
    ("Linux", "arm64"): _pin(
        "linux-arm64", "4b1c2546ecdee56d622c0c48b843bd7efc2a14fc5a1ac61837c0467006b10fe2"
    ),
    ("Darwin", "x86_64"): _pin(
        "macos", "ba7ffc51c12fd1625fc99850691e0f5312cb6169691d39823c67972e685db9bc"
    ),
    ("Darwin", "arm64"): _pin(
        "macos-arm64", "0c67b5cafff8a617729b77f9383ea41eb864b34f52c2391686c94427936db2df"
    ),
}


def pin_for_this_system() -> Pin:
    system, machine = platform.system(), platform.machine().lower()
    if pin := PINS.get((system, _MACHINES.get(machine, machine))):
        return pin
    raise CartsmithError(
        f"cartsmith has no checksum for GBDK on {system} {machine}, so it will not download it",
        hint=BY_HAND,
    )


def install_gbdk() -> Toolchain:
    return gbdk_at(store.install(GBDK, _fetch_and_unpack))


def _fetch_and_unpack(staging: Path) -> Path:
    pin = pin_for_this_system()
    print(f"Downloading GBDK {VERSION} into {store.folder(GBDK)}", file=sys.stderr, flush=True)
    archive = staging / "gbdk.tar.gz"
    archive.write_bytes(_fetch(pin))
    _unpack(archive, staging / "unpacked")
    tree = staging / "unpacked" / "gbdk"
    gbdk_at(tree)
    return tree


def _fetch(pin: Pin) -> bytearray:
    content = bytearray()
    try:
        with urllib.request.urlopen(pin.url, timeout=TIMEOUT_SECONDS) as response:
            while len(content) <= MAX_ARCHIVE_BYTES and (chunk := response.read(_CHUNK_BYTES)):
                content += chunk
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise CartsmithError(f"cannot download {pin.url}: {reason}", hint=BY_HAND) from error
    digest = hashlib.sha256(content).hexdigest()
    if digest != pin.sha256:
        raise CartsmithError(
            f"{pin.url} has SHA-256 {digest}, not {pin.sha256}; nothing was unpacked",
            hint=f"the download was cut short or changed on the way: try again, or {BY_HAND}",
        )
    return content


def _unpack(archive: Path, into: Path) -> None:
    """Plain files only, all below `into`. Python 3.11.3 and older have no filter that does this."""
    with tarfile.open(archive) as members:
        for member in members:
            target = (into / member.name).resolve()
            if not target.is_relative_to(into.resolve()):
                raise CartsmithError(f"the archive holds a path outside itself: {member.name}")
            # A link inside the archive is read as the file that it names.
            if content := members.extractfile(member):
                target.parent.mkdir(parents=True, exist_ok=True)
                with content, target.open("wb") as stream:
                    shutil.copyfileobj(content, stream)
                target.chmod(0o755 if member.mode & 0o100 else 0o644)
