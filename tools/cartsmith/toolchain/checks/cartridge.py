"""Code that counts on something that the cartridge will not give it."""

from collections.abc import Iterator

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import HEADER_LACKS, SRAM_INITIALISED
from cartsmith.toolchain.checks.linked_game import LinkedGame, in_c
from cartsmith.toolchain.checks.overlaps import SRAM_ADDRESSES, fixed_variables
from cartsmith.toolchain.objects.layout import sram_bank_of

_SENDS_TO_SGB = "_sgb_transfer"


def check_saved_variables(game: LinkedGame) -> Iterator[Problem]:
    """`-ba` and `#pragma dataseg` move only the variables that have no initialiser."""
    hint = "leave out the initialiser, and set it when the game finds no valid save"
    for module in game.program.modules:
        each = module.object
        # With `__addressmod`, only some are meant for SRAM, and the file keeps its usual area too.
        areas = {area.name for area in each.areas}
        is_saved = "_DATA" not in areas and any(sram_bank_of(name) is not None for name in areas)
        for area in each.areas:
            if area.name == "_INITIALIZED" and is_saved and module.is_c:
                outcome = "it lies in work RAM and is never saved"
            elif area.name.startswith("_DABS") and (area.fixed_at or 0) in SRAM_ADDRESSES:
                outcome = "the start-up code writes it while the cartridge's RAM is off"
            else:
                continue
            # GBDK's headers define a variable of their own, with a name that C reserves.
            for name in (label.name for label in area.labels if not label.name.startswith("___")):
                cause = f"{in_c(name)} has an initialiser, so {outcome}"
                yield game.warning(SRAM_INITIALISED, cause, hint, each, name)


def check_header(game: LinkedGame) -> Iterator[Problem]:
    cartridge = game.cartridge
    if not (cartridge.ram_bytes or cartridge.rtc or cartridge.cartridge_type is not None):
        hint = "set `ram: 8` in cart.yaml, with a mapper, and `battery: true` to keep it"
        for span in fixed_variables(game):
            if span.start in SRAM_ADDRESSES:
                cause = f"{span} lies in the cartridge's RAM, and the header says that it has none"
                yield game.warning(HEADER_LACKS, cause, hint, span.owner, span.name)
    if _SENDS_TO_SGB in game.references and not any(header.sgb for header in game.headers):
        cause = "a Super Game Boy ignores sgb_transfer unless the header asks for its functions"
        user = next(each for each in game.objects if _SENDS_TO_SGB in each.references)
        yield game.warning(HEADER_LACKS, cause, "set `sgb: true` in cart.yaml", user, _SENDS_TO_SGB)
