"""Finds cart.yaml and reads it into typed values. See docs/reference/cart-yaml.md."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text import yamlfile
from cartsmith.base.text.yamlfile import Node, shown, suggest
from cartsmith.base.text.yamlkeys import read_value
from cartsmith.codegen.data import AUTO_BANK
from cartsmith.project.cart.aliases import Aliases, read_aliases
from cartsmith.project.cart.entries import expand_all, read_entries
from cartsmith.project.cart.header import HEADER_KEYS, read_headers, read_name
from cartsmith.project.cart.keys import (
    CART_KEYS,
    HOST_KEYS,
    PROFILE_KEYS,
    SILENCEABLE,
    VARIANT_KEYS,
    WEB_KEYS,
)
from cartsmith.project.cart.rules import Rule, RuleEntry
from cartsmith.project.cart.sources import Exclusions, Source, SourceList
from cartsmith.project.cart.templates import Template, TemplateEntry
from cartsmith.project.cart.toolchain import read_toolchain
from cartsmith.project.cart.values import (
    OPTION_KEYS,
    CodeOptions,
    Layers,
    existing_file,
    existing_folders,
    last,
    read_command,
    read_options,
)
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.layout import CART_FILES, ROM_WORD
from cartsmith.rom.header import BANK_SIZE, Header
from cartsmith.toolchain.install.choice import ANY, Choice
from cartsmith.toolchain.programs.installation import RGBDS

# Those that change what is in the folder of generated files, which all variants share.
_GENERATING_KEYS = ("assets", "languages", "templates", "rules", "targets", "aliases")
_LABEL = re.compile(r"[A-Za-z_.][\w.$#@]*")
_VARIANT_NAME = re.compile(r"\w([\w.+-]{0,30}\w)?")


@dataclass(frozen=True)
class Host:
    sources: tuple[Source, ...]
    include: tuple[Path, ...]
    options: CodeOptions


@dataclass(frozen=True)
class Cart:
    """With one variant applied, or none. All paths are absolute, and all patterns are expanded."""

    root: Path
    file: Path
    name: str
    headers: tuple[Header, ...]
    sources: tuple[Source, ...]
    include: tuple[Path, ...]
    options: CodeOptions
    profiles: dict[str, CodeOptions]
    assets: Path | None
    templates: tuple[Template, ...]
    rules: tuple[Rule, ...]
    host: Host | None
    exclusions: Exclusions = field(compare=False)
    languages: tuple[str, ...] = ()
    variants_generate: bool = False
    warnings: tuple[Problem, ...] = ()
    reserve: dict[int, int] = field(default_factory=dict)
    toolchain: Choice = ANY
    pad: int = 0xFF
    before_header: tuple[tuple[str, ...], ...] = ()
    finish: tuple[tuple[str, ...], ...] = ()
    aliases: Aliases | None = None
    silence: tuple[str, ...] = ()
    web: dict[str, str] = field(default_factory=dict)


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


def load_cart(root: Path, variant: str | None = None, files: ProjectFiles | None = None) -> Cart:
    """Reads the project in the folder `root`. Raises all of cart.yaml's problems at once."""
    files = files or ProjectFiles(root.resolve())
    for name in CART_FILES:
        files.will_read(files.root / name)
    file, warnings = find_cart_file(files.root), list[Problem]()
    with yamlfile.read(file) as document:
        top = document.fields(*CART_KEYS)
        variants = _variants(top["variants"], variant)
        layers: Layers = [top, variants[variant]] if variant in variants else [top]

        # These come first, since any other key may name their outputs.
        rules = read_entries(layers, "rules", RuleEntry, files)
        templates = read_entries(layers, "templates", TemplateEntry, files)
        expand_all([*rules, *templates], files, warnings)

        header_keys = {key: last(layers, key) for key in HEADER_KEYS}
        name = read_name(header_keys["name"])
        profiles = [layer["profiles"].fields(*PROFILE_KEYS) for layer in layers]
        exclusions = Exclusions(layers, files, warnings)
        listed = SourceList([layer["sources"] for layer in layers], exclusions, files)
        # A variant's headers can take the place of the others.
        include = tuple(
            folder
            for layer in reversed(layers)
            for folder in existing_folders(layer["include"], files)
        )
        toolchain = read_toolchain(layers, listed, include, files)
        is_assembly = toolchain.name == RGBDS
        assets, host = last(layers, "assets"), last(layers, "host")
        return Cart(
            root=files.root,
            file=file,
            name=f"{name}-{variant}" if variant else name,
            headers=read_headers(header_keys, name, has_own=is_assembly),
            sources=listed.sources(warnings, is_assembly=is_assembly),
            include=include,
            options=read_options(layers),
            profiles={
                key: read_options([each[key].fields(*OPTION_KEYS) for each in profiles])
                for key in PROFILE_KEYS
            },
            assets=_assets(assets, files) if assets.present else None,
            templates=tuple(template for entry in templates for template in entry.templates()),
            rules=tuple(rule for entry in rules for rule in entry.rules()),
            host=_host(host, layers, files, warnings) if host.present else None,
            exclusions=exclusions,
            languages=tuple(
                item.text().strip() for item in last(layers, "languages").items(required=False)
            ),
            variants_generate=any(
                keys[key].present for keys in variants.values() for key in _GENERATING_KEYS
            ),
            warnings=tuple(dict.fromkeys(warnings)),
            reserve=_reserve(last(layers, "reserve")),
            toolchain=toolchain,
            pad=read_value(VARIANT_KEYS, {"pad": last(layers, "pad")}, "pad"),
            before_header=_commands(last(layers, "before_header")),
            finish=_commands(last(layers, "finish")),
            aliases=read_aliases(layers, files),
            silence=tuple(
                _silenced(item)
                for layer in layers
                for item in layer["silence"].items(required=False)
            ),
            web={
                key: node.text().strip()
                for layer in layers
                for key, node in layer["web"].fields(*WEB_KEYS).items()
                if node.present
            },
        )


