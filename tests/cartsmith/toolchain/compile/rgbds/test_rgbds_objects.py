"""RGBDS support without RGBDS: a script stands in for rgbasm, with an object made here."""

import os
import random
import struct

import pytest

from cartsmith.base.errors import CartsmithError
from cartsmith.rom import Header, read_symbols
from cartsmith.rom.header import BANK_SIZE, Mapper
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.rgbds.dialect import is_rgbds
from cartsmith.toolchain.compile.rgbds.messages import Sources, in_common_form
from cartsmith.toolchain.compile.rgbds.options import rgbasm_flags
from cartsmith.toolchain.compile.rgbds.placement import Banks
from cartsmith.toolchain.compile.rgbds.reader import (
    REVISIONS,
    DamagedError,
    Memory,
    Op,
    Width,
    read_module,
)
from cartsmith.toolchain.compile.rgbds.writer import translate
from cartsmith.toolchain.link.linker import link
from tests.files import write

SOURCE = 'SECTION "code", ROMX\n the line with the patches ; a comment\n'
MAIN = """
.area _CODE
_main:: ret
port == 0xFFA4
.area _CODE_1
.ds 0x3FF0
other:: .db 0
"""
STAND_IN = """#!/bin/sh
[ "$1" = -V ] && echo "rgbasm v7.7" && exit
while [ "$1" != -o ]; do shift; done
cat made.obj > "$2"
"""
LOCAL, IMPORTED, EXPORTED = range(3)
SYMBOLS = {
    "_start": (EXPORTED, 0, 0),
    "_start.end": (LOCAL, 0, 32),
    "variable": (LOCAL, 1, 2),
    "LIMIT": (EXPORTED, -1, 300),
    "other": (IMPORTED,),
    "port": (IMPORTED,),
}


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def expression(*terms):
    """An `Op`, a number, a symbol's name or `@`; or `BANK_OF_SYMBOL` and a name, as a pair."""
    code = b""
    for term in terms:
        if isinstance(term, Op):
            code += bytes([term])
        elif isinstance(term, int):
            code += bytes([Op.NUMBER]) + numbers(term)
        else:
            op, name = term if isinstance(term, tuple) else (Op.SYMBOL, term)
            code += bytes([op]) + numbers(-1 if name == "@" else [*SYMBOLS].index(name))
    return numbers(len(code)) + code


def rgbds_object(patches, revision=13, assertions=(), ram=Memory.WRAM0):
    """32 bytes of ROMX that start with the patches, and 4 bytes of RAM."""
    data = b"RGB9" + numbers(revision, len(SYMBOLS), 2, 1) + numbers(-1, 0) + b"\1a.asm\0"
    for name, (kind, *place) in SYMBOLS.items():
        data += name.encode() + bytes([0, kind]) + (numbers(0, 1, *place) if place else b"")

    def section(name, size, memory):
        line = numbers(0, 1) if revision >= 11 else b""
        return name + b"\0" + line + numbers(size) + bytes([memory]) + numbers(-1, -1) + bytes(5)

    data += section(b"code", 32, Memory.ROMX) + b"\xee" * 32 + numbers(len(patches))
    offset = 0
    for width, *terms in patches:
        here = offset - (width is Width.JR)
        data += numbers(0, 2, offset, 0, here) + bytes([width]) + expression(*terms)
        offset += width.size
    data += section(b"ram", 4, ram) + numbers(len(assertions))
    for level, *terms in assertions:
        data += numbers(0, 2, 0, 0, 0) + bytes([level]) + expression(*terms) + b"it is not so\0"
    return data


