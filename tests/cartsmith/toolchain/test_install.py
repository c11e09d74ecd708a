"""Choosing and installing a toolchain, against a loopback server and a stand-in for apt."""

import hashlib
import http.server
import io
import os
import platform
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cartsmith.cli import doctor
from cartsmith.cli import toolchain as command
from cartsmith.errors import CartsmithError
from cartsmith.toolchain import download, find_toolchain, store
from tests.files import write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are scripts")

SAYS_VERSION = "#!/bin/sh\necho 'SDCC : sm83 4.2.0 #13081 (Linux)'\n"
PROGRAMS = dict.fromkeys(("bin/sdcc", "bin/sdasgb", "bin/sdldgb"), SAYS_VERSION)
SDCC = PROGRAMS | {"share/sdcc/lib/sm83/sm83.lib": "library"}
GBDK = PROGRAMS | {
    "bin/lcc": SAYS_VERSION,
    "include/gb/gb.h": "header",
    "include/gbdk/version.h": "#define __GBDK_VERSION 440",
    **dict.fromkeys(("lib/sm83/sm83.lib", "lib/gb/gb.lib", "lib/gb/crt0.o"), "library"),
}
# Like apt where the lists were never fetched: only an update into another folder helps.
APT_GET = f"""#!{sys.executable}
import pathlib, sys
lists = [pathlib.Path(a.split("=")[1]) for a in sys.argv if a.startswith("Dir::State::Lists=")]
if "update" in sys.argv and lists and (lists[0] / "partial").is_dir():
    (lists[0] / "Packages").touch()
elif "download" in sys.argv and lists and (lists[0] / "Packages").exists():
    pathlib.Path("sdcc.deb").touch()
else:
    sys.exit("E: Unable to locate package sdcc")
"""
DPKG_DEB = f"""#!{sys.executable}
import pathlib, shutil, sys
shutil.copytree(pathlib.Path(__file__).with_name("usr"), sys.argv[-1] + "/usr")
"""


def lay(folder, files):
    write(folder, files)
    for name in files:
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def bare_system(tmp_path, monkeypatch):
    for name in ("GBDK_HOME", "GBDKDIR", "CARTSMITH_TOOLCHAIN", "CARTSMITH_EMULATOR", "CC"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("CARTSMITH_CACHE", str(tmp_path / "my cache é"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "PINS", {})


def on_path(monkeypatch, *folders):
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))


def archive_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"gbdk/{name}")
            member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Release(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with http.server.HTTPServer(("127.0.0.1", 0), Release) as server:

        def publish(content):
            url = f"http://127.0.0.1:{server.server_port}/gbdk.tar.gz"
            server.content = content
            pin = download.Pin(url, hashlib.sha256(content).hexdigest())
            monkeypatch.setattr(download, "PINS", {("Linux", "arm64"): pin})

        monkeypatch.setattr(platform, "system", lambda: "Linux")
        monkeypatch.setattr(platform, "machine", lambda: "aarch64")
        server.requests, server.status, server.publish = 0, 200, publish
        publish(archive_of(GBDK))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def apt(tmp_path, monkeypatch):
    folder = lay(tmp_path / "apt", {"apt-get": APT_GET, "dpkg-deb": DPKG_DEB})
    lay(folder / "usr", SDCC)
    on_path(monkeypatch, folder)
    return folder


def left_in_cache():
    return [path.name for path in store.folder("gbdk").parent.iterdir() if path.is_dir()]


def test_the_order_of_choice(tmp_path, monkeypatch):
    homes = {name: lay(tmp_path / name, GBDK) for name in ("path", "GBDKDIR", "GBDK_HOME")}
    sdcc = lay(tmp_path / "usr", SDCC | {"bin/lcc": "#!/bin/sh\necho another lcc\n"})
    on_path(monkeypatch, sdcc / "bin")
    assert str(find_toolchain()) == "SDCC 4.2.0 with cartsmith's runtime"
    on_path(monkeypatch, sdcc / "bin", homes["path"] / "bin")
    assert (str(find_toolchain()), find_toolchain().home) == ("GBDK 4.4.0", homes["path"])
    for variable in ("GBDKDIR", "GBDK_HOME"):
        monkeypatch.setenv(variable, f'"{homes[variable]}/" ')
        assert find_toolchain().home == homes[variable]
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", "SDCC")
    on_path(monkeypatch, homes["path"] / "bin", sdcc / "bin")
    assert find_toolchain().programs == sdcc / "bin"


def test_finding_starts_no_program_and_notices_an_upgrade(tmp_path, monkeypatch):
    on_path(monkeypatch, lay(tmp_path / "usr", SDCC) / "bin")
    monkeypatch.setattr(subprocess, "run", None)
    before = find_toolchain().identity
    assert find_toolchain().identity == before
    (tmp_path / "usr/bin/sdldgb").write_text("newer")
    assert find_toolchain().identity != before
    assert not store.cache_folder().exists()


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [("CARTSMITH_TOOLCHAIN", "rgbds", "use gbdk or sdcc"), ("GBDK_HOME", "nowhere", "GBDK_HOME")],
)
def test_a_wrong_variable_is_not_passed_over(tmp_path, monkeypatch, variable, value, words):
    on_path(monkeypatch, lay(tmp_path / "usr", SDCC) / "bin")
    monkeypatch.setenv(variable, value)
    with pytest.raises(CartsmithError, match=words):
        find_toolchain()


