"""`cartsmith toolchain install [gbdk|sdcc]`: puts a toolchain into the user's cache."""

import argparse

from cartsmith.toolchain.find import (
    forced_choice,
    install_toolchain,
    installed_toolchain,
)
from cartsmith.toolchain.installation import GBDK, SDCC


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="cartsmith toolchain")
    install = parser.add_subparsers(dest="action", required=True).add_parser(
        "install", help="put a toolchain into the user's cache; needs no root"
    )
    install.add_argument(
        "name",
        nargs="?",
        type=str.lower,
        choices=(GBDK, SDCC),
        help="the pinned GBDK release, or SDCC from apt (default: SDCC where there is apt)",
    )
    toolchain = install_toolchain(parser.parse_args(argv).name or forced_choice())
    print(f"{toolchain} is in {toolchain.programs.parent}")
    chosen = installed_toolchain()
    if chosen and chosen != toolchain:
        print(f"Builds use {chosen} from {chosen.programs.parent}, which comes first.")
    return 0
