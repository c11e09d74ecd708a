"""The SM83's instructions, as far as the checks tell them apart."""

CALL, RETURN, JUMP_TO_HL = 0xCD, 0xC9, 0xE9
ADD_TO_SP, POINT_INTO_STACK, SET_STACK = 0xE8, 0xF8, 0xF9
CALLS = frozenset(bytes.fromhex("CD C4 CC D4 DC"))
JUMPS = frozenset(bytes.fromhex("C3 C2 CA D2 DA"))
RELATIVE_JUMPS = frozenset(bytes.fromhex("18 20 28 30 38"))
ANY_JUMPS = JUMPS | RELATIVE_JUMPS
PLAIN_JUMPS = frozenset(bytes.fromhex("18 C3"))
# After these, the next instruction does not run: jr, jp, jp (hl), ret and reti.
ENDS = frozenset(bytes.fromhex("18 C3 E9 C9 D9"))
PAIR_LOADS = frozenset(bytes.fromhex("01 11 21"))
PUSHES, POPS = frozenset(bytes.fromhex("C5 D5 E5 F5")), frozenset(bytes.fromhex("C1 D1 E1 F1"))
ILLEGAL = frozenset(bytes.fromhex("D3 DB DD E3 E4 EB EC ED F4 FC FD"))

_WITH_A_BYTE = {
    *RELATIVE_JUMPS,
    *range(0x06, 0x40, 8),
    *range(0xC6, 0x100, 8),
    *b"\xcb\xe0\xf0\xe8\xf8",
}
_WITH_A_WORD = {*CALLS, *JUMPS, *bytes.fromhex("01 11 21 31 08 EA FA")}
LENGTHS = [3 if code in _WITH_A_WORD else 2 if code in _WITH_A_BYTE else 1 for code in range(256)]


def signed(byte: int) -> int:
    return byte - 0x100 if byte & 0x80 else byte
