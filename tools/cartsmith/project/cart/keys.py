"""The table of cart.yaml's top-level keys. Those of the cartridge's header are in `header`."""

from cartsmith.base.text.yamlkeys import (
    TEXT,
    TEXTS,
    Either,
    Fields,
    Key,
    Keys,
    ListOf,
    Named,
    Number,
    Text,
)
from cartsmith.emulator.names import Check
from cartsmith.project.cart.header import HEADER_KEYS
from cartsmith.project.cart.rules import RULE_KEYS
from cartsmith.project.cart.sources import SOURCE_KEYS
from cartsmith.project.cart.templates import TEMPLATE_KEYS
from cartsmith.project.cart.values import COMMANDS, OPTION_KEYS
from cartsmith.project.files.layout import OLD_HEADER, PROFILES
from cartsmith.rom.header import BANK_SIZE
from cartsmith.toolchain.check_names import CHECKS

SILENCEABLE = (*CHECKS, OLD_HEADER, *map(str, Check))

PROFILE_KEYS: Keys = {
    name: Key(Fields(OPTION_KEYS), f"Defines and flags that a {name} build adds.")
    for name in PROFILES
}

_SOURCES = ListOf(Either(TEXT, Fields(SOURCE_KEYS)))

HOST_KEYS: Keys = {
    "sources": Key(
        _SOURCES,
        "The library's folders and files. Only .c files are taken.",
        required=True,
    ),
    "exclude": Key(TEXTS, "What to leave out, besides the top-level `exclude`."),
    "include": Key(TEXTS, "Folders to search before those of the top-level `include`."),
    "defines": OPTION_KEYS["defines"],
    "flags": Key(TEXTS, "Flags for this computer's C compiler."),
}

WEB_KEYS: Keys = {
    "title": Key(TEXT, "The page's heading. The default is the cartridge's title."),
    "about": Key(TEXT, "A few lines for the player, such as what the buttons do."),
    "id": Key(TEXT, "Any text of your own. It keeps saves apart from those of a namesake."),
}

# A new top-level key goes here: a variant may have any of them but `variants`.
VARIANT_KEYS: Keys = {
    **HEADER_KEYS,
    "sources": Key(
        _SOURCES,
        "Folders, files and patterns of C and assembly, in link order. Paths count from the root.",
    ),
    "exclude": Key(TEXTS, "Folders, files and patterns to leave out of the sources."),
    "include": Key(TEXTS, "Folders for #include and .include. build/generated is searched too."),
    **OPTION_KEYS,
    "profiles": Key(Fields(PROFILE_KEYS), "Further defines and flags for each profile."),
    "reserve": Key(
        Named(Number(0, BANK_SIZE)), "Room that automatic placement leaves free, as {BANK: bytes}."
    ),
    "toolchain": Key(
        Text(["gbdk", "gbdk 4.5.0", "sdcc", "rgbds"]),
        "The programs that build. With GBDK's version, a whole team gets the same ROM.",
    ),
    "pad": Key(
        Number(0, 0xFF), "With RGBDS: the byte that fills the ROM up to its size.", default=0xFF
    ),
    "before_header": Key(COMMANDS, "With RGBDS: commands that change rgblink's {rom} in place."),
    "finish": Key(COMMANDS, "Commands that change each finished ROM, {rom}, in place."),
    "aliases": Key(Named(TEXT), "Other names by which #include finds a header: {name: header}."),
    "silence": Key(
        ListOf(Text(SILENCEABLE)),
        "Checks, functions and data whose warnings and errors are let through.",
    ),
    "assets": Key(TEXT, "The assets.yaml that lists the pictures, sounds and other data."),
    "languages": Key(TEXTS, "The only languages that text assets are built in. By default, all."),
    "templates": Key(ListOf(Fields(TEMPLATE_KEYS)), "Jinja2 files that make sources from data."),
    "rules": Key(ListOf(Fields(RULE_KEYS)), "Commands that make files in build/generated."),
    "host": Key(
        Fields(HOST_KEYS), "C to build for this computer too, as a library that tests call."
    ),
    "web": Key(Fields(WEB_KEYS), "The page that `cartsmith web` writes."),
}

CART_KEYS: Keys = {
    **VARIANT_KEYS,
    **{name: VARIANT_KEYS[name]._replace(required=True) for name in ("name", "sources")},
    "variants": Key(
        Named(Fields(VARIANT_KEYS)),
        "Other builds of the game, by name. Each may have any top-level key but this one.",
    ),
}
