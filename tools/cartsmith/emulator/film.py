"""Plays a recording, and gives its frames as a GIF or its last frame as a PNG."""

import io
from collections.abc import Iterator

from PIL import GifImagePlugin, Image, ImageChops
from PIL.PngImagePlugin import PngInfo

from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import Watchdog

# In each file, so that a later film may replace it.
STAMP = "cartsmith film"

# Browsers slow down a GIF that is any quicker. So one frame in six is dropped, which is better than
# every other one: that would hide a sprite that flickers.
_STEP_MS = 20
# Ten minutes, which even one still picture can last in a GIF.
LONGEST_GIF = 10 * 60 * 60
_LEAVE_IN_PLACE = 1
_GIF_END = b";"


def last_frame_png(console: Watchdog, recording: Recording, span: range, scale: int) -> bytes:
    console.replay(recording.lasting(span.stop))
    file, notes = io.BytesIO(), PngInfo()
    notes.add_text("Software", STAMP)
    _enlarged(console.screenshot(), scale).save(file, "PNG", pnginfo=notes, optimize=True)
    return file.getvalue()


def gif(console: Watchdog, recording: Recording, span: range, scale: int) -> bytes:
    """Pillow's own writer would hold every picture, so this writes each as it comes."""
    parts: list[bytes] = []
    before = None
    for picture, milliseconds in _pictures(console, recording, span):
        changed = before and ImageChops.difference(picture, before).getbbox()
        box = changed or (0, 0, *picture.size)
        patch = _enlarged(picture.crop(box).quantize(), scale)
        if before is None:
            info = {"loop": 0, "comment": STAMP.encode()}
            parts += GifImagePlugin.getheader(patch.copy(), info=info)[0]
        parts += GifImagePlugin.getdata(
            patch,
            (box[0] * scale, box[1] * scale),
            duration=milliseconds,
            disposal=_LEAVE_IN_PLACE,
            include_color_table=True,
        )
        before = picture
    return b"".join((*parts, _GIF_END))


def _pictures(
    console: Watchdog, recording: Recording, span: range
) -> Iterator[tuple[Image.Image, int]]:
    """Each different picture, and for how long it shows."""
    console.replay(recording.lasting(span.start))
    seconds, steps_done = 0.0, 0
    screen, picture, milliseconds = b"", console.screenshot(), 0
    for frame in span:
        console.cue(recording, frame)
        start = console.seconds
        console.tick()
        seconds += console.seconds - start
        steps = round(seconds * 1000 / _STEP_MS) - steps_done
        if steps <= 0 and frame not in (span[0], span[-1]):
            continue
        if (latest := console.screen()) != screen:
            if milliseconds:
                yield picture, milliseconds
            screen, picture, milliseconds = latest, console.screenshot(), 0
        steps_done += max(steps, 1)
        milliseconds += max(steps, 1) * _STEP_MS
    yield picture, milliseconds


def _enlarged(picture: Image.Image, scale: int) -> Image.Image:
    return picture.resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)
