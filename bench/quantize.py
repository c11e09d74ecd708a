"""What `quantize: color` gains on a CGB and loses on a DMG: python -m bench.quantize PHOTO..."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from cartsmith.gfx import Graphics, Options, Picture, convert, render
from cartsmith.gfx.model.color import LUMA_WEIGHTS

SCREEN = 160, 144


def psnr(shown: NDArray[np.float64], wanted: NDArray[np.float64]) -> float:
    return float(10 * np.log10(255**2 / ((shown - wanted) ** 2).mean()))


def greys(graphics: Graphics) -> NDArray[np.float64]:
    """The picture on a DMG, with its four shades spaced evenly."""
    tiles = b"".join(graphics.tiles[placement.tile] for placement in graphics.placements)
    slots = np.frombuffer(tiles, np.uint8).reshape(graphics.rows, graphics.columns, 8, 8)
    return np.linspace(255, 0, 4)[slots.swapaxes(1, 2).reshape(SCREEN[::-1])]


def main() -> None:
    print("PSNR in dB: CGB and DMG with `quantize: true`, then with `quantize: color`")
    for file in map(Path, sys.argv[1:]):
        image = ImageOps.fit(Image.open(file).convert("RGBA"), SCREEN, Image.Resampling.LANCZOS)
        rgb = np.asarray(image, float)[..., :3]
        luma = rgb @ LUMA_WEIGHTS / sum(LUMA_WEIGHTS)
        figures = []
        for favor in (False, True):
            options = Options(kind="map", unique=True, dmg=True, quantize=True, favor_color=favor)
            graphics = convert(Picture(file, image), options)
            figures += [psnr(np.asarray(render(graphics), float)[..., :3], rgb)]
            figures += [psnr(greys(graphics), luma)]
        print(f"{file.stem:12}", *(f"{figure:5.1f}" for figure in figures))


if __name__ == "__main__":
    main()
