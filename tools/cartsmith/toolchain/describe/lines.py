"""Finds the line of source that each byte of an object came from.

A build keeps no lines, so that a moved line costs it nothing. Here the source is assembled again,
with a label for each line. The labels count only if the code is the same as the object's.
"""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import decode
from cartsmith.rom.debug_info import SourceLine
from cartsmith.toolchain.compile.c_compiler import CCompiler
from cartsmith.toolchain.compile.compiler import ASSEMBLY_SUFFIXES, compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.reuse.assembly import commented_assembly
from cartsmith.toolchain.compile.rgbds.dialect import is_rgbds
from cartsmith.toolchain.describe.marks import EQUATE, LOCAL_LABEL, MARK, Marked, mark_assembly
from cartsmith.toolchain.objects.debug import with_plain_line_symbols
from cartsmith.toolchain.objects.object_code import code_by_area
from cartsmith.toolchain.objects.object_file import Object, parse_compiled
from cartsmith.toolchain.programs.dependencies import normal, read_input, relative
from cartsmith.toolchain.programs.flags import include_folders, sort_flags
from cartsmith.toolchain.programs.installation import KIT, RUNTIME, Toolchain
from cartsmith.toolchain.programs.process import decode_name, scratch_folder

_NO_COMMENTS = "--no-c-code-in-asm"
_LINE_COMMENT = re.compile(rb"^;(\S.*?):(\d+): .*", re.MULTILINE)
_EMPTY_LOOP = re.compile(
    rb"(?P<before>^;.*\n|)(?P<label>^(?P<name>\d+\$):\n)(?:;\S.*:\d+: .*\n)+"
    rb"(?P<jump>\tj[rp]\t(?P=name)$)",
    re.MULTILINE,
)
# SDCC gives a function's last call to its closing brace.
_BRACE_OF_A_TAIL_CALL = re.compile(
    rb"^;\S.*:\d+:\s+\}\s*\n(?=(?:\t.*\n){0,4}\t(?:jp|call)\t(?:\w+, ?)?_)", re.MULTILINE
)
_LOOP = re.compile(rb"\b(for|while)\s*\(")
_INLINE_NAME = re.compile(r"\binline\b[^(){};]*?(\w+)\s*\(")


class LineStart(NamedTuple):
    area: int
    offset: int
    line: SourceLine


def line_starts(
    toolchain: Toolchain, source: Path, options: CompileOptions, built: Object
) -> list[LineStart]:
    """In order within each area. Empty if the source no longer gives the object's code."""
    flags = tuple(flag for flag in options.flags if not flag.endswith(_NO_COMMENTS))
    options = options._replace(flags=flags)
    with suppress(CartsmithError, OSError), scratch_folder(options.root) as (scratch, name):
        if source.suffix.lower() in ASSEMBLY_SUFFIXES:
            folders = [options.root, source.parent, *options.includes]
            folders += include_folders(sort_flags(flags).assembler, options.root)
            is_rgbasm = is_rgbds(read_input(source).removeprefix(codecs.BOM_UTF8))
            marked = mark_assembly(source, folders, LOCAL_LABEL if is_rgbasm else EQUATE)
            return _assembled(toolchain, marked, source, options, scratch, built)
        compiler = CCompiler(toolchain, source, options, scratch, name)
        text, store = compiler.preprocess()[0], options.cache
        key = store and store.key("lines", compiler.identity, text, built.code)
        if store and key and (known := store.get(key)):
            rows = json.loads(known[0])
            return [
                LineStart(area, offset, SourceLine(normal(options.root / file), number))
                for area, offset, file, number in rows
            ]
        assembly = with_plain_line_symbols(commented_assembly(compiler, text, store).code)
        marked = _mark_c(assembly, options.root, (toolchain.home, KIT, RUNTIME))
        starts = _assembled(toolchain, marked, source, options, scratch, built)
        if store and key and starts:
            rows = [(*at, relative(line.file, options.root), line.number) for *at, line in starts]
            store.put(key, json.dumps(rows).encode())
        return starts
    return []


def _assembled(
    toolchain: Toolchain,
    marked: Marked,
    source: Path,
    options: CompileOptions,
    scratch: Path,
    built: Object,
) -> list[LineStart]:
    copy, output = scratch / "marked.s", scratch / "marked.o"
    copy.write_bytes(marked.text)
    options = options._replace(includes=(source.parent, *options.includes), cache=None)
    compile_source(toolchain, copy, output, options)
    fresh = parse_compiled(output.read_bytes(), output)
    if _bytes_of(fresh) != _bytes_of(built):
        return []
    found = sorted(
        (number, label.offset, int(label.name.rpartition(MARK)[2]))
        for number, area in enumerate(fresh.areas)
        for label in area.labels
        if MARK in label.name
    )
    return [LineStart(area, offset, marked.lines[mark]) for area, offset, mark in found]


def _bytes_of(module: Object) -> dict[int, bytearray]:
    return {number: code.data for number, code in code_by_area(module).items() if code.data}


def _mark_c(assembly: bytes, root: Path, libraries: tuple[Path, ...]) -> Marked:
    """SDCC puts each line of C in a comment before its code."""
    path_of = cache(lambda name: normal(root / decode_name(name)))
    lines: list[SourceLine] = []

    def mark(comment: re.Match[bytes]) -> bytes:
        lines.append(SourceLine(path_of(comment[1]), int(comment[2])))
        return b"%b%d == ." % (MARK.encode(), len(lines) - 1)

    def at_its_keyword(loop: re.Match[bytes]) -> bytes:
        """SDCC gives the jump of an empty loop to whatever line comes next."""
        comments = _LINE_COMMENT.findall(loop[0])
        name, number = comments[0] if _LOOP.search(loop["before"]) else comments[-1]
        above = read_input(path_of(name)).splitlines()[: int(number)]
        keywords = [at for at, text in enumerate(above, 1) if _LOOP.search(text)] or [int(number)]
        return b"%b;%b:%d: \n%b" % (
            loop["before"],
            name,
            keywords[-1],
            loop["label"] + loop["jump"],
        )

    text = _BRACE_OF_A_TAIL_CALL.sub(b"", assembly.replace(b"\r", b""))
    text = _LINE_COMMENT.sub(mark, _EMPTY_LOOP.sub(at_its_keyword, text))
    own = {
        file
        for file in {line.file for line in lines}
        if not any(file.is_relative_to(folder / "include") for folder in libraries)
    }
    return Marked(text, list(_at_own_lines(lines, own)))


def _at_own_lines(lines: list[SourceLine], own: set[Path]) -> Iterator[SourceLine]:
    """Code from a library's inline function belongs to the line that calls it.

    SDCC leaves that line out if the arguments need no code, so this looks for the function's name.
    """
    text_of = cache(lambda file: decode(read_input(file)).split("\n"))
    last = None
    for at, line in enumerate(lines):
        if line.file in own or last is None:
            yield (last := line)
            continue
        name = _INLINE_NAME.findall("\n".join(text_of(line.file)[: line.number]))[-1:]
        following = next((each for each in lines[at:] if each.file == last.file), last)
        between = enumerate(text_of(last.file)[last.number - 1 : following.number], last.number)
        calls = (number for number, text in between if name and name[0] in text)
        yield last._replace(number=next(calls, last.number))
