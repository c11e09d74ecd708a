"""The game's own commands that are part of a link: `finish`, and a source's `measure`."""

from collections.abc import Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.project.code.settings import CodeSettings, LinkSettings
from cartsmith.project.files.layout import MAP_WORD, ROM_WORD
from cartsmith.rom.header import HEADER_END
from cartsmith.toolchain.programs.dependencies import read_input
from cartsmith.toolchain.programs.process import scratch_folder


class LinkCommands:
    """The commands get copies, so that one which fails or is killed spoils nothing."""

    def __init__(self, code: CodeSettings, linking: LinkSettings) -> None:
        self._root, self._linking = code.root, linking
        self.read: list[Path | str] = []
        self.printed = ""

    def finish(self, image: bytes, rom: Path) -> bytes:
        if not self._linking.finish:
            return image
        with scratch_folder(self._root) as (scratch, _):
            (copy := scratch / rom.name).write_bytes(image)
            for words in self._linking.finish:
                self.printed = "\n".join(
                    filter(None, [self.printed, self._run(words, ROM_WORD, copy)])
                )
            if len(finished := read_input(copy)) < HEADER_END:
                cause = f"`finish` left only {len(finished)} bytes of the ROM"
                raise CartsmithError(cause, file=rom, hint=f"it must change {ROM_WORD} in place")
        return finished

    def measure(self, words: Sequence[str], map_text: bytes) -> str:
        with scratch_folder(self._root) as (scratch, _):
            (copy := scratch / "first.map").write_bytes(map_text)
            return self._run(words, MAP_WORD, copy).rpartition("\n")[2].strip()

    def _run(self, words: Sequence[str], placeholder: str, file: Path) -> str:
        outcome = self._linking.run([word.replace(placeholder, str(file)) for word in words])
        self.read += (each for each in outcome.read if not Path(each).is_relative_to(file.parent))
        return outcome.printed
