"""What the compiler can tell of one source of a linked game: its lines, types and enums."""

from functools import cached_property

from cartsmith.project.code.old_headers import new_headers
from cartsmith.project.code.settings import CodeSettings
from cartsmith.rom.debug_info import SourceLine
from cartsmith.toolchain.compile.c_compiler import CCompiler
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.describe.declarations import Declarations, declarations_in
from cartsmith.toolchain.describe.lines import line_starts
from cartsmith.toolchain.describe.pointees import Placed
from cartsmith.toolchain.programs.dependencies import normal
from cartsmith.toolchain.programs.process import scratch_folder


class SourceInfo:
    def __init__(self, code: CodeSettings, placed: Placed, flags: tuple[str, ...]) -> None:
        self._code, self.placed, self._flags = code, placed, flags
        self._file = normal(code.root / placed.object.source)
        self._lines: tuple[object, list[int], list[SourceLine]] = None, [], []

    def lines(self) -> tuple[list[int], list[SourceLine]]:
        """The places where lines start, in order, and those lines."""

        # A new comment moves the lines and makes no new ROM.
        if (stamp := self._file.stat().st_mtime_ns if self._file.exists() else 0) != self._lines[0]:
            code, placed = self._code, self.placed
            starts = line_starts(code.compiler, self._file, self._preprocessed[1], placed.object)
            by_place = {placed.place(*at): line for *at, line in starts if at[0] in placed.starts}
            self._lines = stamp, sorted(by_place), [by_place[at] for at in sorted(by_place)]
        return self._lines[1:]

    def mentions(self, name: str) -> bool:
        return name.encode() in self._preprocessed[0]

    @cached_property
    def declarations(self) -> Declarations:

        return declarations_in(self._code.compiler, *self._preprocessed)

    @cached_property
    def _preprocessed(self) -> tuple[bytes, CompileOptions]:
        """With the options that the build used."""

        code, file = self._code, self._file
        options = code.compile_options(self._flags, file)
        if not self.placed.is_c:
            return b"", options
        with scratch_folder(code.root) as scratch:
            text = (compiler := CCompiler(code.compiler, file, options, *scratch)).preprocess()[0]
            if text and (first := new_headers(code, compiler.headers())):
                options = code.compile_options(self._flags, file, first)
                text = CCompiler(code.compiler, file, options, *scratch).preprocess()[0]
        return text, options
