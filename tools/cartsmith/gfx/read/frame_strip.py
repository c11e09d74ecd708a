"""Makes one picture of a clip: its first frame, or all of its frames one below another."""

from dataclasses import replace

from PIL import Image

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.model.clip import Clip
from cartsmith.gfx.model.frame_info import FrameInfo
from cartsmith.gfx.model.options import TILE_SIDE, Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.formats import check_frame_count, check_size
from cartsmith.gfx.read.slices import with_slices

_CHOICE = "say which you mean: 'animated: true' or 'animated: false' (--animated, --no-animated)"


def picture_of(clip: Clip, options: Options | None) -> Picture:
    if options is None:
        unused = _only_first(clip, "save that frame as a file of its own")
        return _warned(clip.still, unused if clip.count > 1 else None)
    stacked, warning = _choose(clip, options)
    if stacked:
        _check_whole(clip, options)
    picture = _warned(_stack(clip) if stacked else clip.still, warning)
    if options.kind != "sprites":
        return picture
    size = clip.still.image.size
    picture = replace(picture, frame=None if picture.image.size == size else size)
    return with_slices(picture, clip.slices, options.frame or size)


def _choose(clip: Clip, options: Options) -> tuple[bool, Problem | None]:
    """Whether to take all the frames, and a warning if the user may have meant otherwise."""
    if options.animated is not None:
        return options.animated, None
    if clip.count == 1:
        return not clip.passes_for_still, None
    if options.kind == "map":
        return False, _only_first(clip, _CHOICE)
    if not clip.passes_for_still:
        return True, None
    if options.kind == "sprites" and options.frame in (None, clip.still.image.size):
        cause = f"this PNG is animated, and all of its {clip.count} frames are used"
        return True, Problem.warning(cause, clip.still.file, hint=_CHOICE)
    return False, _only_first(clip, _CHOICE)


def _only_first(clip: Clip, hint: str) -> Problem:
    used = "its still picture" if clip.passes_for_still else "the first"
    cause = f"it has {clip.count} frames, and only {used} is used"
    return Problem.warning(cause, clip.still.file, hint=hint)


def _warned(picture: Picture, warning: Problem | None) -> Picture:
    return replace(picture, warnings=(*picture.warnings, warning)) if warning else picture


def _check_whole(clip: Clip, options: Options) -> None:
    """No tile or sprite may lie across two frames of the stack."""
    width, height = size = clip.still.image.size
    sprites = options.kind == "sprites"
    across, down = (options.frame or size) if sprites else (TILE_SIDE, TILE_SIDE)
    if clip.count > 1 and (width % across or height % down):
        raise CartsmithError(
            f"its frames are {width}x{height}, which is not a multiple of {across}x{down}",
            file=clip.still.file,
            hint="leave 'frame' out" if sprites else "crop or enlarge its canvas",
        )


def _stack(clip: Clip) -> Picture:
    """The stack stays indexed for as long as every frame has the first one's palette."""
    file, (width, height) = clip.still.file, clip.still.image.size
    size = width, height * clip.count
    check_frame_count(clip.count, file)
    check_size(size, file, f"the stack of its {clip.count} frames")
    image = Image.new("RGBA", size)
    indices: Image.Image | None = Image.new("P", size)
    entries, durations, warnings = clip.still.entries, [], dict[Problem, None]()
    for number, (picture, seconds) in enumerate(clip.frames):
        image.paste(picture.image, (0, number * height))
        if indices and picture.indices and picture.entries == entries:
            indices.paste(picture.indices, (0, number * height))
        else:
            indices, entries = None, ()
        durations.append(seconds)
        warnings |= dict.fromkeys(picture.warnings)
    frame_info = FrameInfo(tuple(durations), clip.plays, clip.tags)
    return Picture(
        file,
        image,
        indices,
        entries,
        entry_colors=clip.still.entry_colors if entries else (),
        frame_info=frame_info,
        warnings=tuple(warnings),
    )
