"""One half-transparent image over another, rounded as Aseprite rounds.

Pillow's result can differ by one, which can give another 15-bit colour than an export has.
"""

import numpy as np
from PIL import Image

_BAND_PIXELS = 1 << 18


def mixed(below: Image.Image, above: Image.Image, cel_opacity: int, opacity: int) -> Image.Image:
    opacity = (cel_opacity * opacity + 127) // 255
    result, source = np.array(below).reshape(-1, 4), np.asarray(above).reshape(-1, 4)
    for start in range(0, len(result), _BAND_PIXELS):  # in bands, to keep the peak of memory low
        band = slice(start, start + _BAND_PIXELS)
        old, new = result[band].astype(np.int32), source[band].astype(np.int32)
        cover = (new[:, 3:] * opacity + 127) // 255
        alpha = cover + old[:, 3:] - (cover * old[:, 3:] + 127) // 255
        change = (new[:, :3] - old[:, :3]) * cover
        result[band, :3] = old[:, :3] + np.sign(change) * (abs(change) // np.maximum(alpha, 1))
        result[band, 3:] = alpha
    return Image.frombytes("RGBA", below.size, result.tobytes())
