"""Reads Tiled's maps, as docs/guide/maps.md describes.

documents   files as trees of nodes, XML or JSON alike, which pytiled-parser gives a meaning
cells       a tile layer's numbers, in every encoding
tile_sets   the tile that each number stands for
objects     objects, with their templates filled in
level       walks the layers
painting    draws them as one picture
"""
