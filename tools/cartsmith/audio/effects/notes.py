"""Reads the text notation of sound effects, which docs/guide/sound.md teaches:

pulse1 duty=25 volume=11 fade=1  d5:3 b5:4    # Each note, with its frames.
noise  volume=5 fade=1  n12:4
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from cartsmith.audio.effects.chip import FRAMES_A_SECOND, NR10, RISES, TRIGGER, Channel
from cartsmith.audio.effects.effect import MOST_SECONDS, Effect, Write, silencing, silent_from
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.yamlfile import MAX_PROBLEMS, shown, suggest

_PULSES = (Channel.PULSE1, Channel.PULSE2)
_CHANNELS = {str(channel): channel for channel in (*_PULSES, Channel.NOISE)}
_REST, _WAIT = "r", "w"
_COMMENT = re.compile(r"(?:^|(?<=\s))#")
_SPACED_EQUALS = re.compile(r" ?= ?")
_SEPARATORS = re.compile(r"[\s,;|]+")
_NOTE = re.compile(r"([a-g])([#b]?)([0-9])")
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_SIGNS = str.maketrans("\u266f\u266d\u2212", "#b-")
_LOWEST, _HIGHEST, _A4 = 2 * 12, 8 * 12 + 11, 4 * 12 + 9
_PERIODS = 2048
_SWEEPS_DOWN = 0x08
# NR43 for each different rate of noise, the fastest first: shift << 4 | divider.
_NOISE_RATES = [*range(8), *(shift << 4 | n for shift in range(1, 14) for n in range(4, 8))]
_NOISES = {f"n{number}": rate for number, rate in enumerate(_NOISE_RATES)}


@dataclass(frozen=True)
class _Setting:
    """`values` gives the register's bits for each value that can be typed."""

    channels: tuple[Channel, ...]
    default: str
    values: dict[str, int]
    wanted: str


_SETTINGS = {
    "volume": _Setting(
        (*_CHANNELS.values(),), "12", {f"{n}": n << 4 for n in range(16)}, "0 to 15"
    ),
    "fade": _Setting(
        (*_CHANNELS.values(),),
        "0",
        {f"{n}": n if n >= 0 else RISES | -n for n in range(-7, 8)},
        "1 (quick) to 7 (slow), 0 for none, or -1 to -7 to swell",
    ),
    "duty": _Setting(
        _PULSES, "50", {"12": 0, "12.5": 0, "25": 0x40, "50": 0x80, "75": 0xC0}, "12, 25, 50 or 75"
    ),
    "sweep": _Setting(
        (Channel.PULSE1,),
        "0",
        {"0": 0}
        | {
            f"{sign}{shift}/{pace}": pace << 4 | direction | shift
            for sign, direction in (("+", 0), ("-", _SWEEPS_DOWN))
            for shift in range(1, 8)
            for pace in range(1, 8)
        },
        "0, or like +6/2: up or down, then the step and the pace, each 1 to 7",
    ),
    "bits": _Setting((Channel.NOISE,), "15", {"15": 0, "7": 0x08}, "15 or 7"),
}


class _Mistake(Exception):
    """Its arguments are the cause and the hint."""


@dataclass
class _Voice:
    """One channel's part so far. Each has its own clock, so the parts play together."""

    channel: Channel
    frame: int = 0
    length: int = 6
    settings: dict[str, int] = field(
        default_factory=lambda: {name: it.values[it.default] for name, it in _SETTINGS.items()}
    )
    writes: list[Write] = field(default_factory=list)
    # Starting an effect clears its channels, so a register that is not here holds 0.
    written: dict[int, int] = field(default_factory=dict)
    # The line and word of a setting that no note has used yet.
    unused: tuple[int, str] | None = None

    def set(self, name: str, value: str) -> None:
        if name not in _SETTINGS:
            raise _Mistake("there is no such setting", _nearest(name, [*_SETTINGS]))
        setting = _SETTINGS[name]
        if self.channel not in setting.channels:
            takers = " and ".join(map(str, setting.channels))
            raise _Mistake(f"{self.channel} has no {name}", f"it is for {takers}")
        plain = re.sub(r"^0+(?=[0-9])", "", value.removesuffix("%") if name == "duty" else value)
        if plain not in setting.values:
            raise _Mistake(f"{name} cannot be that", f"use {setting.wanted}")
        self.settings[name] = setting.values[plain]

    def play(self, word: str, warn: Callable[[str, str], None]) -> None:
        pitch, colon, frames = word.partition(":")
        if colon:
            if not re.fullmatch("[0-9]{1,5}", frames) or not int(frames):
                raise _Mistake("a length is a whole number of frames, from 1", "write it as c5:12")
            self.length = int(frames)
        if pitch == _REST:
            self.writes += silencing(self.channel, self.frame)
        elif pitch != _WAIT:
            self._start(pitch, warn)
            self.unused = None
        self.frame += self.length

    def finish(self) -> int:
        """Stops a note that would never fade. Returns the frame at which the part is over."""
        if (end := silent_from(self.channel, self.writes)) is None:
            self.writes += silencing(self.channel, self.frame)
        self.frame = max(self.frame, end or 0)
        if self.channel is Channel.PULSE1:
            self._change(NR10, 0)  # Or the music's next note might slide.
        return self.frame

    def _start(self, pitch: str, warn: Callable[[str, str], None]) -> None:
        _, duty, volume, low, control = map(self.channel.register, range(5))
        settings = self.settings
        if self.channel is Channel.NOISE:
            if pitch not in _NOISES:
                hint = f"noise plays n0 (a hiss) to n{len(_NOISES) - 1} (the deepest), r and w"
                raise _Mistake("it is no noise, setting or channel", hint)
            period = _NOISES[pitch] | settings["bits"]
        else:
            period = _period(pitch)
            self._change(duty, settings["duty"])
        if self.channel is Channel.PULSE1:
            self._change(NR10, sweep := settings["sweep"])
            if sweep and not sweep & _SWEEPS_DOWN and period + (period >> (sweep & 7)) >= _PERIODS:
                warn(
                    "the sweep's first step is past the highest pitch, so this note is silent",
                    "start lower, or take finer steps: +7 is the finest",
                )
        self.writes += [
            Write(self.frame, volume, settings["volume"] | settings["fade"]),
            Write(self.frame, low, period & 0xFF),
            Write(self.frame, control, TRIGGER | period >> 8),
        ]

    def _change(self, register: int, value: int) -> None:
        if self.written.get(register, 0) != value:
            self.written[register] = value
            self.writes.append(Write(self.frame, register, value))


