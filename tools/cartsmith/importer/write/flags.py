"""Sorts the flags of a build into cart.yaml's keys, with a reason for each that is left out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Link, Unit, path_of
from cartsmith.project.cart.values import as_c
from cartsmith.project.files.layout import STEM
from cartsmith.rom.header import BANK_SIZE

_NEEDLESS = {
    r"-Wl-[mjwupx]|-Wm-yS|-Wa-[ls]": "every build writes a .sym and a .map",
    r"-debug|-Wf--debug|-Wl-y|-Wa-[jy]+": "`cartsmith build --profile debug` does this",
    r"(-Wf)?(-Wp,?)?-M[\w,./-]*": "cartsmith tracks the headers itself",
    r"-autobank|-Wb-(ext=.*|v|yt.*|mbc=.*|plat=gb|path=.*)": "bank 255 is always placed",
    r"-W[lm]-yo.*|-Wm-s.*|-Wb-max=.*": "the ROM's size follows from its contents",
    r"-v|-Wf(-V|--verbose)|-K|-Wi.*|-tempdir=.*|-Wl-[nie]+|-Wm-(Z|yN)|-Wa-[plosgfnNcw]+"
    r"|(-Wf)?-m(sm83|gbz80)(:gb)?|-Wf--(no-std-crt0|fsigned-char|use-stdout|no-optsdcc-in-asm)"
    r"|-Wf-Wa.*|-Wl-b_CODE_\d+=.*": "cartsmith runs the tools in its own way",
    r"-O.?|-g|-w|-Wall|-Wextra|-Werror|-std=.*|-static": "lcc gives it no meaning",
}
_DEFINE = re.compile(r"(?:-W[fp])?-D([A-Za-z_]\w*)(?:=(.*))?", re.DOTALL)
_FOR_THE_COMPILER = re.compile(r"-W[fp].+|-[DU].+")
_FOR_THE_LINKER = re.compile(r"-Wl-(?![yfkl]).+")
_NAMES_FILES = re.compile(r"-Wl-[fkl].*|-l.+|-I.*")
FOR_THE_HEADER = re.compile(r"-W(?:m|l(?=-y[tap]))-y([a-zA-Z])=?\s*(.*)", re.DOTALL)
_RESERVE = re.compile(r"-Wb-reserve=(\d{1,3}):(?:0x)?([0-9a-f]{1,4})|-Wb-min=(\d{1,2})", re.I)


@dataclass
class Settings:
    """How one source is compiled."""

    defines: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)


def include_folders(unit: Unit) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(Path(flag[2:]) for flag in unit.flags if flag.startswith("-I")))


def is_c(unit: Unit) -> bool:
    return path_of(unit.file).suffix.lower() == ".c"


def settings_of(unit: Unit) -> Settings:
    settings = Settings()
    for flag in (flag for flag in unit.flags if not _needless(flag)):
        if not is_c(unit):
            # RGBDS source takes its bank as C does.
            is_asm = path_of(unit.file).suffix.lower() == ".asm"
            if flag.startswith(("-Wa-", "-Wf-bo") if is_asm else "-Wa-"):
                settings.flags.append(flag)
        elif found := _DEFINE.fullmatch(flag):
            value = "1" if found[2] is None else found[2]
            # cart.yaml would read 010 as ten, and `true` as 1.
            settings.defines[found[1]] = value if as_c(value) == value else f"/**/{value}"
        elif (found := re.fullmatch(r"(?:-W[fp])?-U(\w+)", flag)) and found[1] in settings.defines:
            del settings.defines[found[1]]
        elif _FOR_THE_COMPILER.fullmatch(flag):
            # To lcc, -Wp is another name for -Wf.
            settings.flags.append(re.sub("^-Wp", "-Wf", flag))
    return settings


def shared_settings(units: Sequence[Unit]) -> Settings:
    """What all of these C sources have in common."""
    each = [(settings_of(unit), path_of(unit.file).stem) for unit in units if is_c(unit)]
    if not each:
        return Settings()
    (first, first_stem), shared = each[0], Settings()
    for name, value in first.defines.items():
        for general in (value, value.replace(first_stem, STEM)):
            if all(own.defines.get(name) == general.replace(STEM, stem) for own, stem in each):
                shared.defines.setdefault(name, general)
    shared.flags = [flag for flag in first.flags if all(flag in own.flags for own, _ in each)]
    return shared


def own_flags(unit: Unit, shared: Settings) -> list[str]:
    own = settings_of(unit)
    defines = [
        f"-D{name}" if value == "1" else f"-D{name}={value.removeprefix('/**/')}"
        for name, value in own.defines.items()
        if name not in shared.defines
    ]
    return [*defines, *(flag for flag in own.flags if flag not in shared.flags)]


def linker_flags(link: Link) -> list[str]:
    kept = (flag for flag in link.flags if _FOR_THE_LINKER.fullmatch(flag) and not _needless(flag))
    return list(dict.fromkeys(flag.replace(" ", "") for flag in kept))


def reserved_room(link: Link) -> dict[int, int]:
    room: dict[int, int] = {}
    for found in filter(None, map(_RESERVE.fullmatch, link.flags)):
        if found[3]:
            room |= dict.fromkeys(range(1, int(found[3])), BANK_SIZE)
        elif bank := int(found[1]):
            room[bank] = min(room.get(bank, 0) + int(found[2], 16), BANK_SIZE)
    return room


def explain_the_rest(link: Link, units: Iterable[Unit], notes: Notes) -> None:
    """Notes every flag that none of the functions above, and not the header, takes."""
    units = list(units)
    taken = {flag for flag in link.flags if FOR_THE_HEADER.match(flag) or _RESERVE.fullmatch(flag)}
    taken.update(filter(_FOR_THE_LINKER.fullmatch, link.flags))
    for unit in units:
        taken.update(filter(_FOR_THE_COMPILER.fullmatch, unit.flags if is_c(unit) else ()))
        taken.update(settings_of(unit).flags)
    for flag in dict.fromkeys([*(flag for unit in units for flag in unit.flags), *link.flags]):
        if reason := _needless(flag):
            notes.drop(flag, reason)
        elif flag in taken or _NAMES_FILES.fullmatch(flag):
            pass
        elif re.match(r"-W[fpalm]-|-[DU]", flag) and not flag.startswith("-Wm-x"):
            notes.drop(flag, "the build gave it only to a step that ignores it")
        else:
            notes.warn(flag, "cartsmith has no counterpart")


def _needless(flag: str) -> str | None:
    return next((why for pattern, why in _NEEDLESS.items() if re.fullmatch(pattern, flag)), None)
