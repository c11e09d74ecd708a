"""Choosing and installing a toolchain, against a loopback server and a stand-in for apt."""

import hashlib
import http.server
import io
import os
import platform
import random
import shutil
import ssl
import subprocess
import sys
import tarfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from cartsmith.cli import doctor
from cartsmith.cli import toolchain as command
from cartsmith.errors import CartsmithError
from cartsmith.project.cart import load_cart
from cartsmith.toolchain.install import download, stand_in, store, transfer
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import find_toolchain, installed_toolchain
from tests.cartsmith.project import tiny
from tests.files import write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are scripts")

SAYS_VERSION = "#!/bin/sh\necho 'SDCC : sm83 4.2.0 #13081 (Linux)'\n"
PROGRAMS = dict.fromkeys(("bin/sdcc", "bin/sdasgb", "bin/sdldgb"), SAYS_VERSION)
SDCC = PROGRAMS | {"share/sdcc/lib/sm83/sm83.lib": "library"}
GBDK = PROGRAMS | {
    "bin/lcc": SAYS_VERSION,
    "include/gb/gb.h": "header",
    "include/gbdk/version.h": "#define __GBDK_VERSION 450",
    **dict.fromkeys(("lib/sm83/sm83.lib", "lib/gb/gb.lib", "lib/gb/crt0.o"), "library"),
}
OLDER = GBDK | {"include/gbdk/version.h": "#define __GBDK_VERSION 440"}
NEWEST, PINS = store.GBDK_FOLDERS["4.5.0"], download.PINS
OPENSSL = shutil.which("openssl")
HOUR = 3600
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
    monkeypatch.setattr(transfer, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(stand_in, "STARTED", time.time())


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
        self.server.answer(self)

    def at_once(self):
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.content)

    def never(self):
        self.server.closing.wait()

    def slowly(self):
        """Takes longer in all than a stall may last, and is late with its first byte."""
        content = self.server.content
        self.server.closing.wait(0.2)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        for at in range(0, len(content), 100):
            self.server.closing.wait(0.05)
            self.wfile.write(content[at : at + 100])

    def in_parts(self):
        """Hangs up after every 40 bytes, but lets the next request go on from there."""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(self.server.content) - start))
        self.end_headers()
        self.wfile.write(self.server.content[start : start + 40])

    def redirecting(self):
        if self.path == "/moved":
            return self.in_parts()
        self.send_response(302)
        self.send_header("Location", "/moved")
        self.end_headers()

    def stalling(self):
        self.cut_short()
        self.never()

    def busy(self):
        self.send_error(503)

    def cut_short(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()
        self.wfile.write(self.server.content[:100])

    def wrongly(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"<html>Sign in to this network</html>")

    def refusing(self):
        self.send_error(403)

    def hanging_up(self):
        self.close_connection = True

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Release) as server:

        def publish(content, version="4.5.0", system=("Linux", "arm64"), scheme="http"):
            url = f"{scheme}://127.0.0.1:{server.server_port}/gbdk.tar.gz"
            server.content = content
            pin = download.Pin(url, hashlib.sha256(content).hexdigest())
            monkeypatch.setattr(download, "PINS", {(version, *system): pin})

        monkeypatch.setattr(platform, "system", lambda: "Linux")
        monkeypatch.setattr(platform, "machine", lambda: "aarch64")
        monkeypatch.delenv("CARTSMITH_OFFLINE")
        server.answer, server.closing = Release.at_once, threading.Event()
        server.requests, server.status, server.publish = 0, 200, publish
        publish(archive_of(GBDK))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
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
    assert (str(find_toolchain()), find_toolchain().home) == ("GBDK 4.5.0", homes["path"])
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


