"""Reads the kinds of value that several of cart.yaml's keys have: options, paths and patterns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node, shown, suggest
from cartsmith.base.text.yamlkeys import TEXT, TEXTS, Either, Key, Keys, ListOf, Named
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.globs import Glob

# The top level of cart.yaml, then the variant's keys if one is built.
Layers = Sequence[Mapping[str, Node]]

OPTION_KEYS: Keys = {
    "defines": Key(
        Either(Named(TEXT), TEXTS), "Macros, as {NAME: value} or [NAME=value]. A name alone is 1."
    ),
    "flags": Key(
        TEXTS, "The compiler's or rgbasm's flags. -Wa leads the assembler's, and -Wl the linker's."
    ),
}

COMMANDS = ListOf(Either(TEXT, TEXTS))

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\0-\x1f]')
_LONGEST_OUTPUT = 200


@dataclass(frozen=True)
class CodeOptions:
    defines: dict[str, str]
    flags: tuple[str, ...]


def last(layers: Layers, key: str) -> Node:
    """The value of a key that a variant replaces."""
    return next((layer[key] for layer in reversed(layers) if layer[key].present), layers[0][key])


def read_options(layers: Layers) -> CodeOptions:
    defines = {
        name: value for layer in layers for name, value in _defines(layer["defines"]).items()
    }
    return CodeOptions(
        defines, tuple(flag for layer in layers for flag in read_flags(layer["flags"]))
    )


def _defines(node: Node) -> dict[str, str]:
    """From {NAME: value} or [NAME, NAME=value]. A name alone is 1, as with -DNAME."""
    if node.is_mapping:
        pairs = [
            (item, name, "1" if item.is_empty else one_line(item))
            for name, item in node.entries().items()
        ]
    else:
        pairs = []
        for item in node.items(required=False):
            name, equals, value = one_line(item).partition("=")
            pairs.append((item, name.strip(), value.strip() if equals else "1"))
    for item, name, _ in pairs:
        if item.ok and not is_c_name(name):
            item.problem(f"{shown(name)} is not a C name", "write defines as {NAME: value}")
    return {name: as_c(value) for _, name, value in pairs}


def as_c(value: str) -> str:
    """C would read 010 as eight, and `#if` would take `true` for 0."""
    if re.fullmatch(r"0[0-9]+", value):
        return value.lstrip("0") or "0"
    return {"true": "1", "false": "0"}.get(value.lower(), value)


def one_line(node: Node) -> str:
    text = node.text().strip()
    if "\n" in text or "\r" in text or "\0" in text:
        node.problem(f"{node.name} must be one line of text")
    return text


def read_flags(node: Node) -> tuple[str, ...]:
    """A list holds one flag an item; a lone line is split at its spaces, as in a Makefile."""
    flags = [one_line(item) for item in node.items(required=False)]
    if not node.is_list:
        return tuple(word for line in flags for word in line.split())
    # "--max-allocs-per-node 5000" is a flag and its value; -DNAME="a b" is one flag.
    return tuple(word for flag in flags for word in ([flag] if "=" in flag else flag.split()))


def read_command(node: Node, placeholder: str) -> tuple[str, ...]:
    """A list of words, of which one must have the placeholder."""
    words = tuple(one_line(item) for item in node.items())
    if node.ok and not (node.is_list and any(placeholder in word for word in words)):
        hint = f'write it as `[python, tools/script.py, "{placeholder}"]`'
        node.problem(f"a command is a list of words, and one of them has {placeholder}", hint)
    return words


def is_c_name(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def existing(node: Node, files: ProjectFiles) -> Path:
    typed = node.text().strip()
    path = files.find(typed)
    if path is None and node.ok:
        _note_missing(node, typed, files.path(typed))
    return path or files.path(typed)


def existing_file(node: Node, files: ProjectFiles) -> Path:
    path = existing(node, files)
    if node.ok and files.is_folder(path):
        node.problem(f"{shown(node.text())} is a folder, not a file")
    return path


def existing_folders(node: Node, files: ProjectFiles) -> tuple[Path, ...]:
    """A pattern gives every folder that it matches and that holds a file, at any depth."""
    folders: list[Path] = []
    for item in node.items(required=False):
        glob = read_glob(item, files)
        if glob.parts:
            parents = {parent for file in files.matching(glob) for parent in file.parents}
            folders += sorted(filter(glob.matches, parents))
            continue
        folders.append(glob.folder)
        if item.ok and not files.is_folder(glob.folder):
            item.problem(f"{shown(item.text())} is a file, not a folder")
    return tuple(folders)


def read_glob(node: Node, files: ProjectFiles) -> Glob:
    """A file, a folder or a pattern. The folder that a pattern starts from must exist."""
    glob = files.glob(typed := node.text().strip())
    if node.ok and not files.exists(glob.folder) and not (glob.parts and files.matching(glob)):
        _note_missing(node, files.shown(glob.folder) if glob.parts else typed, glob.folder)
    return glob


def matches_nothing(node: Node) -> Problem:
    return Problem.warning(f"{shown(node.text().strip())} matches no file", node.file, node.line)


def fill_in(text: str, values: Mapping[str, str]) -> str:
    """Replaces each {name} once, so that braces in a file's name, and any others, stay text."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def check_output(node: Node, placeholders: Sequence[str]) -> str:
    """An output's name as typed, less any leading `build/generated`."""
    name = one_line(node).replace("\\", "/").removeprefix("./").removeprefix("build/generated/")
    unknown = [found[0] for found in _PLACEHOLDER.finditer(name) if found[1] not in placeholders]
    if not node.ok:
        return name
    if unknown:
        known = " and ".join(f"{{{each}}}" for each in placeholders)
        node.problem(f"{unknown[0]} means nothing here", f"use {known}" if known else None)
    elif any(part.strip() in ("", ".", "..") for part in name.split("/")):
        node.problem(f"{shown(name)} does not name a file inside build/generated")
    elif _NOT_IN_A_NAME.search(name) or len(name.encode()) > _LONGEST_OUTPUT:
        hint = "name each output in full; {stem} stands for the input's name"
        node.problem(f"{shown(name)} cannot name a file on every system", hint)
    return name


def _note_missing(node: Node, typed: str, path: Path) -> None:
    try:
        nearest = suggest(path.name, (entry.name for entry in path.parent.iterdir()))
    except (OSError, ValueError):
        nearest = None
    hint = f"did you mean '{nearest}'?" if nearest else "paths count from the project's root"
    node.problem(f"{shown(typed)} does not exist", hint)
