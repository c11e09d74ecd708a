"""One HTML file that plays a ROM on the watchdog, and the zip of it that itch.io takes."""

import base64
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

import jinja2
from markupsafe import Markup

from cartsmith.base.files.file_kinds import start_of
from cartsmith.base.files.outputs import Form, Output
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.names import BUTTONS
from cartsmith.emulator.recording import HEADING, MAX_FRAMES
from cartsmith.emulator.watchdog.machine import MODULE_FILE, power_on_arguments

_PARTS = Path(__file__).with_name("page")
# Each uses the ones before it.
_SCRIPTS = ("machine", "recording", "sound", "controls", "saves", "main")
_STAMP = b'<meta name="generator" content="cartsmith web">'
_ZIP_STAMP = b"cartsmith web"
_PAGE = Form("a game's page", lambda path: _STAMP in start_of(path))
_ZIP = Form("an archive", lambda path: path.read_bytes().endswith(_ZIP_STAMP))


def zip_file(page: Path) -> Path:
    return page.parent / f"{page.stem}-web.zip"


def outputs(page: Path, cartridge: Cartridge, name: str, keys: Mapping[str, str]) -> list[Output]:
    """`keys` are those under `web` in cart.yaml."""
    # A file's name may hold bytes that are no text.
    content = _render(cartridge, name, keys).encode(errors="replace")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        entry = zipfile.ZipInfo("index.html")  # With a fixed date, so that builds are alike.
        entry.external_attr = 0o644 << 16
        packed.writestr(entry, content, zipfile.ZIP_DEFLATED)
        packed.comment = _ZIP_STAMP
    return [Output(page, _PAGE, content), Output(zip_file(page), _ZIP, archive.getvalue())]


def remove_earlier(page: Path) -> None:
    for file, form in ((page, _PAGE), (zip_file(page), _ZIP)):
        if file.is_file() and form.is_earlier_output(file):
            file.unlink()


def _render(cartridge: Cartridge, name: str, keys: Mapping[str, str]) -> str:
    game = {
        "name": name,
        # Games on one site share its storage. Neither part changes from one version to the next.
        "saveKey": ["cartsmith save", name, keys.get("id") or cartridge.title],
        "model": cartridge.model,
        "powerOn": power_on_arguments(cartridge, cartridge.model),
        "sramSize": cartridge.sram_size,
        "hasBattery": cartridge.has_battery,
        "hasClock": cartridge.has_clock,
        "buttons": BUTTONS,
        "recordingHeading": HEADING,
        "mostFrames": MAX_FRAMES,
        "machine": base64.b64encode(MODULE_FILE.read_bytes()).decode(),
        "rom": base64.b64encode(cartridge.image).decode(),
    }
    template: jinja2.Template = jinja2.Template(
        _part("page.html.j2"), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    return template.render(
        title=keys.get("title") or cartridge.title or name,
        about=keys.get("about"),
        game=game,
        style=Markup(_part("style.css")),
        script=Markup("\n".join(_part(f"{script}.js") for script in _SCRIPTS)),
    )


def _part(name: str) -> str:
    return (_PARTS / name).read_text(encoding="utf-8")
