"""A game of one C file and its assets, built as a user's is."""

from cartsmith.project import build
from tests.files import write

CART = "name: game\ntargets: [{target}]\nmapper: MBC5\nsources: [main.c]\nassets: assets.yaml\n"


def build_game(root, assets, main, target="dual", **files):
    """Returns the ROM's path."""
    texts = {"cart.yaml": CART.format(target=target), "assets.yaml": assets, "main.c": main}
    write(root, texts | files)
    return build(root).roms[target]
