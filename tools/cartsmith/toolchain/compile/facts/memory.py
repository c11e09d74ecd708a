"""The memory that C takes without the linker's knowing: at fixed addresses, and on the stack."""

import re
from contextlib import suppress

from cartsmith.rom.header import SMALLEST_ROM
from cartsmith.toolchain.compile.c_compiler import CCompiler
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.compile.reuse.parts import parts_of
from cartsmith.toolchain.compile.reuse.tokens import NotSafe, as_text, tokens_of

_FIXED = re.compile(rb"\n(_\w+)[ \t]*=[ \t]*0x([0-9a-fA-F]+)")
_AREA, _DATA_AREA = b".area", re.compile(rb"\.area\s+_DATA")
_LARGE_FRAME = re.compile(rb"ld\s+hl, ?#-(\d+)\s+add\s+hl, ?sp\s+ld\s+sp, ?hl")
_FUNCTION = re.compile(rb"^(_\w+):", re.MULTILINE)
_ANSWER = re.compile(rb"_cs_size_of(_\w+):+\s+\.dw\s+#?0x([0-9a-fA-F]+)")


def large_frames(assembly: bytes) -> dict[str, int]:
    """A frame too large for `add sp` is made in this way."""
    return {
        _FUNCTION.findall(assembly, 0, frame.start())[-1].decode(): int(frame[1])
        for frame in _LARGE_FRAME.finditer(assembly)
    }


def fixed_addresses(assembly: bytes) -> dict[bytes, int]:
    """Those of the `__at` variables that have no initialiser."""
    addresses = {}
    for found in _FIXED.finditer(assembly):
        area, address = assembly.rfind(_AREA, 0, found.start()), int(found[2], 16)
        # A `const` stands among the code. In ROM, it is only a way to read what lies there.
        if address >= SMALLEST_ROM or _DATA_AREA.match(assembly, max(area, 0)):
            addresses[found[1]] = address
    return addresses


def with_sizes(
    addresses: dict[bytes, int], compiler: CCompiler, text: bytes, cache: Cache | None
) -> list[tuple[str, int, int]]:
    """The compiler is asked. A function's own `static` is out of its sight, and counts one byte."""
    sizes = _sizes(list(addresses), compiler, text, cache)
    return [(name.decode(), at, int(sizes.get(name, b"1"), 16)) for name, at in addresses.items()]


def _sizes(
    names: list[bytes], compiler: CCompiler, text: bytes, cache: Cache | None
) -> dict[bytes, bytes]:
    tokens = tokens_of(text)
    with suppress(NotSafe):  # Without the functions, it is quick, and few edits change it.
        parts = list(parts_of(tokens))
        tokens = [token for part in parts for token in (*part.head, *[b";"] * bool(part.name))]
    words = set(tokens)
    question = as_text(tokens) + b"".join(
        b"const unsigned cs_size_of%b = sizeof %b;\n" % (name, name[1:])
        for name in names
        if name[1:] in words
    )
    key = cache and cache.key("sizes", compiler.identity, question)
    if cache and key and (known := cache.get(key)):
        return dict(_ANSWER.findall(known[0]))
    code = compiler.compile(question, "sizes").code
    answers = b"\n".join(found[0] for found in _ANSWER.finditer(code))
    if cache and key and answers:
        cache.put(key, answers)
    return dict(_ANSWER.findall(answers))
