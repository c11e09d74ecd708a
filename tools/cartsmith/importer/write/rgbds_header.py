"""Turns rgbfix's options into the keys of cart.yaml that set the same bytes, and no others."""

from collections.abc import Sequence

from cartsmith.importer.follow.rgbds_options import number
from cartsmith.importer.follow.rgbfix import type_code
from cartsmith.importer.model.commands import Option
from cartsmith.importer.write.header import cartridge_keys
from cartsmith.importer.write.yaml_text import Hex
from cartsmith.rom import header as at

# cartsmith always sets the logo and the checksums, and says what is wrong with a header.
_NEEDLESS = ("v", "O", "o", "w", "W", "color")
_RAM_SIZES = {code: size for size, code in at.RAM_SIZE_CODES.items()}


def header_keys(
    options: Sequence[Option], *, is_zeroed: bool, fills_title: bool
) -> tuple[dict[str, object], list[str]]:
    """Also the options that no key can say. With `is_zeroed`, a byte of 0 needs no key.

    `fills_title` is for an rgbfix that writes zeros after a title, up to and with the CGB flag.
    """
    left = {each.name: each for each in options if each.name not in _NEEDLESS}
    keys: dict[str, object] = {}

    def text(name: str) -> str:
        return (left[name].value or "") if name in left else ""

    def take(names: str, **values: object) -> None:
        keys.update(values)
        for name in names:
            left.pop(name, None)

    is_color = "c" in left or "C" in left
    room = at.GAME_ID_AT if "i" in left else at.CGB_FLAG_AT + (not is_color)
    title, longest = text("t")[: room - at.TITLE_AT], min(room, at.CGB_FLAG_AT) - at.TITLE_AT
    # The key leaves the padding after a short title as it is.
    if _fits(title, range(longest if fills_title and not is_zeroed else 1, longest + 1)):
        take("t", title=title, **({"targets": ["dmg"]} if fills_title else {}))
    if "t" not in left and _fits(game_id := text("i")[: at.GAME_ID_LENGTH], [at.GAME_ID_LENGTH]):
        take("i", game_id=game_id)
    if is_color and "t" not in left:
        last = [each.name for each in options if each.name in ("c", "C")][-1]
        take("cC", targets=["cgb" if last == "C" else "dual"])

    code, ram = type_code(text("m")), _RAM_SIZES.get(number(text("r") or "0") or 0)
    if code is not None and ram is not None:
        cartridge = cartridge_keys(code, ram)
        if "r" not in left:
            del cartridge["ram"]
        take("mr", **cartridge)
    elif code is not None:  # No key gives that size of RAM.
        take("m", cartridge_type=Hex(code))
    elif ram == 0 and is_zeroed:
        take("r")

    if (old := number(text("l"))) == at.NEW_LICENSEE:
        if "s" in left:
            take("s", sgb=True)
        if _fits(text("k")[:2].strip(), [2]):
            take("kl", licensee=text("k")[:2])
    if "l" in left and old is not None:
        take("l", licensee=Hex(old))
    if "j" in left:
        take("j", region="overseas")
    if (version := number(text("n"))) is not None:
        take("n", version=version)
    if (pad := number(text("p"))) is not None:
        take("p", **({} if pad == 0xFF else {"pad": Hex(pad)}))
    if text("f").islower():
        take("f")

    def says_something(key: str, value: object) -> bool:
        # `ram` alone would add RAM to the type.
        is_needed = key in ("pad", "cartridge_type")
        return is_needed or not (value is False or (is_zeroed and value in (0, "none")))

    words = [w for each in left.values() for w in (each.typed, each.value) if w is not None]
    return {key: value for key, value in keys.items() if says_something(key, value)}, words


def _fits(text: str, lengths: Sequence[int]) -> bool:
    return len(text) in lengths and text.isascii() and text.isprintable()