def test_apt_with_no_lists_replaces_an_old_sdcc(apt, tmp_path, monkeypatch):
    old = lay(tmp_path / "old", PROGRAMS | {"share/sdcc/lib/gbz80/gbz80.lib": ""})
    on_path(monkeypatch, old / "bin", apt)
    toolchain = find_toolchain()
    assert toolchain.programs == store.folder("sdcc") / "bin"
    on_path(monkeypatch)
    assert find_toolchain() == toolchain
    assert left_in_cache() == ["sdcc"]


def test_when_apt_fails_its_words_are_shown(apt):
    lay(apt, {"apt-get": "#!/bin/sh\necho 'E: no network' >&2\nexit 100\n"})
    with pytest.raises(CartsmithError, match=r"(?s)E: no network.*toolchain install gbdk"):
        find_toolchain()
    assert left_in_cache() == []


def test_without_apt_the_pinned_release_is_fetched_once(server):
    toolchain = find_toolchain()
    assert os.access(toolchain.program("lcc"), os.X_OK)
    assert (find_toolchain(), server.requests) == (toolchain, 1)


def test_gbdk_on_request_comes_before_sdcc(server, tmp_path, monkeypatch, capsys):
    on_path(monkeypatch, lay(tmp_path / "usr", SDCC) / "bin")
    assert command.main(["install", "gbdk"]) == 0
    assert "GBDK 4.4.0 is in" in capsys.readouterr().out
    assert find_toolchain().name == "gbdk"


@pytest.mark.parametrize(
    ("status", "spoil", "words"),
    [
        (200, lambda content: content[:-1] + b"?", "SHA-256"),
        (200, lambda content: content[:100], "SHA-256"),
        (404, lambda content: b"", "Not Found"),
    ],
)
def test_a_bad_download_is_not_unpacked_and_the_next_recovers(server, status, spoil, words):
    good = server.content
    server.status, server.content = status, spoil(good)
    with pytest.raises(CartsmithError, match=words):
        find_toolchain()
    assert left_in_cache() == []
    server.status, server.content = 200, good
    assert find_toolchain().name == "gbdk"


def test_an_archive_cannot_write_outside_its_folder(server):
    server.publish(archive_of(GBDK | {"../../../escaped": "x"}))
    with pytest.raises(CartsmithError, match="outside"):
        find_toolchain()
    assert not list(store.cache_folder().rglob("escaped"))


@pytest.mark.parametrize("file", ["bin/sdcc", "include/gb/gb.h", store.MANIFEST])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 2)])
def test_a_half_unpacked_toolchain_is_replaced(server, file, damage):
    home = find_toolchain().home
    whole = (home / file).read_bytes()
    damage(home / file)
    write(home.with_name("gbdk.partial"), {"unpacked/gbdk/bin/lcc": "left by a killed install"})
    find_toolchain()
    assert ((home / file).read_bytes(), left_in_cache()) == (whole, ["gbdk"])


def test_installs_at_once_download_once(server):
    with ThreadPoolExecutor(4) as pool:
        toolchains = list(pool.map(lambda _: find_toolchain(), range(4)))
    assert (len(set(toolchains)), server.requests) == (1, 1)


def test_a_cache_that_cannot_be_written(server):
    store.cache_folder().write_text("a file is in the way")
    with pytest.raises(CartsmithError, match="CARTSMITH_CACHE"):
        find_toolchain()


def test_without_a_pin_the_steps_are_printed():
    with pytest.raises(CartsmithError, match=r"(?s)no checksum.*releases.*GBDK_HOME"):
        find_toolchain()


def test_doctor_says_what_is_missing_and_installs_nothing(apt, capsys):
    assert doctor.main([]) == 0
    assert "the first build will unpack SDCC from apt" in capsys.readouterr().out
    assert not store.cache_folder().exists()


def test_doctor_finds_out_a_compiler_that_does_not_work(tmp_path, monkeypatch, capsys):
    broken = {"bin/sdcc": SAYS_VERSION + '[ "$1" = --version ]\n'}
    on_path(monkeypatch, lay(tmp_path / "usr", SDCC | broken) / "bin")
    assert doctor.main([]) == 1
    assert "broken   toolchain" in capsys.readouterr().out
