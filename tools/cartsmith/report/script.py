"""What a profile or a film plays, and which of its frames count."""

from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Model
from cartsmith.emulator.recording import Recording, read_recording
from cartsmith.emulator.watchdog.console import Watchdog

DEFAULT_FRAMES = 600


@dataclass(frozen=True)
class Script:
    """`inputs` is the file of the recording."""

    recording: Recording
    span: range
    inputs: Path | None = None

    @property
    def model(self) -> Model | None:
        return self.recording.model

    def console(self, game: Game, model: Model) -> Watchdog:
        """One that is ready to replay the recording."""
        cartridge, needed = game.cartridge_for(model), len(self.recording.save)
        if needed > (size := cartridge.sram_size):
            raise CartsmithError(
                f"its save needs {needed:,} bytes of RAM; the cartridge has {size:,}",
                file=self.inputs,
                hint="record it again, or delete the `save` lines",
            )
        console = Watchdog(cartridge, model)
        console.silence(game.silence)
        return console


def read_script(inputs: Path | None = None, first: int = 0, frames: int | None = None) -> Script:
    recording = Recording() if inputs is None else read_recording(inputs)
    if frames is None:
        frames = DEFAULT_FRAMES if inputs is None else recording.frames - first
    if frames <= 0:
        raise CartsmithError(
            f"it ends before frame {first}", file=inputs, hint="with --frames, the game runs on"
        )
    return Script(recording, range(first, first + frames), inputs)
