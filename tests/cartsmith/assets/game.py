"""Builds one asset, or a game of one C file and its assets, as a user's is built."""

from cartsmith.assets.build import write_asset
from cartsmith.project import build
from tests.files import write

CART = "name: game\ntargets: [{target}]\nmapper: MBC5\nsources: [main.c]\nassets: assets.yaml\n"


def build_asset(job, folder, **consoles):
    """Returns the warnings."""
    return tuple(each for made in write_asset(job, folder, **consoles) for each in made.warnings)


def build_game(root, assets, main, target="dual", *, strict=False, **files):
    """Returns the ROM's path."""
    texts = {"cart.yaml": CART.format(target=target), "assets.yaml": assets, "main.c": main}
    write(root, texts | files)
    return build(root, strict=strict).roms[target]
