"""The header of a game that starts itself: cart.yaml's keys, over what its source wrote."""

import re

from cartsmith.rom import header as at
from cartsmith.rom.check import CARTRIDGE_TYPES
from cartsmith.rom.header import SMALLEST_ROM, Header, Mapper, with_checksums, with_header

# The bytes that each key decides. The title, the type and the licensee depend on more.
_PLACES = {
    "game_id": range(at.GAME_ID_AT, at.CGB_FLAG_AT),
    "targets": [at.CGB_FLAG_AT],
    "sgb": [at.SGB_FLAG_AT],
    "cartridge_type": [at.TYPE_AT],
    "ram": [at.RAM_SIZE_AT],
    "region": [at.DESTINATION_AT],
    "licensee": [at.LICENSEE_AT],
    "version": [at.VERSION_AT],
}
_PARTS_OF_THE_TYPE = ("mapper", "ram", "battery", "rtc", "rumble")
_TEXT = re.compile(rb"[ -~]*")


def has_room_for_logo(image: bytes) -> bool:
    """Whether the logo is there, or only padding is."""
    there = image[at.LOGO_AT : at.TITLE_AT]
    return there == at.LOGO or len(set(there)) == 1


def padded(image: bytes, pad: int) -> bytes:
    """To the next size that a cartridge can have."""
    return image.ljust(max(SMALLEST_ROM, 1 << (len(image) - 1).bit_length()), bytes([pad]))


def with_keys(image: bytes, header: Header) -> bytes:
    """`image` is padded. The ROM's size and the checksums are always set."""
    rom, given = bytearray(image), header.given or ()
    whole = with_header(bytes(SMALLEST_ROM), header)
    places = [place for key in given for place in _PLACES.get(key, ())]
    if has_room_for_logo(image):
        places += range(at.LOGO_AT, at.TITLE_AT)
    if "title" in given:
        # The end of a longer title in the source must not show.
        text = _TEXT.match(image, at.TITLE_AT, at.CGB_FLAG_AT)
        places += range(
            at.TITLE_AT, max(at.TITLE_AT + len(header.title), text.end() if text else 0)
        )
    if "licensee" in given and isinstance(header.licensee, str):
        places += range(at.CGB_FLAG_AT + 1, at.SGB_FLAG_AT)
    if header.sgb:
        places.append(at.LICENSEE_AT)
    if set(given).intersection(_PARTS_OF_THE_TYPE):
        rom[at.TYPE_AT] = _type_code(image[at.TYPE_AT], header)
    for place in places:
        rom[place] = whole[place]
    rom[at.ROM_SIZE_AT] = at.size_code(len(rom))
    return with_checksums(rom)


def _type_code(written: int, header: Header) -> int:
    """`battery: true` keeps the source's mapper, and `mapper: MBC5` its RAM and battery."""
    given, its_mapper = header.given or (), at.mapper_of(written)
    names_mapper = "mapper" in given or header.rtc or header.rumble
    mapper = header.mapper if names_mapper else its_mapper
    if mapper is None:
        return written
    words = CARTRIDGE_TYPES[written] if its_mapper is not None else ""

    def has(key: str, value: object, word: str) -> bool:
        return bool(value) if key in given else word in words

    return at.type_code(
        mapper,
        ram=has("ram", header.ram_kib, "RAM"),
        battery=has("battery", header.battery, "battery"),
        rtc=mapper is Mapper.MBC3 and has("rtc", header.rtc, "timer"),
        rumble=mapper is Mapper.MBC5 and has("rumble", header.rumble, "rumble"),
    )
