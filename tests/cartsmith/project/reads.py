"""Every way that is known in which a tool comes to read a file.

Each has the files and the keys of cart.yaml that it needs, and edits. An edit is a file's name and
its text, in which N stands for a number that then shows in the ROM, as the constant of the way's
name. @ stands for that name. Each of a way's edits hides those before it.
"""

from typing import NamedTuple

OBJECT = """XL3
H 1 areas 1 global symbols
M made
A _CODE size 1 flags 0 addr 0
S _@ Def000000
T 00 00 00 HEX
R 00 00 00 00
"""
LOADER = """\
from pathlib import Path
HERE = Path(__file__).parent
AT_IMPORT = int((HERE / "at_import.txt").read_text())

def globbed(path):
    files = (path.parent / "levels").rglob("*.txt")
    return {"n": int(max(files, key=lambda file: len(str(file))).read_text())}

def optional(path):
    extra = path.parent / "optional.txt"
    return {"n": int(extra.read_text()) if extra.exists() else 0}

def outside(path):
    return {"n": int((path.parent.parent / "beside/n.txt").read_text())}

def imported(path):
    return {"n": AT_IMPORT}
"""
DEFINE = "#undef VALUE\n#define VALUE N\n"


class Way(NamedTuple):
    files: dict[str, str]
    edits: list[tuple[str, str]]
    flags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    loader: str = ""


def c(lines):
    return {"src/@.c": f"{lines}\n#ifndef VALUE\n#define VALUE 0\n#endif\nconst char @ = VALUE;\n"}


def assembly(lines):
    return {"src/@.s": f".area _CODE\n_@::\n{lines}\n"}


def loaded(function, *names):
    files = {
        "loaders.py": LOADER,
        "at_import.txt": "0",
        "n.c.j2": "const char {{ output[:-2] }} = {{ n }};",
    }
    return Way(files, [(name, "N") for name in names], loader=function)


def headers(*names):
    return [(name, DEFINE) for name in names]


WAYS = {
    "by_flag": Way(
        c('#include "@.h"'),
        headers("far/@.h", "near/@.h", "include/@.h", "src/@.h"),
        ("-Inear", "-Wf-Ifar"),
    ),
    "in_folder": Way(
        c("#include <a/b/@.h>"), headers("far/a/b/@.h", "include/a/b/@.h"), ("-Wf-Ifar",)
    ),
    "going_up": Way(c('#include "../@.h"'), headers("far/@.h", "@.h"), ("-Ifar/deep",)),
    "nested": Way(
        c('#include "@1.h"') | {"far/@1.h": '#include "@2.h"\n'},
        headers("include/@2.h", "far/@2.h"),
        ("-Wf-Ifar",),
    ),
    "compilers": Way(
        c("#include <stdbool.h>"), headers("near/stdbool.h", "include/stdbool.h"), ("-Inear",)
    ),
    "by_macro": Way(
        c('#define NAME "x/@.h"\n#include NAME'), headers("include/x/@.h", "src/x/@.h")
    ),
    "in_system": Way(
        c('#include "@1.h"') | {"src/@1.h": '#pragma GCC system_header\n#include "@2.h"\n'},
        headers("src/@2.h"),
    ),
    "forced": Way(
        c("#define VALUE FORCED"),
        [(name, "#define FORCED N\n") for name in ("include/@.h", "@.h")],
        ("-Wp-include@.h",),
    ),
    "despite_mmd": Way(c('#include "@.h"'), headers("src/@.h"), ("-Wf-MMD",)),
    "asm_flag": Way(
        assembly('.include "@.inc"'),
        [(name, ".db N\n") for name in ("asm/@.inc", "include/@.inc", "src/@.inc", "@.inc")],
        ("-Wa-Iasm",),
    ),
    "asm_nested": Way(
        assembly('.include "deep/@1.inc"') | {"src/deep/@1.inc": '.include "@2.inc"\n'},
        [(name, ".db N\n") for name in ("include/@2.inc", "src/@2.inc")],
    ),
    "asm_macro": Way(
        assembly('.macro take file\n.include file\n.endm\ntake ^/"@.inc"/'), [("@.inc", ".db N\n")]
    ),
    "asm_in_c": Way(
        {"src/@.c": 'void @(void) __naked { __asm__(".include \\"@.inc\\""); }\n'},
        [("asm/@.inc", ".db N\n")],
        ("-Wa-Iasm",),
    ),
    "peephole": Way(
        {"src/@.c": 'void @(void) __naked { __asm__("daa"); }\n'},
        [("@.rules", "replace {\ndaa\n} by {\n.db N\n}\n")],
        ("--peep-asm", "--peep-file", "@.rules"),
    ),
    "an_object": Way({}, [("lib/@.o", OBJECT)], sources=("lib/@.o",)),
    "a_library": Way(
        {"src/@.c": "extern const char @;\nconst char *const p@ = &@;\n"},
        [("lib/@.lib", OBJECT)],
        sources=("lib/@.lib",),
    ),
    "by_l_flag": Way(
        {"src/@.c": "extern const char @;\nconst char *const p@ = &@;\n"},
        [("@.lib", OBJECT), ("lib/@.lib", OBJECT)],
        ("-Wl-klib", "-Wl-l@"),
    ),
    "in_lk_file": Way({"@.lk": "lib/@.o\n"}, [("lib/@.o", OBJECT)], ("-Wl-f@.lk",)),
    "globbed": loaded("globbed", "levels/a.txt", "levels/bb.txt", "levels/more/c.txt"),
    "optional": loaded("optional", "optional.txt"),
    "outside": loaded("outside", "../beside/n.txt"),
    "imported": loaded("imported", "at_import.txt"),
}


def files_of(name):
    return {
        path.replace("@", name): text.replace("@", name) for path, text in WAYS[name].files.items()
    }


def edit_of(name, position, number):
    path, text = (each.replace("@", name) for each in WAYS[name].edits[position])
    return {
        path: text.replace("HEX", f"{number:02X}")
        if text.startswith("XL")
        else text.replace("N", str(number))
    }


def keys_of(names):
    """cart.yaml's keys for those ways together."""
    ways = {name: WAYS[name] for name in names}
    flags = [flag.replace("@", name) for name, way in ways.items() for flag in way.flags]
    sources = [path.replace("@", name) for name, way in ways.items() for path in way.sources]
    templates = [
        {
            "template": "n.c.j2",
            "output": f"{name}.c",
            "data": "numbers.yaml",
            "loader": f"loaders:{way.loader}",
        }
        for name, way in ways.items()
        if way.loader
    ]
    return flags, ["src", *sources], templates
