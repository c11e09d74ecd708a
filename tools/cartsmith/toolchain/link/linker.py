"""Objects in; ROMs, symbols, a map and debug records out.

Every rebuild comes this way, so what only some links need is imported where it is used.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.cores import on_another_core
from cartsmith.base.errors import CartsmithError, Problem, raise_errors, unsilenced
from cartsmith.base.files.atomic import write_atomic
from cartsmith.rom.check import header_faults
from cartsmith.rom.header import Header, with_header
from cartsmith.rom.symbols import format_symbols
from cartsmith.rom.usage import Usage, format_map
from cartsmith.toolchain.check_names import LINKER_WARNING, MISSING_LIBRARY, ROM_HEADER
from cartsmith.toolchain.checks.linked_game import LinkedGame
from cartsmith.toolchain.checks.run import problems_of
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.link import symbol_errors
from cartsmith.toolchain.link.compiled_objects import read_ahead, read_objects
from cartsmith.toolchain.link.image import rom_image
from cartsmith.toolchain.link.libraries import Prebuilt, load_prebuilt
from cartsmith.toolchain.link.overflows import overflows
from cartsmith.toolchain.link.sdld import Linker
from cartsmith.toolchain.objects.banking import assign_banks
from cartsmith.toolchain.objects.debug import hide_namesakes, without_hidden
from cartsmith.toolchain.objects.layout import (
    lay_out,
    read_addresses,
)
from cartsmith.toolchain.objects.object_file import Object, parse_object, read_output
from cartsmith.toolchain.programs.installation import GBDK, Toolchain
from cartsmith.toolchain.programs.process import Finished, scratch_folder

_UNDEFINED = re.compile(r"Undefined Global '?([^'\s]+)")


class Linked(NamedTuple):
    """`dependencies` are the prebuilt files that were read, or would be if they existed.

    `starts` has the addresses of the areas of each compiled object, as `Starts` does.
    """

    usage: Usage
    warnings: tuple[Problem, ...]
    dependencies: tuple[Path, ...]
    starts: list[dict[int, int]]
    image: bytes


def link_outputs(roms: Iterable[Path], debug: bool = False) -> list[Path]:
    """Every file that `link` writes: the `.sym`, `.map` and `.cdb` of each ROM, then the ROMs."""
    roms = list(roms)
    suffixes = (".sym", ".map", ".cdb") if debug else (".sym", ".map")
    return [*dict.fromkeys(rom.with_suffix(suffix) for rom in roms for suffix in suffixes), *roms]


def prepare_to_link(objects: Sequence[Path]) -> None:
    """Does some of the next link's work ahead, while a compiler runs."""
    for module in ("compile.assembler", "checks.banks.run", "link.kit_modules"):
        import_module(f"cartsmith.toolchain.{module}")
    read_ahead(objects)


