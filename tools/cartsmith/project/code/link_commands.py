"""The game's own commands that are part of a link: `measure`, `before_header` and `finish`."""

from collections.abc import Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.project.code.settings import CodeSettings, Command, LinkSettings
from cartsmith.project.files.layout import MAP_WORD, ROM_WORD
from cartsmith.rom.header import HEADER_END
from cartsmith.toolchain.programs.dependencies import read_input
from cartsmith.toolchain.programs.process import scratch_folder


class LinkCommands:
    """The commands get copies, so that one which fails or is killed spoils nothing."""

    def __init__(self, code: CodeSettings, linking: LinkSettings) -> None:
        self._root, self._linking = code.root, linking
        self.read: list[Path | str] = []
        self.printed, self.may_read_more = "", False

    def before_header(self, image: bytes) -> bytes:
        return self._changed(image, self._linking.before_header, next(iter(self._linking.roms)))

    def finish(self, image: bytes, rom: Path) -> bytes:
        return self._changed(image, self._linking.finish, rom)

    def measure(self, words: Sequence[str], map_text: bytes) -> str:
        """The last line that the command prints of that map."""
        with scratch_folder(self._root) as (scratch, _):
            (copy := scratch / "first.map").write_bytes(map_text)
            return self._run(words, MAP_WORD, copy).rpartition("\n")[2].strip()

    def _changed(self, image: bytes, commands: Sequence[Command], rom: Path) -> bytes:
        if not commands:
            return image
        with scratch_folder(self._root) as (scratch, _):
            (copy := scratch / rom.name).write_bytes(image)
            said = [self._run(words, ROM_WORD, copy) for words in commands]
            self.printed = "\n".join(filter(None, [self.printed, *said]))
            if len(changed := read_input(copy)) < HEADER_END:
                cause = f"`{commands[-1][0]}` left only {len(changed)} bytes of the ROM"
                raise CartsmithError(cause, hint=f"a command must change {ROM_WORD} in place")
        return changed

    def _run(self, words: Sequence[str], placeholder: str, file: Path) -> str:
        outcome = self._linking.run([word.replace(placeholder, str(file)) for word in words])
        self.read += (each for each in outcome.read if not Path(each).is_relative_to(file.parent))
        self.may_read_more |= outcome.may_read_more
        return outcome.printed