@pytest.fixture
def compile_object(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("the stand-in for rgbasm is a shell script")
    write(tmp_path, {"a.asm": SOURCE, "tools/rgbasm": STAND_IN})
    (tmp_path / "tools/rgbasm").chmod(0o755)
    monkeypatch.setenv("RGBDS", str(tmp_path / "tools"))

    def compile_it(toolchain, data, *flags):
        write(tmp_path, {"made.obj": data})
        options = CompileOptions(tmp_path, flags=flags)
        return compile_source(toolchain, tmp_path / "a.asm", tmp_path / "a.o", options)

    return compile_it


def link_with_main(toolchain, root):
    write(root, {"main.s": MAIN})
    compile_source(toolchain, root / "main.s", root / "main.o", CompileOptions(root))
    link(toolchain, [root / "main.o", root / "a.o"], {root / "a.gb": Header(mapper=Mapper.MBC5)})
    return (root / "a.gb").read_bytes(), read_symbols(root / "a.sym")


PATCHES = [
    (Width.WORD, "other", 0x20, Op.ADD),
    (Width.WORD, "variable"),
    (Width.WORD, "@"),
    (Width.BYTE, "other", 0x20, Op.ADD, Op.HIGH),
    (Width.BYTE, "other", 8, Op.RIGHT, 0xFF, Op.AND, 2, Op.ADD),
    (Width.BYTE, "other", Op.LOW),
    (Width.WORD, (Op.BANK_OF_SYMBOL, "other"), 8, Op.LEFT, (Op.BANK_OF_SYMBOL, "_start"), Op.OR),
    (Width.BYTE, "port", 1, Op.ADD, Op.LDH),
    (Width.JR, "_start"),
    (Width.BYTE, "_start.end", "_start", Op.SUBTRACT, -5, Op.DIVIDE),
    (Width.BYTE, 0x28, Op.RST),
    (Width.WORD, "LIMIT"),
]


@pytest.mark.parametrize(("flag", "bank"), [("-Wa-l", 0), ("-Wf-bo5", 5), ("-Wf-bo255", 2)])
def test_patches_get_their_bytes_in_the_link(toolchain, compile_object, tmp_path, flag, bank):
    compiled = compile_object(toolchain, rgbds_object(PATCHES), flag)
    assert compiled.dependencies == (tmp_path / "a.asm", tmp_path / "tools/rgbasm")
    rom, symbols = link_with_main(toolchain, tmp_path)
    start = symbols["_start"]
    assert start.bank == bank and symbols["variable"].address >= 0xC0A0
    offset = bank * BANK_SIZE + start.address % BANK_SIZE
    assert struct.unpack_from("<3H6BbbBHB", rom, offset) == (
        *(0x8010, symbols["variable"].address, start.address + 4),
        *(0x80, 0x81, 0xF0, bank, 1, 0xA5),
        *(-13, -7, 0xEF, 300, 0xEE),
    )


@pytest.mark.parametrize("revision", REVISIONS)
def test_each_revision_is_read(sdcc, compile_object, tmp_path, revision):
    compile_object(sdcc, rgbds_object([(Width.WORD, "LIMIT")], revision), "-Wf-bo3")
    text = (tmp_path / "a.o").read_text()
    assert "T 00 00 00 2C 01 EE" in text
    assert all(f"S {name} Def000003" in text for name in ("b_start", "___bank_start"))
    with pytest.raises(CartsmithError, match=r"a\.asm:?1?: SDCC's linker cannot choose .* HRAM"):
        compile_object(sdcc, rgbds_object([], revision, ram=Memory.HRAM))


def test_the_link_checks_that_ldh_can_reach_another_files_label(
    toolchain, compile_object, tmp_path
):
    compile_object(toolchain, rgbds_object([(Width.BYTE, "other", Op.LDH)]))
    with pytest.raises(CartsmithError, match=r"symbol\s+other"):
        link_with_main(toolchain, tmp_path)


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ((Width.WORD, "other", "_start", Op.SUBTRACT), "SDCC's linker cannot work out"),
        ((Width.WORD, "other", Op.HIGH, 1, Op.ADD), "SDCC's linker cannot work out"),
        ((Width.LONG, "other"), "SDCC's linker cannot work out"),
        ((Width.JR, "other"), "`jr` cannot reach"),
        ((Width.BYTE, "LIMIT"), "the value 300 does not fit in 8 bits"),
        ((Width.BYTE, 1, 0, Op.MODULO), "division by zero"),
        ((Width.BYTE, 9, Op.RST), "`rst` cannot call $9"),
    ],
)
def test_a_refusal_quotes_the_line(sdcc, compile_object, tmp_path, patch, cause):
    with pytest.raises(CartsmithError) as caught:
        compile_object(sdcc, rgbds_object([patch]))
    (problem,) = caught.value.problems
    assert (problem.file, problem.line) == (tmp_path / "a.asm", 2)
    assert problem.cause.startswith(cause)
    assert problem.cause.endswith(" in `the line with the patches`")
    assert not (tmp_path / "a.o").exists()


def test_assertions_are_checked(sdcc, compile_object):
    true, false = ("_start.end", "_start", Op.GREATER), ("_start.end", "_start", Op.EQUAL)
    compiled = compile_object(sdcc, rgbds_object([], assertions=[(1, *true), (0, *false)]))
    assert [each.message[:21] for each in compiled.warnings] == ["warning: it is not so"]
    with pytest.raises(CartsmithError, match=r"a\.asm:2: it is not so"):
        compile_object(sdcc, rgbds_object([], assertions=[(1, *false)]))
    with pytest.raises(CartsmithError, match="cannot check an assertion"):
        compile_object(sdcc, rgbds_object([], assertions=[(1, "other")]))


