"""The assembly for preprocessed C: from the cache, from a splice, or else from the compiler."""

from contextlib import suppress
from pathlib import Path

from cartsmith.toolchain.compile.c_compiler import Assembly, CCompiler
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.compile.reuse.messages import moved
from cartsmith.toolchain.compile.reuse.tokens import NotSafe, tokens_of
from cartsmith.toolchain.programs.process import Finished

_SPLICED = b"; spliced\n"


def assembly_of(compiler: CCompiler, text: bytes, cache: Cache, output: Path) -> Assembly:
    """`output` is the object that this is for. An edit is spliced into its last assembly."""
    key, last_key = _key(compiler, text, cache), cache.key("last", compiler.identity, output)
    known, last = _load(cache, key), cache.get(last_key)
    if not (assembly := known and _laid_out_as(known, text)):
        base = known or (_load(cache, last[0].decode()) if last else None)
        assembly = _compile(compiler, text, base)
        # A debug compile reads the files again, and one may have been saved meanwhile.
        if assembly.step.status or (compiler.debug and compiler.preprocess()[0] != text):
            return assembly
        cache.put(key, text, assembly.code, assembly.debug_records, assembly.step.output.encode())
    if last != [key.encode()]:
        cache.put(last_key, key.encode())
    return assembly


def commented_assembly(compiler: CCompiler, text: bytes, cache: Cache | None) -> Assembly:
    """With comments that give the lines of `text`, which a spliced or moved one has lost."""
    known = cache and _load(cache, _key(compiler, text, cache))
    if known and known.text == text and not known.code.endswith(_SPLICED):
        return known
    return _compile(compiler, text, None)


def _key(compiler: CCompiler, text: bytes, cache: Cache) -> str:
    # Debug records hold line numbers, so there the layout counts too.
    content = text if compiler.debug else b"\0".join(tokens_of(text))
    return cache.key("assembly", compiler.identity, content)


def _laid_out_as(known: Assembly, text: bytes) -> Assembly | None:
    """With its warnings at their lines in `text`, which has the same tokens."""
    if text == known.text:
        return known
    with suppress(NotSafe):
        return known.saying(moved(known.messages, known.text, text))
    return None


def _compile(compiler: CCompiler, text: bytes, last: Assembly | None) -> Assembly:
    if compiler.debug:
        return compiler.compile_source()
    if last:
        from cartsmith.toolchain.compile.reuse.splice import splice

        with suppress(NotSafe):
            made = splice(compiler, text, last)
            return made._replace(code=made.code.removesuffix(_SPLICED) + _SPLICED)
    return compiler.compile(text)


def _load(cache: Cache, key: str) -> Assembly | None:
    if not (parts := cache.get(key)):
        return None
    text, code, debug_records, messages = parts
    return Assembly(text, code, debug_records, Finished("sdcc", 0, messages.decode()))