def link(
    toolchain: Toolchain,
    objects: Sequence[Path],
    roms: Mapping[Path, Header],
    *,
    flags: Iterable[str] = (),
    debug: bool = False,
    prebuilt: Sequence[Path] = (),
    root: Path | None = None,
    reserve: Mapping[int, int] | None = None,
    silence: Collection[str] = (),
    assets: Mapping[Path, str] | None = None,
    cache: Cache | None = None,
    finish: Callable[[bytes, Path], bytes] = lambda image, _: image,
) -> Linked:
    """Links once, and writes a ROM for each header. The headers must share a mapper and RAM size.

    The order of `objects` decides the layout. Of `flags`, only those that start with `-Wl` count.
    `prebuilt` names objects and libraries made elsewhere, which come after `objects`. Paths in the
    flags count from `root`, by default the current folder. `reserve` gives the bytes of a bank that
    automatic placement must leave free. `silence` names the checks, functions and data whose
    problems are let through. `assets` names the asset that each generated source holds.
    `finish` may change each ROM, once it has its header.

    The ROMs are written last, so a new ROM always has its symbols and its map beside it.
    """
    if len({(header.mapper, header.ram_kib) for header in roms.values()}) != 1:
        raise ValueError("one link serves one mapper and RAM size")
    cartridge = next(iter(roms.values()))

    root = root or Path.cwd()
    libraries = load_prebuilt(toolchain, prebuilt, list(flags), root)
    wanted = ["_main"]
    with scratch_folder() as (scratch, _), ExitStack() as running:
        while True:
            own, facts = read_objects(objects)
            game = libraries.add_to(own, wanted)
            automatic = assign_banks(game, cartridge.mapper, reserve or {})
            warnings = hide_namesakes(game)
            with_kit = [*game, *_kit(toolchain, game, scratch, cache)]
            if toolchain.name == GBDK:  # lcc adds the start-up code itself.
                start_up = parse_object(read_output(toolchain.start_up), "GBDK's crt0.s")
                ours, everything = with_kit, [start_up, *with_kit]
            else:
                from cartsmith.toolchain.link.runtime_modules import with_runtime

                runtime = with_runtime(toolchain, with_kit, libraries.other_flags, root, scratch)
                ours = everything = runtime.objects
                warnings += runtime.warnings
            linker = Linker(toolchain, ours, libraries.other_flags, scratch)
            linking = running.enter_context(on_another_core(linker.link_code))
            _raise_any(symbol_errors.defined_twice(everything, list(zip(own, facts, strict=True))))
            listing = linker.list_symbols(debug, cache)
            undefined = list(dict.fromkeys(_UNDEFINED.findall(listing.step.output)))
            # The toolchain's own library may need one of the game's, as printf needs putchar.
            late = [name for name in undefined if libraries.defines(name) and name not in wanted]
            if not late:
                break
            wanted += late
            linking()
        warnings += [*dict.fromkeys(libraries.warnings), *_missing(libraries, undefined)]
        _raise_any(symbol_errors.undefined(toolchain, undefined, game))
        if listing.step.status:
            _linker_warnings(linking())  # The real objects give the better message.
            _linker_warnings(listing.step)
        addresses = read_addresses(listing.addresses)
        usage, starts = lay_out(everything, addresses)
        _raise_any(overflows(usage, cartridge, own, assets or {}, root))
        symbols = [symbol for region in usage.regions for symbol in region.symbols]
        texts = {".sym": format_symbols(symbols), ".map": format_map(usage)}
        if debug:
            texts[".cdb"] = without_hidden(listing.debug)
        headers = list(roms.values())
        found = problems_of(
            LinkedGame(toolchain, root, headers, game, facts, automatic, usage, addresses)
        )
        warnings += [*_linker_warnings(linking()), *found]
        image = rom_image(linker.hex_text(), usage)

    images = {path: with_header(image, header) for path, header in roms.items()}
    faults = {fault: path for path, rom in images.items() for fault in header_faults(rom)}
    images = {path: finish(rom, path) for path, rom in images.items()}
    if cartridge.cartridge_type is None:
        _raise_any(Problem(fault, path) for fault, path in faults.items())
    # A type that is given by its number may be one that only its maker knows.
    warnings += [Problem.warning(fault, path, check=ROM_HEADER) for fault, path in faults.items()]
    warnings = unsilenced(warnings, silence)
    raise_errors(warnings)
    for path in link_outputs(roms, debug):
        write_atomic(path, images[path] if path in images else texts[path.suffix])
    read = tuple(dict.fromkeys(libraries.read))
    return Linked(
        usage, tuple(warnings), read, [starts[each] for each in own], images[next(iter(roms))]
    )


def _kit(
    toolchain: Toolchain, game: list[Object], scratch: Path, cache: Cache | None
) -> list[Object]:
    if not any(name.startswith("_cs_") for each in game for name in each.references):
        return []
    from cartsmith.toolchain.link.kit_modules import kit_modules

    return kit_modules(toolchain, game, scratch, cache)


def _missing(libraries: Prebuilt, undefined: Sequence[str]) -> list[Problem]:
    """Warnings if the link did without those libraries. Otherwise they are the error."""
    causes = [
        f"the library {name} of the flag -Wl-l{name} is missing" for name in libraries.missing
    ]
    hint = "its path counts from the project's root, or from a -Wl-k folder"
    _raise_any(Problem(cause, hint=hint) for cause in causes if undefined)
    return [Problem.warning(cause, hint=hint, check=MISSING_LIBRARY) for cause in causes]


def _linker_warnings(step: Finished) -> tuple[Problem, ...]:
    text = step.output.strip()
    if step.status:
        raise CartsmithError(f"the linker failed: {text or f'status {step.status}'}")
    return (Problem.warning(f"the linker says: {text}", check=LINKER_WARNING),) if text else ()


def _raise_any(problems: Iterable[Problem]) -> None:
    if found := list(problems):
        raise CartsmithError(found)
