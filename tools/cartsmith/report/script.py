"""What a profile plays, and which of its frames count."""

from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.recording import Recording, read_recording

DEFAULT_FRAMES = 600


@dataclass(frozen=True)
class Script:
    """`inputs` is the file of the recording."""

    recording: Recording
    span: range
    inputs: Path | None = None


def read_script(inputs: Path | None = None, first: int = 0, frames: int | None = None) -> Script:
    recording = Recording() if inputs is None else read_recording(inputs)
    if frames is None:
        frames = DEFAULT_FRAMES if inputs is None else recording.frames - first
    if frames <= 0:
        raise CartsmithError(
            f"it ends before frame {first}", file=inputs, hint="with --frames, the game runs on"
        )
    return Script(recording, range(first, first + frames), inputs)