def toolchain_of(root: Path) -> Choice:
    """What a project in this folder asks for. With no project, or a broken one, that is any."""
    try:
        return load_cart(root).toolchain
    except CartsmithError:
        return ANY


def _commands(node: Node) -> tuple[tuple[str, ...], ...]:
    """One command, or a list of them."""
    items = node.items(required=False)
    commands = items if all(item.is_list for item in items) else [node]
    return tuple(read_command(command, ROM_WORD) for command in commands)


def _variants(node: Node, chosen: str | None) -> dict[str | None, dict[str, Node]]:
    """The keys of each. Only the chosen one's values are checked."""
    entries, seen = node.entries(required=False), dict[str, str]()
    for name, entry in entries.items():
        if not _VARIANT_NAME.fullmatch(name):
            hint = "use up to 32 letters, digits, '-' and '_'"
            entry.problem(f"{shown(name)} cannot be part of the ROM's name", hint)
        elif (other := seen.setdefault(name.lower(), name)) != name:
            hint = "their files would be the same on Windows and macOS"
            entry.problem(f"'{name}' and '{other}' differ only in case", hint)
    if chosen and chosen not in entries and node.ok:
        nearest = suggest(chosen, entries)
        known = f"use {', '.join(entries)}" if entries else "list it under `variants`"
        hint = f"did you mean '{nearest}'?" if nearest else known
        node.problem(f"there is no variant {shown(chosen)}", hint)
    return {name: entry.fields(*VARIANT_KEYS) for name, entry in entries.items()}


def _reserve(node: Node) -> dict[int, int]:
    """Bytes by bank."""
    reserve: dict[int, int] = {}
    for typed, size in node.entries(required=False).items():
        bank = int(typed) if re.fullmatch(r"[0-9]{1,3}", typed.strip()) else 0
        if not 0 < bank < AUTO_BANK:
            size.problem(f"{shown(typed)} is not a bank from 1 to {AUTO_BANK - 1}")
        elif bank in reserve:
            size.problem(f"bank {bank} is given twice")
        else:
            reserve[bank] = size.integer(0, BANK_SIZE)
    return reserve


def _silenced(node: Node) -> str:
    name, checks = node.text().strip(), SILENCEABLE
    if node.ok and name not in checks and not _LABEL.fullmatch(name):
        nearest = suggest(name, checks)
        hint = f"did you mean '{nearest}'?" if nearest else f"the checks are {', '.join(checks)}"
        node.problem(f"{shown(name)} names no function, data or check", hint)
    return name


def _assets(node: Node, files: ProjectFiles) -> Path:
    path = existing_file(node, files)
    files.will_read(path)
    if path in files.outputs:
        hint = "a task of dodo.py can make it"
        node.problem("the list of assets is read before any rule or template runs", hint)
    return path


def _host(node: Node, layers: Layers, files: ProjectFiles, warnings: list[Problem]) -> Host:
    fields = node.fields(*HOST_KEYS)
    exclusions = Exclusions([*layers, fields], files, warnings)
    sources = SourceList([*[None] * len(layers), fields["sources"]], exclusions, files).sources(
        warnings
    )
    if any(source.flags for source in sources):
        fields["sources"].problem("a host source takes no flags of its own", "use the host's flags")
    return Host(sources, existing_folders(fields["include"], files), read_options([fields]))
