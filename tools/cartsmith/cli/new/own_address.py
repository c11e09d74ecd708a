"""Tells a new game's workflow where to install cartsmith from, since it is not on PyPI.

The answer is committed with the game, so it holds no local path, password or token.
"""

import json
import re
import subprocess
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit
from urllib.request import url2pathname

REQUIREMENTS = ".github/requirements.txt"

_INSTRUCTIONS = """\
# What workflows/build.yml installs with pip. One line must say where cartsmith is, in one of
# these forms. It is not on PyPI, so its bare name would install a stranger's package, or nothing.
#
#   cartsmith @ git+https://HOST/OWNER/REPOSITORY@COMMIT    a copy that needs no login
#   ./vendor/NAME.whl                                       a wheel that you commit, made by
#                                                           pip wheel --no-deps -w vendor CLONE
"""
_UNKNOWN = "# FILL IN: the cartsmith that made this game came from no public address."
# These serve a repository over HTTPS at the same path as over SSH.
_SSH = re.compile(r"(?:ssh://)?git@(github\.com|gitlab\.com|codeberg\.org)[:/]([\w.-]+/[\w./-]+)")
_PUBLIC_HOST = re.compile(r"([\w-]+\.)+(?!(local|localhost|internal|lan|home|arpa)$)[a-z]{2,}")


def requirements_text() -> str:
    address = own_address()
    return f"{_INSTRUCTIONS}\n{f'cartsmith @ {address}' if address else _UNKNOWN}\n"


def own_address() -> str | None:
    """From pip's record of the install, which is direct_url.json."""
    try:
        record = json.loads(
            metadata.distribution("cartsmith").read_text("direct_url.json") or "null"
        )
    except metadata.PackageNotFoundError:
        return None
    if not record:
        return None
    url = urlsplit(record["url"])
    if url.scheme == "file":
        return _address_of_clone(Path(url2pathname(url.path)))
    if "vcs_info" in record:
        return _git_address(record["url"], record["vcs_info"]["commit_id"])
    return _public(record["url"])


def _address_of_clone(folder: Path) -> str | None:
    if not (folder / ".git").exists():  # Git would answer for a repository around it.
        return None
    # The newest commit here that the remote has too.
    commit = _git(folder, "merge-base", "HEAD", "origin/HEAD")
    return _git_address(_git(folder, "config", "remote.origin.url"), commit)


def _git_address(url: str, commit: str) -> str | None:
    ssh = _SSH.fullmatch(url)
    public = _public(f"https://{ssh[1]}/{ssh[2]}" if ssh else url)
    return public and f"git+{public}{f'@{commit}' if commit else ''}"


def _public(url: str) -> str | None:
    """Without its login. A query may be a token that the address does not work without."""
    parts = urlsplit(url)
    if parts.scheme != "https" or parts.query or not _PUBLIC_HOST.fullmatch(parts.hostname or ""):
        return None
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    except OSError:
        return ""
    return done.stdout.decode(errors="replace").strip()
