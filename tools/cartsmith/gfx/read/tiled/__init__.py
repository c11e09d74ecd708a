"""Reads Tiled's maps, as docs/guide/maps.md describes.

documents   files as trees of nodes, XML or JSON alike, which pytiled-parser gives a meaning
cells       a tile layer's numbers, in every encoding
properties  custom properties, with the enums and classes of the Tiled project
tile_sets   the tile that each number stands for
objects     objects, with their templates filled in
level       walks the layers
stamps      the pixels of a tile, flipped
animating   draws the squares that move, at each moment
painting    draws them as one picture
"""
