"""Recognises the usual reasons why a picture does not fit."""

from collections.abc import Mapping
from itertools import combinations

from PIL import Image

from cartsmith.gfx.model.color import DARKEST_SHADE, channels, is_opaque

_PRIME_SCALES = (2, 3, 5, 7)
_ROUNDING = 1.5  # in 5-bit steps: how far a blend can lie from the line between its ends


def export_scale(image: Image.Image) -> int:
    """The side of the largest squares of one colour that the picture is made of."""
    scale = 1
    for factor in _PRIME_SCALES:
        while image.width % factor == 0 and image.height % factor == 0:
            size = image.width // factor, image.height // factor
            small = image.resize(size, Image.Resampling.NEAREST)
            if small.resize(image.size, Image.Resampling.NEAREST).tobytes() != image.tobytes():
                break
            image, scale = small, scale * factor
    return scale if image.getcolors(1) is None else 1


def scale_note(image: Image.Image) -> str | None:
    scale = export_scale(image)
    size = image.width // scale, image.height // scale
    # Flat tiles are squares of 8 too, but scaled down they would seldom be whole tiles again.
    if scale == 1 or (scale % 8 == 0 and (size[0] % 8 or size[1] % 8)):
        return None
    return (
        f"the picture looks like an export scaled {scale}x, since it is made of {scale}x{scale} "
        f"squares; export it at 100%, as {size[0]}x{size[1]}"
    )


def has_blend(pixel_counts: Mapping[int, int]) -> bool:
    """Whether one of a tile's colours is a rare mix of two of its commonest."""
    ranked = sorted(filter(is_opaque, pixel_counts), key=pixel_counts.__getitem__, reverse=True)
    # The middle two of a Game Boy's four shades lie between the others too, but were drawn so.
    return len(ranked) > DARKEST_SHADE + 1 and any(
        _lies_between(rare, first, second)
        for first, second in combinations(ranked[:3], 2)
        for rare in ranked[2:]
        if 2 * pixel_counts[rare] <= pixel_counts[second]
    )


def _lies_between(color: int, first: int, second: int) -> bool:
    start = channels(first)
    span = [b - a for a, b in zip(start, channels(second), strict=True)]
    offset = [b - a for a, b in zip(start, channels(color), strict=True)]
    share = sum(a * b for a, b in zip(span, offset, strict=True)) / sum(a * a for a in span)
    return 0 < share < 1 and all(
        abs(b - share * a) <= _ROUNDING for a, b in zip(span, offset, strict=True)
    )