def test_an_unknown_revision_names_the_release(sdcc, compile_object):
    with pytest.raises(CartsmithError, match=r"rgbasm v7\.7 writes objects of revision 99"):
        compile_object(sdcc, rgbds_object([], revision=99))
    with pytest.raises(CartsmithError, match="missing or damaged"):
        compile_object(sdcc, rgbds_object([])[:-1])


def test_a_damaged_object_never_gives_a_traceback(tmp_path):
    whole, chance, refused = rgbds_object(PATCHES, assertions=[(1, 1)]), random.Random(1), 0
    for _ in range(600):
        data = bytearray(whole)
        data[chance.randrange(8, len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        try:
            translate(read_module(bytes(data)), Banks(), Sources(tmp_path, ("a.asm",), "a.asm"))
        except (DamagedError, CartsmithError):
            refused += 1
    assert 0 < refused < 600


def test_without_rgbasm_there_is_one_message(sdcc, tmp_path, monkeypatch):
    write(tmp_path, {"a.s": f"\ufeff{SOURCE}"})
    monkeypatch.delenv("RGBDS", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CartsmithError) as caught:
        compile_source(sdcc, tmp_path / "a.s", tmp_path / "a.o", CompileOptions(tmp_path))
    (problem,) = caught.value.problems
    assert problem.cause == "this is RGBDS source, and rgbasm is not installed"
    assert problem.file == tmp_path / "a.s" and "RGBDS" in problem.hint


@pytest.mark.parametrize(
    "text",
    [
        b'; caf\xe9\r\n\tsection "a", rom0\r\n',
        b'include "a.inc"',
        b'Tiles:: INCBIN "a.2bpp"',
        b"DEF LIVES = 3",
        b"LIVES equ 3",
        b"wait: MACRO\n nop\nENDM\r\n",
        b'SECTION FRAGMENT "a", ROM0\nA1:\n.if\n.area: nop\n.include ; a label\n.iffy ld a, b',
        b'/* For sdasgb:\n.area _CODE\n*/\nSECTION "a", ROM0',
    ],
)
def test_rgbds_source_is_recognised(text):
    assert is_rgbds(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        '; SECTION "a", ROM0\n nop ; INCLUDE "a.inc"',
        '.ascii "a: db 1"\n.ascii /SECTION "a"/',
        "section = 1\ndb == 2\nexport .equ 3\nif: def:: nop\nequ: jp equ ; there",
        '.if 0\nSECTION "a", ROM0\n.endif',
        ".macro db value\n.db value\n.endm\n db 1",
    ],
)
def test_what_sdasgb_assembles_is_left_to_it(sdcc, tmp_path, text):
    assert not is_rgbds(text.encode())
    write(tmp_path, {"a.asm": f"{text}\n"})
    compile_source(sdcc, tmp_path / "a.asm", tmp_path / "a.o", CompileOptions(tmp_path))


def test_only_rgbasms_flags_reach_it():
    own = ["-DA=1", "-Pfirst.inc", "-Wno-obsolete", "-p0xFF", "-b.X", "-g.123", "-E", "--define=B"]
    others = ["-l", "-p", "-plosgff", "-g", "-glosp", "-s", "-o", "-Mrule.d", "-Ilib", "-h", "-L"]
    assert rgbasm_flags(own + others, lambda: "rgbasm v1.0.3") == own
    assert rgbasm_flags(others, lambda: "rgbasm v0.6.1") == ["-h", "-L"]


@pytest.mark.parametrize(
    "output",
    [
        "warning: a.asm(8) -> a.asm::REPT~1(9) -> m (2).inc::wait(2): [-Wuser]\n    slow\n"
        "FATAL: a.asm(11):\n    stuck\nerror: Assembly aborted (1 error)!\n",
        "warning: slow [-Wuser]\n    at m (2).inc::wait(2)\n    <- a.asm::REPT~1(9)\n"
        "    <- a.asm(8)\nFATAL: stuck\n    at a.asm(11)\nAssembly aborted with 1 error\n",
    ],
)
def test_old_and_new_messages_come_out_alike(output):
    assert [*filter(None, in_common_form(f"printed{output}").splitlines())] == [
        "printed",
        "m (2).inc:2: warning: slow [-Wuser] (in a macro used at a.asm:9)",
        "a.asm:11: stuck",
    ]