def parse_notes(text: str, file: Path, first_line: int = 1, *, has_lines: bool = True) -> Effect:
    """Without `has_lines`, YAML may have joined the lines, and all count as `first_line`."""
    reader = _Reader(file)
    for offset, line in enumerate(text.split("\n")):
        reader.line = first_line + offset * has_lines
        words, *comment = _COMMENT.split(line, maxsplit=1)
        if comment and not has_lines:
            hint = "for comments, write `notes: |` and then the lines; a sharp goes as in c#5"
            reader.fail("'#' starts a comment, which would hide all that follows", hint)
        for word in _SEPARATORS.split(_SPACED_EQUALS.sub("=", " ".join(words.split()))):
            if word:
                reader.take(word)
    reader.line = first_line
    return reader.effect()


class _Reader:
    def __init__(self, file: Path) -> None:
        self.file, self.line = file, 1
        self.voices = {channel: _Voice(channel) for channel in _CHANNELS.values()}
        self.voice = self.voices[Channel.PULSE1]
        self.errors: list[Problem] = []
        self.warnings: dict[Problem, None] = {}

    def take(self, typed: str) -> None:
        word = typed.lower().translate(_SIGNS)
        heading = word.removesuffix(":")
        name, equals, value = word.partition("=")
        try:
            if heading in _CHANNELS:
                self.voice = self.voices[_CHANNELS[heading]]
            elif heading == str(Channel.WAVE):
                raise _Mistake("notes cannot play on that channel", "use a .vgm file for it")
            elif equals:
                self.voice.set(name, value)
                self.voice.unused = self.line, typed
            else:
                self.voice.play(word, lambda cause, hint: self._warn(typed, cause, hint))
        except _Mistake as mistake:
            self.fail(f"{shown(typed)}: {mistake.args[0]}", mistake.args[1])
        if self.voice.frame > MOST_SECONDS * FRAMES_A_SECOND:
            self.fail(f"the effect is over the limit of {MOST_SECONDS} seconds", "cut it short")
            raise CartsmithError([*self.warnings, *self.errors])

    def fail(self, cause: str, hint: str) -> None:
        self.errors.append(Problem(cause, self.file, self.line, hint=hint))
        if len(self.errors) >= MAX_PROBLEMS:
            stop = Problem(f"stopped after {MAX_PROBLEMS} problems", self.file)
            raise CartsmithError([*self.errors, stop])

    def effect(self) -> Effect:
        voices = self.voices.values()
        if not self.errors and not any(voice.writes for voice in voices):
            self.fail("there are no notes", "try c5:6 e5 g5")
        if self.errors:
            raise CartsmithError([*self.warnings, *self.errors])
        for self.line, word in filter(None, (voice.unused for voice in voices)):
            self._warn(word, "no note follows, so it does nothing", "put it before the notes")
        frames = max(voice.finish() for voice in voices)
        writes = [write for voice in voices for write in voice.writes]
        return Effect(sorted(writes, key=lambda write: write.frame), frames, list(self.warnings))

    def _warn(self, word: str, cause: str, hint: str) -> None:
        problem = Problem.warning(f"{shown(word)}: {cause}", self.file, self.line, hint=hint)
        self.warnings[problem] = None


def _period(pitch: str) -> int:
    """A pulse channel sounds at 131072 / (2048 - period) Hz."""
    if not (note := _NOTE.fullmatch(pitch)):
        hint = "a note is like c5, f#4 or bb3:12; a setting is like volume=9"
        if pitch in _NOISES:
            hint = "put `noise` before it"
        elif nearest := suggest(pitch, _CHANNELS):
            hint = f"did you mean '{nearest}'?"
        raise _Mistake("it is no note, setting or channel", hint)
    letter, accidental, octave = note.groups()
    semitone = 12 * int(octave) + _SEMITONES[letter] + {"#": 1, "b": -1, "": 0}[accidental]
    if not _LOWEST <= semitone <= _HIGHEST:
        raise _Mistake("a pulse channel cannot play it", "notes go from c2 to b8")
    return _PERIODS - round(131_072 / (440 * math.pow(2, (semitone - _A4) / 12)))


def _nearest(typed: str, known: list[str]) -> str:
    nearest = suggest(typed, known)
    return f"did you mean '{nearest}'?" if nearest else f"use {', '.join(known)}"
