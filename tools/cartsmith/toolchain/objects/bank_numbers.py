"""Changes the bank by which an object's functions and data are reached.

The number is in the constants `b_NAME`, of a BANKED function, and `___bank_NAME`, of BANKREF or an
asset. A static function's `b_NAME` is not exported, so the assembler has put it in each call.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial

from cartsmith.codegen.data import BANK_OF
from cartsmith.toolchain.objects.object_code import AreaCode, code_by_area, set_bytes
from cartsmith.toolchain.objects.object_file import Object, address_size

FUNCTION_BANK, DATA_BANK = "b_", "___bank_"
# The routines through which a BANKED function is called.
FAR_CALL, OLD_FAR_CALL = FAR_CALLS = ("___sdcc_bcall_ehl", "___sdcc_bcall")

_LOAD_E, _LOAD_HL = 0x1E, 0x21
# Where a far call has its bank and its function, and which opcodes come with them. Each counts from
# the call's own operand.
_SHAPES: tuple[tuple[str, int, int, dict[int, int]], ...] = (
    (FAR_CALL, -5, -3, {-6: _LOAD_E, -4: _LOAD_HL}),  # ld e, #bank; ld hl, #function; call
    (FAR_CALL, -2, -5, {-6: _LOAD_HL, -3: _LOAD_E}),  # ld hl, #function; ld e, #bank; call
    (OLD_FAR_CALL, 4, 2, {}),  # call; .dw function, bank
)
_DEFINITION = re.compile(r"^(S (\S+) Def)(\w+)$", re.MULTILINE)
_BANK_REFERENCE = re.compile(rf"^S ({BANK_OF}\S+) Ref(\w+)$", re.MULTILINE)


def bank_constants(module: Object, bank: int) -> list[str]:
    return [
        name
        for name, value in module.constants.items()
        if value == bank and name.startswith((FUNCTION_BANK, DATA_BANK))
    ]


def label_of(constant: str) -> str:
    """The symbol whose bank that constant gives."""
    return "_" + constant.removeprefix(DATA_BANK if constant[0] == "_" else FUNCTION_BANK)


def set_constants(module: Object, names: Collection[str], bank: int) -> None:
    if not names:
        return
    module.constants |= dict.fromkeys(names, bank)
    end = module.code.index("\nA ")
    module.code = _with_value(module.code[:end], tuple(names), bank) + module.code[end:]


@lru_cache(maxsize=4096)  # Under `watch`, most objects go to the same bank as last time.
def _with_value(head: str, names: tuple[str, ...], value: int) -> str:
    return _DEFINITION.sub(
        lambda line: f"{line[1]}{value:0{len(line[3])}X}" if line[2] in names else line[0], head
    )


def define_bank_references(objects: Sequence[Object]) -> None:
    """Data that holds a bank's number leaves it undefined, or the assembler would store 255."""
    for module in objects:
        if names := [name for name in module.references if name.startswith(BANK_OF)]:
            known = {name: bank for each in objects for name, bank in each.constants.items()}
            own = module.module  # Two objects may ask for one bank, and a name is defined once.
            banks = {name: known[DATA_BANK + name.removeprefix(BANK_OF)] for name in names}
            module.references -= {*names}
            module.code = _BANK_REFERENCE.sub(partial(_defined, own, banks), module.code)


def _defined(module: str, banks: dict[str, int], line: re.Match[str]) -> str:
    return f"S {line[1]}${module} Def{banks[line[1]]:0{len(line[2])}X}"


def set_own_calls(module: Object, old_bank: int, new_bank: int) -> None:
    """Those far calls to the object's own functions that have `old_bank` as a plain number."""
    if module.references.isdisjoint(FAR_CALLS):
        return
    # Few objects have any, and the text shows that sooner than the code. A line may end anywhere.
    then = rf"(?:\nR .*\nT(?: ..){{{address_size(module.code)}}})? "
    in_text = f" 1E{then}{old_bank:02X}{then}(?:21|CD|C3)"
    if OLD_FAR_CALL in module.references or re.search(in_text, module.code):
        for area, code in code_by_area(module).items():
            if offsets := [at for at in _plain_banks(code) if code.data[at] == old_bank]:
                set_bytes(module, area, offsets, new_bank)


def _plain_banks(code: AreaCode) -> Iterator[int]:
    uses = {use.at: use for use in code.uses}
    for call in code.uses:
        for routine, bank_at, function_at, opcodes in _SHAPES:
            function, at = uses.get(call.at + function_at), call.at + bank_at
            if (
                call.name == routine
                and function
                and function.area is not None
                and at not in uses
                and at < len(code.data)
                and all(code.data[call.at + by] == opcode for by, opcode in opcodes.items())
            ):
                yield at
