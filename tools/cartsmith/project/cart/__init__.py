"""Finds cart.yaml and reads it into typed values. docs/cart-yaml.md describes each key."""

import os
import re
import sys
import unicodedata
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cartsmith.base import yamlfile
from cartsmith.base.errors import CartsmithError
from cartsmith.base.yamlfile import Node, shown, suggest
from cartsmith.project.sources import CART_FILES, SOURCE_SUFFIXES
from cartsmith.project.step import PROFILES
from cartsmith.rom import Header, Mapper, Target
from cartsmith.rom.header import TITLE_LENGTH

TEMPLATE_SUFFIX = ".j2"
ROM_SUFFIXES = {Target.DMG: ".gb", Target.DUAL: ".gb", Target.CGB: ".gbc"}

_MAX_RAM_KIB = 128
_FILE_NAME = re.compile(r"\w([\w .+()'-]{0,62}[\w)])?")
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LOADER = re.compile(r"\w+(\.\w+)*:\w+")
_HEADER_KEYS = ("name", "title", "mapper", "ram", "battery", "sgb", "targets")
_BUILD_KEYS = ("sources", "include", "defines", "flags", "profiles", "assets", "templates", "host")


@dataclass(frozen=True)
class Options:
    defines: dict[str, str]
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """A file or a folder of them, with flags of its own."""

    path: Path
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Template:
    template: Path
    data: Path | None
    loader: str | None
    depends: tuple[Path, ...]
    host: bool
    line: int

    @property
    def output_name(self) -> str:
        return self.template.stem


@dataclass(frozen=True)
class Host:
    sources: tuple[Source, ...]
    include: tuple[Path, ...]
    options: Options


@dataclass(frozen=True)
class Cart:
    """All paths are absolute."""

    root: Path
    file: Path
    name: str
    headers: tuple[Header, ...]
    sources: tuple[Source, ...]
    include: tuple[Path, ...]
    options: Options
    profiles: dict[str, Options]
    assets: Path | None
    templates: tuple[Template, ...]
    host: Host | None


def find_cart_file(root: Path) -> Path:
    found = [root / name for name in CART_FILES if (root / name).exists()]
    if not found:
        raise CartsmithError(
            "there is no cart.yaml here, nor in its gb folder",
            file=root,
            hint="name the game's folder, or start a game with `cartsmith new DIR`",
        )
    if len(found) > 1:
        raise CartsmithError("there is a gb/cart.yaml too", file=found[0], hint="keep one of them")
    return found[0]


def load_cart(root: Path) -> Cart:
    """Reads the project in the folder `root`. Raises all of cart.yaml's problems at once."""
    root = root.resolve()
    file = find_cart_file(root)
    with yamlfile.read(file) as document:
        top = document.fields(*_HEADER_KEYS, *_BUILD_KEYS)
        name = _name(top["name"])
        profiles = top["profiles"].fields(*PROFILES)
        return Cart(
            root=root,
            file=file,
            name=name,
            headers=_headers(top, name),
            sources=_sources(top["sources"], root),
            include=_folders(top["include"], root),
            options=_options(top),
            profiles={key: _options(profiles[key].fields("defines", "flags")) for key in PROFILES},
            assets=_file(top["assets"], root) if top["assets"].present else None,
            templates=_templates(top["templates"], root),
            host=_host(top["host"], root) if top["host"].present else None,
        )


def _name(node: Node) -> str:
    # macOS types an accent as a character of its own.
    name = unicodedata.normalize("NFC", node.text().strip())
    if node.ok and not (_FILE_NAME.fullmatch(name) and _system_can_spell(name)):
        node.problem(
            f"the name {shown(name)} cannot name the ROM's file",
            "use up to 64 letters, digits, spaces, '-' and '_'",
        )
    return name


def _system_can_spell(name: str) -> bool:
    return os.fsdecode(name.encode(sys.getfilesystemencoding(), "replace")) == name


def _headers(top: dict[str, Node], name: str) -> tuple[Header, ...]:
    title = top["title"].text(default=default_title(name))
    mapper = top["mapper"].choice(Mapper, default=Mapper.NONE)
    ram = top["ram"].integer(0, _MAX_RAM_KIB, default=0)
    battery = top["battery"].boolean(default=False)
    sgb = top["sgb"].boolean(default=False)
    targets = _targets(top["targets"])
    # Header judges each choice alone, so that every problem gets its own line.
    choices = {"title": partial(Header, title=title)}
    if top["mapper"].ok and top["ram"].ok:
        choices["ram"] = partial(Header, mapper=mapper, ram_kib=ram)
        if not ram:
            choices["battery"] = partial(Header, battery=battery)
    for key, make_header in choices.items():
        try:
            make_header()
        except CartsmithError as error:
            top[key].problem(error.problems[0].cause, error.problems[0].hint)
    if not all(top[key].ok for key in _HEADER_KEYS):
        return ()
    return tuple(Header(title, mapper, ram, battery, target, sgb) for target in targets)