def test_gbdk_comes_before_apts_sdcc_but_after_one_that_is_there(
    server, apt, tmp_path, monkeypatch
):
    on_path(monkeypatch, apt, lay(tmp_path / "usr", SDCC) / "bin")
    assert (find_toolchain().name, server.requests) == ("sdcc", 0)
    on_path(monkeypatch, apt)
    assert (str(find_toolchain()), left_in_cache()) == ("GBDK 4.5.0", [NEWEST])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Release.refusing, "Forbidden"),
        (Release.hanging_up, "closed connection"),
        (Release.never, "nothing came"),
        (Release.cut_short, "cut short"),
        (Release.wrongly, "SHA-256"),
    ],
)
def test_a_download_that_fails_ends_in_sdcc_unless_gbdk_was_named(
    server, apt, monkeypatch, capsys, answer, words
):
    if answer is Release.never:
        monkeypatch.setattr(transfer, "STALL_SECONDS", 0.1)
    server.answer = answer
    with pytest.raises(CartsmithError, match=f"(?s){words}.*GBDK_HOME"):
        find_toolchain(Choice("gbdk"))
    assert (find_toolchain().name, left_in_cache()) == ("sdcc", ["sdcc"])
    said = capsys.readouterr().err.partition("instead of GBDK")[2]
    assert words in said and "cartsmith toolchain install gbdk" in said


def test_a_slow_download_is_waited_for_and_shows_progress(server, apt, monkeypatch, capsys):
    monkeypatch.setattr(transfer, "STALL_SECONDS", 1)
    monkeypatch.setattr(transfer, "LOG_SECONDS", 0.3)
    server.publish(archive_of(GBDK | {"manual.pdf": random.Random(1).randbytes(1800).hex()}))
    server.answer = Release.slowly
    assert find_toolchain().name == "gbdk"
    assert " of 2 kB\n" in capsys.readouterr().err


@pytest.mark.parametrize("answer", [Release.in_parts, Release.redirecting])
def test_a_download_that_keeps_breaking_is_resumed(server, answer):
    server.answer = answer
    assert find_toolchain().name == "gbdk"
    assert server.requests > download.TRIES


@pytest.mark.parametrize(
    "first",
    [Release.busy, Release.hanging_up, Release.cut_short, Release.stalling, Release.wrongly],
)
def test_one_failure_is_not_the_end(server, monkeypatch, first):
    if first is Release.stalling:
        monkeypatch.setattr(transfer, "STALL_SECONDS", 0.5)
    server.answer = lambda request: (first if server.requests == 1 else Release.at_once)(request)
    assert find_toolchain().name == "gbdk"


@pytest.mark.parametrize(("answer", "requests"), [(Release.refusing, 1), (Release.busy, 3)])
def test_only_what_may_pass_is_asked_for_again(server, answer, requests):
    server.answer = answer
    with pytest.raises(CartsmithError, match="the server says"):
        find_toolchain()
    assert server.requests == requests


