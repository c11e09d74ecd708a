"""What <cartsmith/save.h> needs: a battery, and its part of the cartridge's RAM to itself."""

from collections.abc import Iterator
from dataclasses import replace

from cartsmith.base.errors import Problem, Severity
from cartsmith.rom.header import RAM_BANK_KIB
from cartsmith.rom.usage import SRAM
from cartsmith.toolchain.check_names import HEADER_LACKS, SAVE_OVERLAP
from cartsmith.toolchain.checks.linked_game import LinkedGame
from cartsmith.toolchain.checks.overlaps import KIT_SAVE, Span, fixed_variables
from cartsmith.toolchain.objects.object_file import Object

_CALLS = ("_cs_save_store", "_cs_save_load", "_cs_save_erase")


def check_kit_save(game: LinkedGame) -> Iterator[Problem]:
    if KIT_SAVE in game.addresses:
        yield from _check_battery(game)
        yield from _check_overlaps(game)


def _check_battery(game: LinkedGame) -> Iterator[Problem]:
    cartridge = game.cartridge
    if cartridge.battery or cartridge.rtc or cartridge.cartridge_type is not None:
        return
    calls = ((each, name) for name in _CALLS for each in game.objects if name in each.references)
    user, name = next(calls, (None, KIT_SAVE))
    cause = "the cartridge has no battery, so the save is lost when the console is switched off"
    yield game.warning(HEADER_LACKS, cause, "set `battery: true` in cart.yaml", user, name)


def _check_overlaps(game: LinkedGame) -> Iterator[Problem]:
    bank = next(each for each in game.usage.regions if (each.kind, each.bank) == (SRAM, 0))
    placed = {each.name: Span(each.name, each.address, each.size) for each in bank.symbols}
    save = placed.pop(KIT_SAVE)
    fixed = {span.name: span for span in fixed_variables(game)}
    spans = sorted((placed | fixed).values(), key=lambda span: span.start)
    hit = [span for span in spans if span.start < save.end and save.start < span.end]
    where = f"${save.start:04X} to ${save.end - 1:04X} of bank 0, where <cartsmith/save.h> saves"
    # The linker packs its variables, so all that follow the first lie there too.
    packed = [span for span in hit if span.name not in fixed]
    for span in [*packed[:1], *(span for span in hit if span.name in fixed)]:
        # An address does not say which bank the game will have in view.
        is_certain = span.name not in fixed or game.cartridge.ram_kib <= RAM_BANK_KIB
        problem = game.warning(
            SAVE_OVERLAP,
            f"{span} {'overlaps' if is_certain else 'may overlap'} {where}",
            f"keep the game's own variables below ${save.start:04X}, or in another bank of RAM",
            span.owner or _owner(game, span.name),
            span.name,
        )
        yield replace(problem, severity=Severity.ERROR) if is_certain else problem


def _owner(game: LinkedGame, name: str) -> Object | None:
    labels = ((each, label) for each in game.objects for a in each.areas for label in a.labels)
    return next((each for each, label in labels if label.name == name), None)