def default_title(name: str) -> str:
    """As much of the name as a header can hold."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return plain.upper()[:TITLE_LENGTH].strip()


def _targets(node: Node) -> list[Target]:
    if not node.present:
        return [Target.DUAL]
    items = node.items()
    targets = [item.choice(Target) for item in items]
    if node.ok and not targets:
        node.problem("'targets' is empty", f"list some of {', '.join(Target)}")
    if all(item.ok for item in items) and {Target.DMG, Target.DUAL} <= set(targets):
        node.problem("dmg and dual would write the same .gb file", "dual runs on a DMG too")
    return list(dict.fromkeys(targets))


def _sources(node: Node, root: Path) -> tuple[Source, ...]:
    sources = []
    for item in node.items():
        where, flags = item, tuple[str, ...]()
        if item.is_mapping:
            fields = item.fields("path", "flags")
            where, flags = fields["path"], _flags(fields["flags"])
        path = _existing(where, root)
        if where.ok and path.is_file() and path.suffix.lower() not in SOURCE_SUFFIXES:
            where.problem(f"{shown(path.name)} is not a {', '.join(SOURCE_SUFFIXES)} file")
        sources.append(Source(path, flags))
    if node.ok and not sources:
        node.problem("'sources' is empty", "list the folders that hold the game's code")
    return tuple(sources)


def _options(fields: dict[str, Node]) -> Options:
    return Options(_defines(fields["defines"]), _flags(fields["flags"]))


def _defines(node: Node) -> dict[str, str]:
    """From {NAME: value} or [NAME, NAME=value]. A name alone is 1, as with -DNAME."""
    if node.is_mapping:
        pairs = [
            (item, name, "1" if item.is_empty else _one_line(item))
            for name, item in node.entries().items()
        ]
    else:
        pairs = []
        for item in node.items(required=False):
            name, equals, value = _one_line(item).partition("=")
            pairs.append((item, name.strip(), value.strip() if equals else "1"))
    for item, name, _ in pairs:
        if item.ok and not _IDENTIFIER.fullmatch(name):
            item.problem(f"{shown(name)} is not a C name", "write defines as {NAME: value}")
    return {name: _as_c(value) for _, name, value in pairs}


def _as_c(value: str) -> str:
    """C would read 010 as eight, and `#if` would take `true` for 0."""
    if re.fullmatch(r"0[0-9]+", value):
        return value.lstrip("0") or "0"
    return {"true": "1", "false": "0"}.get(value.lower(), value)


def _one_line(node: Node) -> str:
    text = node.text().strip()
    if "\n" in text or "\r" in text or "\0" in text:
        node.problem(f"{node.name} must be one line of text")
    return text


def _flags(node: Node) -> tuple[str, ...]:
    """A list holds one flag an item; a lone line is split at its spaces, as in a Makefile."""
    flags = [_one_line(item) for item in node.items(required=False)]
    if not node.is_list:
        return tuple(word for line in flags for word in line.split())
    # "--max-allocs-per-node 5000" is a flag and its value; -DNAME="a b" is one flag.
    return tuple(word for flag in flags for word in ([flag] if "=" in flag else flag.split()))


def _templates(node: Node, root: Path) -> tuple[Template, ...]:
    templates: dict[str, Template] = {}
    for item in node.items(required=False):
        fields = item.fields("template", "data", "loader", "depends", "host")
        has_loader = fields["loader"].present
        template = Template(
            template=_file(fields["template"], root),
            data=_file(fields["data"], root) if fields["data"].present or has_loader else None,
            loader=fields["loader"].text().strip() if has_loader else None,
            depends=tuple(_file(each, root) for each in fields["depends"].items(required=False)),
            host=fields["host"].boolean(default=True),
            line=item.line,
        )
        if has_loader and fields["loader"].ok and not _LOADER.fullmatch(template.loader or ""):
            fields["loader"].problem("a loader is written 'module:function'")
        if not fields["template"].ok:
            continue
        if template.template.suffix.lower() != TEMPLATE_SUFFIX:
            fields["template"].problem(
                f"a template's name must end in {TEMPLATE_SUFFIX}", "table.c.j2 makes table.c"
            )
        elif (other := templates.setdefault(template.output_name.lower(), template)) != template:
            item.problem(f"the template on line {other.line} makes {template.output_name} too")
    return tuple(templates.values())


def _host(node: Node, root: Path) -> Host:
    fields = node.fields("sources", "include", "defines", "flags")
    sources = _sources(fields["sources"], root)
    if any(source.flags for source in sources):
        fields["sources"].problem("a host source takes no flags of its own", "use the host's flags")
    return Host(sources, _folders(fields["include"], root), _options(fields))


def _folders(node: Node, root: Path) -> tuple[Path, ...]:
    folders = []
    for item in node.items(required=False):
        folders.append(_existing(item, root))
        if item.ok and not folders[-1].is_dir():
            item.problem(f"{shown(item.text())} is a file, not a folder")
    return tuple(folders)


def _file(node: Node, root: Path) -> Path:
    path = _existing(node, root)
    if node.ok and not path.is_file():
        node.problem(f"{shown(node.text())} is a folder, not a file")
    return path


def _existing(node: Node, root: Path) -> Path:
    typed = node.text().strip()
    path = Path(os.path.normpath(root / typed.replace("\\", "/")))
    # Unlike Path.exists, this raises nothing for a name that is too long or holds a NUL.
    if node.ok and not os.path.exists(path):  # noqa: PTH110
        try:
            nearest = suggest(path.name, (entry.name for entry in path.parent.iterdir()))
        except (OSError, ValueError):
            nearest = None
        hint = f"did you mean '{nearest}'?" if nearest else "paths count from the project's root"
        node.problem(f"{shown(typed)} does not exist", hint)
    return path
