"""`kind: sound`: an effect for <cartsmith/sound.h>, from a VGM file or from notes as text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Audition, Converted, Kind, Portrait, Targets
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import checked_text, read_bytes
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import TEXT, Either, Key, Keys, ListOf, Number, OneOf
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import Array, NamedData, in_rows
from cartsmith.rom.header import BANK_SIZE

if TYPE_CHECKING:
    from cartsmith.audio.effects.effect import Effect

_CHANNELS = ("pulse1", "pulse2", "wave", "noise")
_KEYS: Keys = {
    "notes": Key(TEXT, "The effect as notes, such as 'duty=25 c4:12', in place of a file."),
    "channels": Key(
        ListOf(Either(OneOf(_CHANNELS), Number(1, len(_CHANNELS)))),
        "The channels of a VGM file to keep. By default, all that play a note.",
    ),
}
_VGM_SUFFIXES = (".vgm", ".vgz")
_AUDITION = """\
#include <gb/gb.h>
#include <cartsmith/sound.h>
extern const uint8_t {name}[];
void audition_start(void) {{ cs_sound_play(0, {name}); add_VBL(cs_sound_tick); }}
"""


@dataclass(frozen=True)
class _Notes:
    text: str
    line: int
    is_block: bool


@dataclass(frozen=True)
class _Options:
    kind: str
    notes: _Notes | None
    channels: tuple[int, ...]


class _Sound(Kind):
    name = "sound"
    keys = _KEYS
    suffixes = (*_VGM_SUFFIXES, ".txt")
    noun = "sound"
    inline_key = "notes"

    def read_options(self, fields: dict[str, Node]) -> _Options:
        node, notes = fields["notes"], None
        if node.present:
            notes = _Notes(node.text(), node.block_line or node.line, bool(node.block_line))
        channels = {_channel(item) for item in fields["channels"].items(required=False)}
        if fields["channels"].present and fields["channels"].ok and not channels:
            fields["channels"].problem(
                "'channels' is empty", f"list some of {', '.join(_CHANNELS)}"
            )
        return _Options(self.name, notes, tuple(sorted(channels)))

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        return [_convert(asset, _read(asset)) for asset in job.assets]

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        return [
            Portrait([f"{effect.frames} frames", f"on {', '.join(map(str, effect.channels))}"])
            for effect in map(_read, job.assets)
        ]

    def audition(self, asset: Asset) -> Audition:
        from cartsmith.audio.effects.chip import FRAMES_A_SECOND

        effect = _read(asset)
        program = _AUDITION.format(name=asset.name)
        # A frame before the first tick, and two for the output to settle.
        return Audition(_convert(asset, effect), program, (effect.frames + 3) / FRAMES_A_SECOND)


def _channel(item: Node) -> int:
    """By name, or by number from 1 as in a tracker."""
    if isinstance(item.data(), int):
        return item.integer(1, len(_CHANNELS)) - 1
    return _CHANNELS.index(item.choice(_CHANNELS))


def _read(asset: Asset) -> "Effect":
    from cartsmith.audio.effects.chip import Channel
    from cartsmith.audio.effects.notes import parse_notes
    from cartsmith.audio.effects.vgm import MOST_BYTES, is_vgm, parse_vgm
    from cartsmith.audio.effects.vgm_effect import effect_of

    file, notes = asset.file, asset.options.notes
    data = b"" if notes else read_bytes(file, MOST_BYTES)
    if is_vgm(data) or file.suffix.lower() in _VGM_SUFFIXES:
        vgm = parse_vgm(data, file)
        with keeping_warnings(lambda: vgm.warnings):
            return effect_of(vgm, list(map(Channel, asset.options.channels)))
    if asset.options.channels:
        hint = "take it out, and delete the notes that you do not want"
        raise _error(asset, "'channels' is for VGM files, and this is notes", hint)
    if notes:
        return parse_notes(notes.text, file, notes.line, has_lines=notes.is_block)
    try:
        text = checked_text(data, file)
    except CartsmithError:
        if file.suffix.lower() == ".txt":
            raise
        hint = "export a Game Boy .vgm from a tracker, or save the notes in UTF-8"
        raise _error(asset, "it is neither a VGM file nor text", hint) from None
    return parse_notes(text, file)


def _convert(asset: Asset, effect: "Effect") -> Converted:
    content = effect.to_bytes()
    if len(content) > BANK_SIZE:
        cause = f"the effect is {len(content):,} bytes, and a ROM bank holds {BANK_SIZE:,}"
        with keeping_warnings(lambda: effect.warnings):
            raise _error(asset, cause, "cut it short; a tune takes less room as `kind: music`")
    data = NamedData(asset.name, asset.bank, includes=["<cartsmith/sound.h>"])
    data.define(FRAMES=effect.frames, CHANNELS=effect.channel_bits)
    data.arrays.append(Array("uint8_t", asset.name, in_rows(content)))
    return Converted(data, warnings=effect.warnings)


def _error(asset: Asset, cause: str, hint: str) -> CartsmithError:
    line = asset.line if asset.options.notes else None
    return CartsmithError(cause, file=asset.file, line=line, hint=hint)


KINDS = (_Sound(),)
