"""Gathers a source's facts. Only a file whose assembly shows a need is read again."""

from collections.abc import Callable, Iterable
from pathlib import Path

from cartsmith.toolchain.compile.c_compiler import CCompiler
from cartsmith.toolchain.compile.facts import Facts
from cartsmith.toolchain.compile.facts.labels import functions_in, offsets_in
from cartsmith.toolchain.compile.facts.memory import fixed_addresses, large_frames, with_sizes
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.programs.dependencies import relative

_SOURCE_SUFFIXES = (".c", ".s", ".asm")


def included_sources(read: Iterable[Path], root: Path) -> list[str]:
    """The first file that was `read` is the source itself."""
    _, *others = dict.fromkeys(read)
    return [relative(file, root) for file in others if file.suffix.lower() in _SOURCE_SUFFIXES]


def facts_of_c(
    compiler_for: Callable[[CompileOptions], CCompiler],
    options: CompileOptions,
    assembly: bytes,
    text: bytes,
) -> Facts:
    """`text` is the preprocessed source, or empty if the compiler did that itself."""
    offsets, mentions = offsets_in(assembly)
    facts = Facts(
        frames=large_frames(assembly),
        functions=functions_in(assembly),
        offsets=offsets,
        mentions=mentions,
    )
    addresses, prints = fixed_addresses(assembly), b"printf" in assembly
    if addresses or prints:
        # Preprocessed text cannot be compiled with debug records.
        flags = tuple(flag for flag in options.flags if not flag.endswith("-debug"))
        compiler = compiler_for(options._replace(debug=False, flags=flags))
        text = text or compiler.preprocess()[0]
    if addresses:
        facts.fixed.extend(with_sizes(addresses, compiler, text, options.cache))
    if prints:
        from cartsmith.toolchain.compile.facts.misprints import misprints

        facts.misprints.extend(misprints(text, assembly))
    return facts
