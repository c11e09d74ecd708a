"""`cartsmith web`."""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from cartsmith import web
from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.base.files.outputs import write_outputs
from cartsmith.cli.build import build_aloud, game_parser
from cartsmith.cli.shared.built_rom import last_plan
from cartsmith.cli.shared.games import add_target_argument, rom_file
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import Provider

_WEB = "web"


def main(argv: list[str]) -> int:
    parser = game_parser(
        "web",
        "Build, then write build/NAME.html, which plays the game in a browser, and "
        "build/NAME-web.zip for itch.io. For a ROM file, they go beside it.",
    )
    add_target_argument(parser, "the first in cart.yaml")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="the page; the zip goes beside it"
    )
    options = parser.parse_args(argv)
    if rom := rom_file(options):
        page = options.output or rom.with_suffix(".html")
        write_outputs(web.outputs(page, Cartridge.read(rom), rom.stem, {}), [rom])
    elif page := options.output:
        _write(build_aloud(options).plan, options.target, page)
    else:
        page = _build_with_page(options)
    print(f"Wrote {display_path(page)}, and {display_path(web.zip_file(page))} for itch.io")
    print(page.resolve().as_uri())
    return 0


def _write(plan: Plan, target: str | None, page: Path) -> None:
    cartridge = plan.game(target).cartridges[0]
    write_outputs(web.outputs(page, cartridge, plan.cart.name, plan.cart.web))


def _build_with_page(options: argparse.Namespace) -> Path:
    """As a step of the build, so that `clean` knows the files."""
    provider = Provider(_WEB, None, partial(_steps, options.target))
    try:
        return build_aloud(options, _WEB, more=lambda: [provider]).plan.result(".html")
    except CartsmithError:
        with suppress(CartsmithError, OSError):  # Like the ROM, it must not outlive a failure.
            web.remove_earlier(last_plan(options).result(".html"))
        raise


def _steps(target: str | None, plan: Plan) -> Iterator[Step]:
    page = plan.result(".html")

    def write() -> Outcome:
        _write(plan, target, page)
        # Named only now, or the step would claim a page that the user wrote by hand.
        return Outcome(also_wrote=[page, web.zip_file(page)], may_read_more=True)

    yield Step(
        _WEB, page.name, [*plan.roms], (), dict, write, feeds_rom=False, version=plan.variant
    )
