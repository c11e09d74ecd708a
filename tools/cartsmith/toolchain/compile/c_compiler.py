"""Runs SDCC on one C source: in one go, or the preprocessor and the compiler apart."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.peephole import peephole_flags
from cartsmith.toolchain.objects.object_file import module_name
from cartsmith.toolchain.programs.dependencies import files_of_rule, read_input, relative
from cartsmith.toolchain.programs.flags import files_named, sort_flags
from cartsmith.toolchain.programs.installation import GBDK, KIT, RUNTIME, Toolchain
from cartsmith.toolchain.programs.process import Finished, in_code_page, run, survive_lcc

# What lcc always defines. It also makes `char` signed.
PLATFORM = ("-D__PORT_sm83", "-D__TARGET_gb")

_STRICT = "--Werror"
_RULE = "headers.d"
_MODULE = re.compile(rb"(?<=\.module )\w+")
# A ROM must not depend on when it was built.
_FIXED_TIME = (
    ("__DATE__", '"Jan  1 1970"'),
    ("__TIME__", '"00:00:00"'),
    ("__TIMESTAMP__", '"Thu Jan  1 00:00:00 1970"'),
)
_FOR_THE_PREPROCESSOR = ("-I", "-D", "-U", "-Wp")


class Assembly(NamedTuple):
    """What the compiler made of `text`, which is empty if it preprocessed the source itself."""

    text: bytes
    code: bytes
    debug_records: bytes
    step: Finished

    @property
    def messages(self) -> list[str]:
        return self.step.output.splitlines()

    def saying(self, messages: Iterable[str]) -> "Assembly":
        return self._replace(step=self.step._replace(output="".join(f"{m}\n" for m in messages)))


class CCompiler:
    """It writes only in `scratch`, which its programs know as `scratch_name`."""

    def __init__(
        self,
        toolchain: Toolchain,
        source: Path,
        options: CompileOptions,
        scratch: Path,
        scratch_name: Path,
    ) -> None:
        self._toolchain, self._source, self._root = toolchain, source, options.root
        self._scratch, self._scratch_name = scratch, scratch_name
        self._own_flags = [*["--debug"] * options.debug, *sort_flags(options.flags).compiler]
        self._name = relative(source, self._root)
        (scratch / "defines.h").write_bytes(_defines_header(options.defines))
        self._flags = [
            # In a file, a define is safe from the quoting of lcc and of the shell that SDCC starts.
            # It must stay one word: given a stray operand, the preprocessor overwrites the source.
            f"-Wp-include{scratch_name / 'defines.h'}",
            *(f"-I{relative(self._root / folder, self._root)}" for folder in options.includes),
            *self._own_flags,
        ]
        for word in (self._name, *self._flags):
            if not in_code_page(word):
                cause = f"on this Windows, the compiler cannot read the letters of '{word}'"
                raise CartsmithError(cause, file=source, hint="rename that file or folder")
        self._flags.append(f"-I{KIT / 'include'}")
        if "{" in self._name:  # SDCC would take that for one of its own macros, and drop it.
            (scratch / "source.c").write_bytes(b'#include "%b"\n' % os.fsencode(self._name))
            self._flags, self._name = [*self._flags, "-Wp-iquote."], str(scratch_name / "source.c")
        self._module = re.sub(rb"\W", b"_", os.fsencode(Path(self._name).stem))

    @property
    def debug(self) -> bool:
        return "--debug" in self._own_flags

    @property
    def is_strict(self) -> bool:
        return _STRICT in self._own_flags

    @cached_property
    def _peephole(self) -> list[str]:
        """This reads the whole compiler, which a source that is in the cache can do without."""
        return peephole_flags(
            self._toolchain, self._own_flags, self._root, self._scratch, self._scratch_name
        )

    @cached_property
    def identity(self) -> object:
        """All that decides the assembly, apart from the preprocessed text."""
        flags = [flag for flag in self._own_flags if not flag.startswith(_FOR_THE_PREPROCESSOR)]
        files = [read_input(file) for file in files_named(flags, self._root)]
        return self._toolchain.identity, self._module, flags, files

    def compile_source(self) -> Assembly:
        """In one go, as a Makefile does."""
        output = Path(f"{module_name(self._source)}.asm")
        files: list[str | Path] = ["-S", "-o", self._scratch_name / output, self._name]
        flags = [*self._flags, *self._peephole]
        # lcc takes MAIN.C for an object.
        if (
            self._toolchain.name == GBDK
            and self._source.suffix == ".c"
            and survive_lcc([self._name, *flags])
        ):
            command = [self._toolchain.lcc, *(f"-Wf{flag}" for flag in flags), *files]
        else:
            command = [*self._sdcc(flags), *files]
        return self._collect(b"", output, self._run_listing_headers(command))

    def preprocess(self) -> tuple[bytes, Finished]:
        output = self._scratch_name / "text.i"
        step = self._run_listing_headers([*self._sdcc(self._flags), "-E", "-o", output, self._name])
        text = b"" if step.status else (self._scratch / output.name).read_bytes()
        # The scratch folder's name is different each time.
        return text.replace(os.fsencode(self._scratch.name), b"scratch"), step

    def compile(self, text: bytes, folder: str = "", more: Sequence[str] = ()) -> Assembly:
        """Compiles preprocessed text, so a file that is saved meanwhile changes nothing.

        It makes no debug records. Runs that overlap each need a `folder` of their own,
        and there no warning is an error.
        """
        output = Path(folder, f"{module_name(self._source)}.asm")
        (self._scratch / folder).mkdir(exist_ok=True)
        (self._scratch / output).unlink(missing_ok=True)
        flags = [flag for flag in self._flags if not (folder and flag == _STRICT)]
        flags += [] if "--no-peep" in more else self._peephole
        command = [*self._sdcc([*flags, *more]), "--c1mode", "-o", self._scratch_name / output]
        made = self._collect(text, output, run(command, self._root, text=text))
        # With no source's name to go by, SDCC names the module after the output's whole path.
        return made._replace(code=_MODULE.sub(self._module, made.code, count=1))

    def headers(self) -> list[Path]:
        """Those that the preprocessor has read."""
        if not (self._scratch / _RULE).exists():
            hint = "leave out any -M flag: cartsmith tracks the headers itself"
            raise CartsmithError(
                "the preprocessor did not list its files", file=self._source, hint=hint
            )
        files = files_of_rule(self._scratch / _RULE, self._root)
        return [file for file in files if file.parent != self._scratch]

    def _run_listing_headers(self, command: Sequence[str | Path]) -> Finished:
        # SDCC's own -MMD would leave out system headers, and any header can declare itself one.
        (self._scratch / _RULE).unlink(missing_ok=True)  # The preprocessor would add to it.
        rule = f"{self._scratch_name / _RULE} object"
        return run(command, self._root, {"SUNPRO_DEPENDENCIES": rule})

    def _sdcc(self, flags: Sequence[str]) -> list[str | Path]:
        """With GBDK, this adds what lcc would."""
        toolchain = self._toolchain
        if toolchain.name == GBDK:
            first, last = f"-I{toolchain.start_up.parent}", f"-I{toolchain.home / 'include'}"
            flags = ["--no-optsdcc-in-asm", first, *flags, last]
        else:
            flags = [*flags, f"-I{RUNTIME / 'include'}"]
        return [toolchain.program("sdcc"), *flags, "-msm83", "--fsigned-char", *PLATFORM]

    def _collect(self, text: bytes, output: Path, step: Finished) -> Assembly:
        code, records = self._scratch / output, (self._scratch / output).with_suffix(".adb")
        if step.status or not code.exists():  # After an internal error, its status can be 0.
            return Assembly(text, b"", b"", step._replace(status=step.status or 1))
        return Assembly(text, code.read_bytes(), records.read_bytes() if self.debug else b"", step)


def _defines_header(defines: tuple[tuple[str, str], ...]) -> bytes:
    lines = ["#pragma GCC system_header\n"]  # No warning for redefining the date.
    for name, value in (*_FIXED_TIME, *defines):
        if "\n" in value or "\r" in value:
            raise CartsmithError(f"the value of the define {name} has a line break")
        # The comment keeps a final backslash from joining the next line.
        lines.append(f"#undef {name.partition('(')[0]}\n#define {name} {value} /**/\n")
    return "".join(lines).encode()
