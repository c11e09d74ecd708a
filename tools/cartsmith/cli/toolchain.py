"""`cartsmith toolchain install [gbdk [VERSION]|sdcc]`: puts a toolchain into the user's cache."""

import argparse
from pathlib import Path

from cartsmith.project.cart import toolchain_of
from cartsmith.toolchain.compile.rgbds.program import find_rgbds
from cartsmith.toolchain.install.choice import CHOICE_HINT, in_effect, parse_choice
from cartsmith.toolchain.install.find import install_toolchain, installed_toolchain
from cartsmith.toolchain.install.stand_in import keep_sdcc
from cartsmith.toolchain.programs.installation import RGBDS, SDCC


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="cartsmith toolchain")
    install = parser.add_subparsers(dest="action", required=True).add_parser(
        "install", help="put a toolchain into the user's cache; needs no root"
    )
    install.add_argument(
        "name",
        nargs="*",
        metavar="gbdk [VERSION] | sdcc",
        help="a pinned GBDK release, or SDCC from apt (default: what a build would install)",
    )
    project, typed = toolchain_of(Path.cwd()), " ".join(parser.parse_args(argv).name)
    if (typed or project.name).lower() == RGBDS:  # cartsmith has no pinned copy to download.
        print(f"{(rgbds := find_rgbds())} is in {rgbds.rgbasm.parent}")
        return 0
    choice = parse_choice(typed) if typed else in_effect(project)
    if choice is None:
        install.error(f"there is no toolchain '{typed}': {CHOICE_HINT}")
    toolchain = install_toolchain(project if choice == (project.name, "") else choice)
    if typed and choice.name == SDCC:
        keep_sdcc()
    print(f"{toolchain} is in {toolchain.programs.parent}")
    chosen = installed_toolchain(project)
    if chosen and chosen != toolchain:
        print(f"Builds use {chosen} from {chosen.programs.parent}, which comes first.")
    return 0