@pytest.mark.skipif(not OPENSSL or sys.platform != "linux", reason="needs Linux, and openssl")
def test_a_python_without_certificates_uses_the_systems(server, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([OPENSSL, *request.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.finish_request = lambda plain, address: Release(
        context.wrap_socket(plain, server_side=True), address, server
    )
    server.publish(server.content, scheme="https")
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "nothing"))
    with pytest.raises(CartsmithError, match="does not trust the server's certificate"):
        find_toolchain()
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(certificate)])
    assert find_toolchain().name == "gbdk"


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on, and stands for the start of another process."""
    now = [time.time()]
    monkeypatch.setattr(stand_in, "time", SimpleNamespace(time=lambda: now[0] + 0.1))

    def after(seconds):
        now[0] += seconds
        monkeypatch.setattr(stand_in, "STARTED", now[0])

    after(0)
    return after


def test_later_builds_try_gbdk_again_ever_more_seldom(server, apt, later):
    server.answer = Release.busy
    assert (find_toolchain().name, find_toolchain().name, server.requests) == ("sdcc", "sdcc", 3)
    for seconds, tries in ((1, 1), (1, 0), (HOUR, 1), (2 * HOUR, 0), (23 * HOUR, 1), (1, 0)):
        later(seconds)
        server.requests = 0
        assert (installed_toolchain() is None) == bool(tries)
        assert find_toolchain() == installed_toolchain()
        assert server.requests == tries
    server.answer = Release.at_once
    later(-48 * HOUR)  # A clock that was wrong has been set.
    assert find_toolchain().name == "gbdk"


def test_an_sdcc_that_stood_in_offline_or_for_another_project_gives_way(
    server, apt, later, monkeypatch
):
    assert find_toolchain(Choice("sdcc")).name == "sdcc"
    monkeypatch.setenv("CARTSMITH_OFFLINE", "1")
    later(48 * HOUR)
    assert installed_toolchain().name == "sdcc"
    monkeypatch.delenv("CARTSMITH_OFFLINE")
    assert (find_toolchain(Choice("sdcc")).name, server.requests) == ("sdcc", 0)
    assert find_toolchain().name == "gbdk"


def test_an_sdcc_that_was_installed_by_name_stays(server, apt, later):
    assert command.main(["install", "sdcc"]) == 0
    later(48 * HOUR)
    assert (find_toolchain().name, server.requests) == ("sdcc", 0)


NO_LIBRARY = "sdcc: error while loading shared libraries: libz.so.1: cannot open shared object file"
CANNOT_RUN = {
    "another processor": "\x7fELF for some other machine",
    "lacks the loader": "#!/lib/no-such-loader.so\n",
    "lacks a library.*libz.so.1": f"#!/bin/sh\necho '{NO_LIBRARY}'\nexit 127\n",
    "too old.*GLIBC_2.34": "#!/bin/sh\necho 'libc.so.6: version GLIBC_2.34 not found'\nexit 1\n",
    "an instruction": "#!/bin/sh\nulimit -c 0\nkill -ILL $$\n",
    "cannot execute cc1": "#!/bin/sh\necho 'sdcpp: cannot execute cc1'\nexit 1\n",
}


@pytest.mark.parametrize("words", CANNOT_RUN)
def test_a_compiler_that_cannot_run_is_not_kept(server, words):
    server.publish(archive_of(GBDK | {"bin/sdcc": CANNOT_RUN[words]}))
    with pytest.raises(CartsmithError, match=f"cannot run here: .*{words}"):
        find_toolchain()
    assert left_in_cache() == []


def test_sdcc_stands_in_for_a_gbdk_that_cannot_run(server, apt, capsys):
    server.publish(archive_of(GBDK | {"bin/sdcc": CANNOT_RUN["lacks the loader"]}))
    assert (find_toolchain().name, left_in_cache()) == ("sdcc", ["sdcc"])
    assert "lacks the loader" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of noexec")
def test_a_cache_on_a_disk_that_runs_nothing(server, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(subprocess, "run", refuse)
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_NOEXEC))
    with pytest.raises(CartsmithError, match=r"(?s)noexec.*CARTSMITH_CACHE"):
        find_toolchain()


def test_doctor_names_macos_quarantine(tmp_path, monkeypatch, capsys):
    killed = {"bin/sdcc": "#!/bin/sh\nkill -KILL $$\n"}
    monkeypatch.setenv("GBDK_HOME", str(lay(tmp_path / "gbdk", GBDK | killed)))
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    on_path(monkeypatch, lay(tmp_path / "bin", {"xattr": "#!/bin/sh\necho '0081;0;Safari;'\n"}))
    assert doctor.main([]) == 1
    assert f'xattr -dr com.apple.quarantine "{tmp_path / "gbdk"}"' in capsys.readouterr().out


def test_offline_comes_first(server, apt, monkeypatch, capsys):
    monkeypatch.setenv("CARTSMITH_OFFLINE", "1")
    for ask in (lambda: find_toolchain(Choice("gbdk")), lambda: command.main(["install", "gbdk"])):
        with pytest.raises(CartsmithError, match="CARTSMITH_OFFLINE is set"):
            ask()
    assert (find_toolchain().name, server.requests) == ("sdcc", 0)
    assert "CARTSMITH_OFFLINE is set" in capsys.readouterr().err


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_windows_gets_a_zip(server, monkeypatch, slash):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in {"bin/": "", **GBDK}.items():
            archive.writestr(f"gbdk/{name}".replace("/", slash), text)
    server.publish(packed.getvalue(), system=("Windows", "x86_64"))
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(platform, "machine", lambda: "AMD64")
    assert str(find_toolchain()) == "GBDK 4.5.0"
    assert PINS["4.5.0", "Windows", "x86_64"].url.endswith("/4.5.0/gbdk-win64.zip")
    assert {version for version, *_ in PINS} == set(store.GBDK_FOLDERS)


def test_a_version_in_cart_yaml_passes_over_other_gbdks(server, tmp_path, monkeypatch):
    def chosen(typed):
        write(
            tmp_path, {"main.c": "", "cart.yaml": f"name: a\nsources: main.c\ntoolchain: {typed}"}
        )
        return find_toolchain(load_cart(tmp_path).toolchain)

    monkeypatch.setenv("GBDK_HOME", str(lay(tmp_path / "mine", GBDK)))
    server.publish(archive_of(OLDER), "4.4.0")
    assert chosen("gbdk").home == chosen("GBDK 4.5").home == tmp_path / "mine"
    assert (str(chosen("gbdk 4.4.0")), server.requests) == ("GBDK 4.4.0", 1)
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", "gbdk")
    assert (str(chosen("gbdk 4.4.0")), server.requests) == ("GBDK 4.4.0", 1)
    with pytest.raises(CartsmithError, match=r"(?s)no checksum for GBDK 4.3.0.*GBDK_HOME"):
        chosen("gbdk 4.3.0")
    with pytest.raises(CartsmithError, match=r"cart.yaml:3: there is no toolchain 'sdcc 4.2'"):
        chosen("sdcc 4.2")


def test_a_rule_that_needs_gbdk_gets_it_installed_first(server, tmp_path):
    server.publish(archive_of(GBDK | {"bin/gbcompress": '#!/bin/sh\necho packed > "$1"\n'}))
    rules = "rules: [{run: [gbcompress, '{output}'], outputs: a.bin}]"
    write(tmp_path, {"main.c": "", "cart.yaml": f"name: a\nsources: main.c\n{rules}"})
    tiny.steps_run(tmp_path, "rule")
    assert (tmp_path / "build/generated/a.bin").read_text() == "packed\n"


def test_gbdk_on_request_comes_before_sdcc(server, tmp_path, monkeypatch, capsys):
    on_path(monkeypatch, lay(tmp_path / "usr", SDCC) / "bin")
    assert command.main(["install", "gbdk"]) == 0
    assert "GBDK 4.5.0 is in" in capsys.readouterr().out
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
    write(
        home.with_name(f"{NEWEST}.partial"), {"unpacked/gbdk/bin/lcc": "left by a killed install"}
    )
    find_toolchain()
    assert ((home / file).read_bytes(), left_in_cache()) == (whole, [NEWEST])


def test_installs_at_once_download_once(server):
    with ThreadPoolExecutor(4) as pool:
        toolchains = list(pool.map(lambda _: find_toolchain(), range(4)))
    assert (len(set(toolchains)), server.requests) == (1, 1)


def test_a_cache_that_cannot_be_written(server):
    store.cache_folder().write_text("a file is in the way")
    with pytest.raises(CartsmithError, match="CARTSMITH_CACHE"):
        find_toolchain()


def test_without_a_pin_the_steps_are_printed(monkeypatch):
    monkeypatch.delenv("CARTSMITH_OFFLINE")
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
