"""The cause and the cure of each fault, in the terms of the source that must change."""

from cartsmith.rom.header import BANK_SIZE
from cartsmith.toolchain import check_names
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.library import SONG_TICK
from cartsmith.toolchain.checks.banks.program import Piece, Place
from cartsmith.toolchain.objects.bank_numbers import DATA_BANK
from cartsmith.toolchain.objects.banking import BANKREF_LABEL

_STRING = "___str_"
_BY_CHANCE = ", where automatic placement has put them together only by chance"


def words(fault: Fault, user: str, used: str) -> tuple[str, str]:
    """`user` and `used` are the linker's names of the function at fault, and of what it uses."""
    user, used, target = _shown(user), _shown(used), fault.target
    if not isinstance(target, Place):
        return _of_a_switch(fault, user, target.bank if isinstance(target, Piece) else target)
    home = f"bank {target.piece.bank}"
    if target.piece.module is not fault.piece.module:
        home += f" ({target.piece.module.object.source})"
    subject = f"{user}, in bank {fault.piece.bank},"
    match fault.check:
        case check_names.MISSING_BANKED:
            cause = f"{subject} calls {used} as a plain function, but it is BANKED, in {home}"
            return cause, f"add BANKED to the prototype of {used} that this file sees"
        case check_names.BANKED_HANDLER:
            cause = f"the interrupt handler {used} is in {home}, and must be in bank 0"
            return f"{cause}: any bank may be in view when it runs", _unbank(used, target.piece)
        case check_names.HANDLER_BANK if fault.through == SONG_TICK:
            cause = f"hUGE_dosound reads {used}, in {home}, but any bank may be in view"
            cure = f"play it with cs_music_play({used}), which switches to the song's bank and back"
            return f"{cause} in an interrupt", cure
        case check_names.HANDLER_BANK:
            cause = f"the interrupt handler {user} uses {used}, in {home}"
            cure = "let it save CURRENT_BANK, switch to that bank and switch back"
            return f"{cause}, but any bank may be in view when it runs", cure
        case check_names.BANKED_MAIN:
            cause = f"main is in {home}, which is not in view when the console starts"
            return cause, f"{_unbank(used, target.piece)}, or put its file in bank 255"
        case check_names.BANK_NUMBER if fault.through.startswith(DATA_BANK):
            cause = f"BANK({used}) is {fault.bank}, but {used} is in {home}"
            return cause, f"define BANK({used}) in the file of {used}, with that file's bank"
        case check_names.BANK_NUMBER:
            cause = f"{used} is called in bank {fault.bank}, but it is in {home}"
            c_cure = "choose the file's bank with `#pragma bank`"
            cure = f"give {fault.through} the number of the area of {used}"
            return cause, c_cure if target.piece.module.is_c else cure
    home += _BY_CHANCE * (fault.bank == target.piece.bank)
    if fault.check == check_names.FAR_ARGUMENT:
        data = "a string" if label(target).startswith(_STRING) else _shown(label(target))
        cause = (
            f"{used} reads with bank {fault.bank} in view, but {user} passes it {data} in {home}"
        )
        return cause, f"pass a copy in RAM, or put {used} in bank 0 and remove its BANKED"
    return _of_a_far_use(fault, target, subject, used, home)


def _of_a_far_use(
    fault: Fault, target: Place, subject: str, used: str, home: str
) -> tuple[str, str]:
    if fault.check == check_names.PLAIN_CALL:
        cause = f"{subject} makes a plain call to {used}, in {home}"
        is_c = fault.piece.module.is_c and target.piece.module.is_c
        cure = f"make {used} BANKED, in its definition and its prototype"
        cure = cure if is_c else "call it through code in bank 0 that switches there and back"
    else:
        reads = f"lets {in_c(fault.through)} read" if fault.through else "reads"
        cause = f"{subject} {reads} {used}, in {home}"
        reader = "a NONBANKED function" if fault.piece.module.is_c else "code of bank 0"
        cure = f"read it in {reader} that switches to its bank and back"
    if not fault.piece.bank:
        constants = target.piece.module.object.constants
        names = [name.removeprefix(DATA_BANK) for name in constants if name.startswith(DATA_BANK)]
        switch = f"call SWITCH_ROM(BANK({min(names, key=len, default=used)})) first"
        switch += "" if names else f", and add BANKREF({used}) to its file"
        cure = cure if fault.check == check_names.PLAIN_CALL else switch
        return f"{cause}, and nothing switches to that bank", cure
    if target.piece.module is fault.piece.module:
        return cause, f"{cure}, or put both in one bank"
    how = " (in assets.yaml, `bank`)" if "generated/" in target.piece.module.object.source else ""
    return cause, f"{cure}, or give both files one fixed bank{how}"


def _of_a_switch(fault: Fault, user: str, bank: int | None) -> tuple[str, str]:
    piece, helper = fault.piece, in_c(fault.through)
    if fault.check == check_names.NO_BANK:
        if bank:
            cause = f"{user} switches to bank {bank}, but the ROM ends with bank {fault.bank}"
            return cause, "switch to BANK(name), which follows the data, or put the data there"
        cause = f"{user} switches to bank 0, which MBC5 shows at ${BANK_SIZE:X}"
        return f"{cause} in place of the second half of this game", "switch to bank 1"
    if fault.check == check_names.HANDLER_BANK:
        cause = f"the interrupt handler {user} switches to bank {bank} and not back"
        return cause, "let it save CURRENT_BANK, and switch back before it returns"
    subject = f"{user}, in bank {piece.bank},"
    to = "another bank" if bank is None else f"bank {bank}"
    chance = ", which is its own only by chance" if bank == piece.bank else ""
    if helper:
        cause = f"{subject} calls {helper}, which switches to {to}{chance} and not back"
        return cause, f"let {helper} save CURRENT_BANK, and switch back before it returns"
    cause = f"{subject} switches to {to} under its own code{chance}"
    return cause, f"{_unbank(user, piece)}, and let it switch back before it returns"


def _unbank(function: str, piece: Piece) -> str:
    if piece.module.is_c:
        return f"make {function} NONBANKED"
    return f"move {function} to bank 0 (`.area _HOME`; with RGBDS, a ROM0 section)"


def label(place: Place) -> str:
    """An address in the same object may lie inside an array."""
    is_known = place.name and not place.name.startswith(BANKREF_LABEL)
    return place.name if is_known else place.piece.extent(place.offset)[0].name


def in_c(name: str) -> str:
    return name.removeprefix("_")


def _shown(name: str) -> str:
    return in_c(name) or "a static of this object"
