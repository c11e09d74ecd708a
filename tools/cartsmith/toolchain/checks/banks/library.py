"""The functions of GBDK and the kit that read through a pointer, or keep one as a handler.

None of them switches banks. A signature has a letter for each parameter:

    b  a byte      w  a word      P  the pointer      .  more parameters of any kind
"""

from collections.abc import Iterator

from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.program import Piece, Place
from cartsmith.toolchain.checks.banks.trace import Event

_READERS = {
    "P": "atoi atol draw_image font_load gprint puts rle_init sgb_transfer strlen",
    "P.": "gprintf printf",
    "Pb": "hblank_copy_vram hblank_cpy_vram",
    "Pbbbb": "move_metasprite",
    "Pbbbbb": "move_metasprite_ex move_metasprite_flipx move_metasprite_flipy "
    "move_metasprite_flipxy",
    "Pw": "gb_decompress zx0_decompress cs_gb_unpack cs_gbvram_unpack cs_plain_unpack "
    "cs_plainvram_unpack cs_rle_unpack cs_rlevram_unpack cs_zx0_unpack cs_zx0vram_unpack",
    "PP": "strcmp",
    "PPw": "memcmp strncmp",
    "bP": "gb_decompress_bkg_data gb_decompress_sprite_data gb_decompress_win_data",
    "bPb": "hiramcpy",
    "bbP": "set_bkg_1bpp_data set_bkg_data set_bkg_palette set_sprite_1bpp_data set_sprite_data "
    "set_sprite_palette set_win_1bpp_data set_win_data",
    "bbPb": "set_tile_data",
    "bbbbP": "set_bkg_tiles set_win_tiles",
    "bbbbPb": "set_bkg_submap set_win_submap",
    "bbbbwP": "set_tiles",
    "wP": "strcat strcpy",
    "wP.": "sprintf",
    "wPw": "__memcpy memcpy memmove set_data strncat strncpy vmemcpy",
}
READERS = {f"_{name}": shape for shape, names in _READERS.items() for name in names.split()}
INSTALLERS = {f"_add_{name}" for name in ("JOY", "LCD", "SIO", "TIM", "VBL", "low_priority_TIM")}
# hUGEDriver keeps the song that the first is given, and the second reads it at every call.
SONG_START, SONG_TICK = "_hUGE_init", "_hUGE_dosound"

_POP_HL = b"\xe1"


def pointers_given(piece: Piece, call: Event, signature: str) -> Iterator[Place]:
    """A function takes all its arguments from the stack in one GBDK, and not in another.

    The caller shows which, since it drops them only in the first case.
    """
    sizes = [1 if letter == "b" else 2 for letter in signature.rstrip(".")]
    after = piece.data[call.at + 3 : call.at + 5]
    dropped = after[-1] if after[:1] == bytes([opcodes.ADD_TO_SP]) else 2 * (after[:1] == _POP_HL)
    if piece.data[call.at] not in opcodes.CALLS:
        dropped = 0
    ways = []
    if dropped >= sum(sizes) or "." in signature:
        ways.append(_on_stack(sizes))
    if dropped != sum(sizes) and "." not in signature:  # It may drop its own variables too.
        ways.append(_in_registers(sizes))
    for way in ways:
        for letter, high_byte in zip(signature, way, strict=False):
            if letter == "P" and isinstance(value := call.arguments.held.get(high_byte), Place):
                yield value


def _on_stack(sizes: list[int]) -> list[str | int]:
    """Where the high byte of each argument is."""
    return [sum(sizes[: count + 1]) - 1 for count in range(len(sizes))]


def _in_registers(sizes: list[int]) -> list[str | int]:
    first_two = {(1, 1): "ae", (1, 2): "ad", (2, 1): "da", (2, 2): "db"}[sizes[0], (*sizes, 1)[1]]
    return [*first_two, *_on_stack(sizes[2:])]
