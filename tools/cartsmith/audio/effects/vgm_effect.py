"""Makes an effect of a VGM: only its own channels, and no note left sounding at the end."""

from collections.abc import Collection, Iterable, Sequence

from cartsmith.audio.effects.chip import NR50, NR51, NR52, OWNERS, TRIGGER, WAVE_RAM, Channel
from cartsmith.audio.effects.effect import Effect, Write, silencing, silent_from
from cartsmith.audio.effects.vgm import Vgm
from cartsmith.audio.effects.vgm_frames import in_frames
from cartsmith.base.errors import CartsmithError

_SOUND_ON, _FULL_VOLUME, _BOTH_EARS = 0x80, 0x77, 0x11
_IF_FINE = "if it sounds right in `cartsmith wav`, add `silence: true`"


def effect_of(vgm: Vgm, wanted: Collection[Channel] = ()) -> Effect:
    """Keeps the channels that play a note; with `wanted`, only those among them."""
    writes, frames, crowded = in_frames(vgm)
    playing = [channel for channel in Channel if _plays(channel, writes)]
    channels = [channel for channel in playing if not wanted or channel in wanted]
    if not channels:
        raise CartsmithError(
            f"it plays no note on {_listed(wanted) or 'any channel'}",
            file=vgm.file,
            hint=f"its notes are on {_listed(playing)}" if playing else "export it again",
        )
    if idle := [channel for channel in wanted if channel not in playing]:
        vgm.warn(f"it plays no note on {_listed(idle)}", "take that out of 'channels'")
    if crowded := [write for write in crowded if OWNERS.get(write.register) in channels]:
        vgm.warn(
            f"it changes faster than once a frame, first in frame {crowded[0].frame}: "
            "such writes come together, and only the last is heard",
            f"export it at 60 ticks a second, or {_IF_FINE}",
        )
    _warn_of_mixer(vgm, writes, channels)
    kept = _own_writes(vgm, writes, channels)

    ends = {channel: silent_from(channel, kept) for channel in channels}
    if endless := [channel for channel, end in ends.items() if end is None]:
        frames = max(frames, kept[-1].frame + 1)
        kept += [write for channel in endless for write in silencing(channel, frames)]
        vgm.warn(
            f"it ends with a note held on {_listed(endless)}, which is stopped in frame {frames}",
            f"end or fade the note, or {_IF_FINE}",
        )
    return Effect(kept, max(frames, kept[-1].frame, *filter(None, ends.values())), vgm.warnings)


def _plays(channel: Channel, writes: Iterable[Write]) -> bool:
    """Trackers reset all four channels, which must not take them all from the music."""
    power, power_bits = channel.power
    volume, control = channel.register(2), channel.register(4)
    is_powered = is_started = is_audible = False
    for _, register, value in writes:
        if register == power:
            is_powered = bool(value & power_bits)
        if register == volume:
            is_audible = is_audible or channel.is_audible_at(value)
        elif register == control and value & TRIGGER:
            is_started = is_started or is_powered
    return is_started and is_audible


def _own_writes(vgm: Vgm, writes: Iterable[Write], channels: Sequence[Channel]) -> list[Write]:
    kept: list[Write] = []
    is_on, is_dirty, switched_off, unknown = True, False, [], []
    for write in writes:
        frame, register, value = write
        if register == NR52:
            is_on = bool(value & _SOUND_ON)
            if is_dirty and not is_on:
                # Off, the chip clears its registers, and ignores writes to them.
                own = [each for each in OWNERS if OWNERS[each] in channels and each < NR50]
                kept += [Write(frame, each, 0) for each in own]
                switched_off.append(frame)
                is_dirty = False
        elif OWNERS.get(register) in channels and (is_on or register in WAVE_RAM):
            kept.append(write)
            is_dirty = is_dirty or register not in WAVE_RAM
        elif register >= WAVE_RAM.stop:
            unknown.append(register)
    if not kept:
        cause = "it plays no note while sound is switched on (NR52)"
        raise CartsmithError(cause, file=vgm.file, hint="export it again")
    if switched_off:
        vgm.warn(
            f"it switches all sound off (NR52) in frame {switched_off[0]}; "
            "the effect clears only its own channels there",
            _IF_FINE,
        )
    if unknown:
        cause = f"writes to {0xFF00 + unknown[0]:#06x}, which is no sound register, are left out"
        vgm.warn(cause, "export it again")
    return kept


def _warn_of_mixer(vgm: Vgm, writes: Sequence[Write], channels: Sequence[Channel]) -> None:
    """The mixer is the music's too. Nothing is lost if the file sets what cs_sound_init does."""
    ears = sum(_BOTH_EARS << channel for channel in channels)
    for register, bits, what in (
        (NR50, _FULL_VOLUME, "master volume (NR50)"),
        (NR51, ears, "panning (NR51)"),
    ):
        by_frame = {write.frame: write.value for write in writes if write.register == register}
        if changed := [frame for frame, value in by_frame.items() if value & bits != bits]:
            vgm.warn(
                f"its {what}, from frame {changed[0]}, is left out, since music shares it",
                f"keep each channel in both ears at full master volume, or {_IF_FINE}",
            )


def _listed(channels: Iterable[Channel]) -> str:
    return " and ".join(map(str, channels))
