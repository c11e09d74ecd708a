"""Draws an Aseprite file's frames, as Aseprite does when it exports them."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from pathlib import Path

from PIL import Image, ImageChops

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.warned import keeping_warnings
from cartsmith.gfx.model.clip import Clip, Frame
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.aseprite.parsing import Document, Layer, Page, Pixels, parse
from cartsmith.gfx.read.formats import MAX_PIXELS, DamagedError, check_size, naming_damage
from cartsmith.gfx.read.png import indexed_picture

# The pixels of all the cels that are drawn. A small cel or tile takes as long as one of the least.
MAX_DRAWN = 8 * MAX_PIXELS
_LEAST_CEL, _LEAST_TILE = 2048, 256
_MAX_DEPTH = 64
_NOUN = "Aseprite file"
_SHOWN = [0] + [255] * 255


def read_aseprite(data: bytes, file: Path | str) -> Clip:
    with naming_damage(_NOUN, file):
        document = parse(data, file)
    frames = _Painter(document).frames()
    first = next(frames)
    tags, slices = tuple(document.tags), tuple(document.slices)
    return Clip(
        first.picture, len(document.pages), chain([first], frames), tags=tags, slices=slices
    )


class _Painter:
    """An indexed file is drawn as indices, in Pillow's mode L. The others are drawn as RGBA."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._indexed = document.mode == "P"
        self._room = MAX_DRAWN
        self._tile_sets: dict[int, Image.Image] = {}
        self._warnings = dict.fromkeys(document.warnings)
        self._number = 0

    def frames(self) -> Iterator[Frame]:
        document = self._document
        for self._number, page in enumerate(document.pages, 1):
            with keeping_warnings(lambda: self._warnings), naming_damage(_NOUN, document.file):
                picture = self._picture(self._group(None, page), page)
            warned = replace(picture, warnings=tuple(self._warnings))
            yield Frame(warned, Fraction(page.milliseconds, 1000))

    def _picture(self, canvas: Image.Image, page: Page) -> Picture:
        document = self._document
        if not self._indexed:
            return Picture(document.file, canvas)
        colors, clear = page.palette.copy(), document.transparent_index
        colors += [bytes(4)] * (clear + 1 - len(colors))
        if not any(layer.is_background and layer.shown for layer in document.layers):
            colors[clear] = colors[clear][:3] + b"\0"
        indices = Image.frombytes("P", canvas.size, canvas.tobytes())
        return indexed_picture(indices, colors, document.file)

    def _group(self, group: int | None, page: Page) -> Image.Image:
        canvas = self._blank(self._document.size)
        for number in self._back_to_front(group, page):
            layer = self._document.layers[number]
            if layer.is_group:
                if layer.depth >= _MAX_DEPTH:
                    raise DamagedError(f"its groups are more than {_MAX_DEPTH} deep")
                self._spend(canvas.size, layer)
                self._paint(canvas, self._group(number, page), (0, 0), layer, 255, page)
            else:
                corner, opacity, _, pixels = page.cels[number]
                if layer.tile_set is None:
                    image = self._image(pixels, layer)
                else:
                    image = self._tilemap(pixels, layer, layer.tile_set)
                self._paint(canvas, image, corner, layer, opacity, page)
        return canvas

    def _back_to_front(self, group: int | None, page: Page) -> list[int]:
        """Unless the file composes its groups, they only hide layers, and all are drawn as one."""
        layers, composes = self._document.layers, self._document.composes_groups
        members = [n for n, layer in enumerate(layers) if not composes or layer.parent == group]
        order = []
        for place, number in enumerate(members):
            layer, cel = layers[number], page.cels.get(number)
            if layer.shown and (all(cel.pixels.size) if cel else composes and layer.is_group):
                z_index = cel.z_index if cel else 0
                order.append((not layer.is_background, place + z_index, z_index, number))
        return [number for *_, number in sorted(order)]

    def _paint(
        self,
        canvas: Image.Image,
        image: Image.Image,
        corner: tuple[int, int],
        layer: Layer,
        opacity: int,
        page: Page,
    ) -> None:
        file = self._document.file
        plain = opacity == layer.opacity == 255
        if self._indexed:
            if layer.blend_mode or not plain:
                cause = f"layer {layer.name!r} is drawn solid, as the file is indexed"
                hint = "an export ignores its opacity and blend mode too: hide it, or reset them"
                self._warnings[Problem.warning(cause, file, hint=hint)] = None
            clear, colors = self._document.transparent_index, len(page.palette)
            mask = image.point([255 * (n != clear and n < colors) for n in range(256)])
            canvas.paste(image, corner, mask)
            return

        box = (*corner, corner[0] + image.width, corner[1] + image.height)
        alpha = image.getchannel("A")
        if layer.blend_mode:
            self._refuse_blending(canvas.crop(box).getchannel("A"), alpha, corner, layer)
        if plain and not any(alpha.histogram()[1:255]):
            canvas.paste(image, corner, alpha)
        else:
            from cartsmith.gfx.read.aseprite.mixing import mixed  # imports numpy

            canvas.paste(mixed(canvas.crop(box), image, opacity, layer.opacity), corner)

    def _refuse_blending(
        self, below: Image.Image, above: Image.Image, corner: tuple[int, int], layer: Layer
    ) -> None:
        """Over nothing, every blend mode draws as Normal does."""
        first = ImageChops.darker(below, above).point(_SHOWN).tobytes().find(255)
        if first >= 0:
            down, across = divmod(first, above.width)
            raise CartsmithError(
                f"in frame {self._number}, layer {layer.name!r} has a blend mode other than Normal",
                file=self._document.file,
                at=(corner[0] + across, corner[1] + down),
                hint="merge it down, hide it, or export a PNG",
            )

    def _blank(self, size: tuple[int, int]) -> Image.Image:
        if self._indexed:
            return Image.new("L", size, self._document.transparent_index)
        return Image.new("RGBA", size)

    def _spend(self, size: tuple[int, int], layer: Layer, least: int = _LEAST_CEL) -> None:
        """Called before anything is unpacked."""
        check_size(size, self._document.file, f"layer {layer.name!r}")
        self._room -= max(size[0] * size[1], least)
        if self._room < 0:
            cause = f"its visible layers come to more than the limit of {MAX_DRAWN:,} pixels"
            raise CartsmithError(cause, file=self._document.file, hint="merge layers, or split it")

    def _image(self, pixels: Pixels, layer: Layer) -> Image.Image:
        self._spend(pixels.size, layer)
        mode = "L" if self._indexed else self._document.mode
        image = Image.frombytes(mode, pixels.size, _unpacked(pixels, len(mode), layer))
        return image.convert("RGBA") if mode == "LA" else image

    def _tilemap(self, pixels: Pixels, layer: Layer, tile_set: int) -> Image.Image:
        if tile_set not in self._document.tile_sets:
            raise DamagedError(f"layer {layer.name!r} has no tile set")
        (width, height), sheet = self._document.tile_sets[tile_set]
        if sheet is None:
            cause = f"the tiles of layer {layer.name!r} are in another file"
            raise CartsmithError(cause, file=self._document.file, hint="export it as PNG")
        columns, rows = pixels.size
        size = columns * width, rows * height
        self._spend(size, layer, _LEAST_CEL + _LEAST_TILE * columns * rows)
        if tile_set not in self._tile_sets:
            self._tile_sets[tile_set] = self._image(sheet, layer)

        image, tiles = self._blank(size), dict[int, Image.Image]()
        for place, (value,) in enumerate(struct.iter_unpack("<I", _unpacked(pixels, 4, layer))):
            if value not in tiles:
                tiles[value] = self._tile(self._tile_sets[tile_set], height, value, pixels.masks)
            image.paste(tiles[value], (place % columns * width, place // columns * height))
        return image

    def _tile(
        self, sheet: Image.Image, height: int, value: int, masks: tuple[int, ...]
    ) -> Image.Image:
        number, flip_x, flip_y, diagonal = (value & mask for mask in masks)
        tile = self._blank((sheet.width, height))
        if number < sheet.height // height:
            drawn = sheet.crop((0, number * height, sheet.width, (number + 1) * height))
            tile.paste(drawn.transpose(Image.Transpose.TRANSPOSE) if diagonal else drawn)
        tile = tile.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if flip_x else tile
        return tile.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if flip_y else tile


def _unpacked(pixels: Pixels, bytes_each: int, layer: Layer) -> bytes:
    size, data = pixels.size[0] * pixels.size[1] * bytes_each, pixels.data
    if pixels.compressed:
        inflater = zlib.decompressobj()
        try:
            data = inflater.decompress(data, size + 1)
        except zlib.error as error:
            raise DamagedError(f"layer {layer.name!r} cannot be decompressed") from error
    if len(data) != size:
        raise DamagedError(f"layer {layer.name!r} has the wrong number of pixels")
    return data
