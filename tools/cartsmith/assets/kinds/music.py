"""`kind: music`: a hUGETracker song, as a hUGESong_t for the game's own copy of hUGEDriver."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Audition, Converted, Figure, Kind, Portrait, Targets
from cartsmith.assets.languages import C
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXT, Key, Keys, read_value
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import SYMBOL_NAME, NamedData

if TYPE_CHECKING:
    from cartsmith.audio.music.huge_needs import Needs
    from cartsmith.audio.music.song import Song

_KEYS: Keys = {
    "routines": Key(TEXT, "The name of the game's array of 16 hUGERoutine_t."),
    "timer": Key(BOOLEAN, "Says that the game's own code ticks it from the timer.", default=False),
}
# With this modulo the timer ticks 59.4 times a second, its nearest to once a frame.
_ONCE_A_FRAME = 187
_AUDITION = """\
#include <gb/gb.h>
extern const uint8_t {name}[];
void hUGE_init(const void *song);
void hUGE_dosound(void);
void audition_start(void) {{ hUGE_init({name}); {ticking} }}
"""
_ON_TIMER = "TIMA_REG = TMA_REG = {}; TAC_REG = 4; add_TIM(hUGE_dosound); IE_REG |= TIM_IFLAG;"


@dataclass(frozen=True)
class _Options:
    kind: str
    routines: str | None
    timer: bool


class _Music(Kind):
    name = "music"
    keys = _KEYS
    suffixes = (".uge",)
    noun = "song"
    split_hint = "each different pattern takes up to 192 bytes: repeat more, or split the song"

    def read_options(self, fields: dict[str, Node]) -> _Options:
        routines = fields["routines"].text(default="").strip()
        if routines and not re.fullmatch(SYMBOL_NAME, routines):
            fields["routines"].problem(
                f"{shown(routines)} is not a name in C",
                "give the name of the game's array of 16 hUGERoutine_t",
            )
        return _Options(self.name, routines or None, read_value(_KEYS, fields, "timer"))

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        return list(map(_convert, job.assets))

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        return list(map(_portray, job.assets))

    def audition(self, asset: Asset) -> Audition:
        from cartsmith.audio.music.song import one_pass
        from cartsmith.audio.music.uge import read_uge

        song = read_uge(asset.file)
        # The routines are the game's code, which is not in this ROM.
        alone = _convert(replace(asset, options=replace(asset.options, routines=None)))
        modulo = song.timer_modulo
        ticking = "add_VBL(hUGE_dosound);" if modulo is None else _ON_TIMER.format(modulo)
        return Audition(
            alone._replace(warnings=song.warnings),
            _AUDITION.format(name=asset.name, ticking=ticking),
            one_pass(song).ticks / song.ticks_per_second,
            "hUGE_dosound",
            "add hUGEDriver to 'sources', as cartsmith's docs/guide/music.md shows",
        )


def _convert(asset: Asset) -> Converted:
    from cartsmith.audio.music.huge_data import add_song
    from cartsmith.audio.music.huge_needs import needs_of
    from cartsmith.audio.music.song import one_pass
    from cartsmith.audio.music.uge import read_uge

    song = read_uge(asset.file)
    with keeping_warnings(lambda: song.warnings):
        played, needs = one_pass(song), needs_of(song)
    data = NamedData(asset.name, asset.bank, includes=["<cartsmith/music.h>"])
    data.define(
        ORDER_COUNT=len(song.orders),
        TICKS=played.ticks,
        LOOP_TICK=played.loop_tick,
        USES_TIMER=int(song.timer_modulo is not None),
        TIMER_MODULO=_ONCE_A_FRAME if song.timer_modulo is None else song.timer_modulo,
    )
    warnings = [*song.warnings, *_warnings(asset, song, needs)]
    may_lack_timer = song.timer_modulo is not None and not asset.options.timer
    # For a game in C, only the link knows whether cs_music_play sees to the timer.
    if may_lack_timer and asset.language != C:
        warnings.append(_timer_warning(asset, song))
    with keeping_warnings(lambda: warnings):
        add_song(data, song, needs, asset.options.routines, may_lack_timer)
    return Converted(data, warnings=warnings)


def _timer_warning(asset: Asset, song: "Song") -> Problem:
    return Problem.warning(
        f"the song is timed for {song.ticks_per_second:.1f} calls of hUGE_dosound "
        "a second, and VBlank gives 59.7",
        song.file,
        hint=f"call it from the timer, with TMA set to {asset.name}_TIMER_MODULO, "
        "and add 'timer: true' to the entry",
    )


def _warnings(asset: Asset, song: "Song", needs: "Needs") -> Iterator[Problem]:
    from cartsmith.audio.music.song import SUBPATTERN_ROWS, Family

    if needs.routines and not asset.options.routines:
        yield Problem.warning(
            f"effect 6 calls routine {', '.join(map(str, needs.routines))}, "
            "but the entry has no 'routines', so it does nothing",
            song.file,
            hint="write them in C, and add 'routines: NAME' for their array of 16 hUGERoutine_t. "
            "Code in the tracker's Routines tab is not used",
        )
    for family in Family:
        for number, instrument in needs.instruments[family].items():
            reached = song.instruments[family][number - 1].subpattern[: len(instrument.subpattern)]
            if any(step.jump == SUBPATTERN_ROWS for step in reached):
                yield Problem.warning(
                    f"{family.name.lower()} instrument {number}: hUGEDriver cannot jump "
                    "to a subpattern's last row, so that jump is left out",
                    song.file,
                    hint="jump to an earlier row",
                )


def _portray(asset: Asset) -> Portrait:
    from cartsmith.audio.music.song import one_pass
    from cartsmith.audio.music.song_picture import CAPTION, draw_song
    from cartsmith.audio.music.uge import read_uge
    from cartsmith.gfx.read.png import png_bytes

    song = read_uge(asset.file)
    played = one_pass(song)
    minutes, seconds = divmod(round(played.ticks / song.ticks_per_second), 60)
    facts = [
        f"“{song.title or asset.file.stem}”" + (f" by {song.artist}" if song.artist else ""),
        f"{minutes}:{seconds:02} long",
    ]
    if song.timer_modulo is not None:
        facts.append(f"on the timer, at {song.ticks_per_second:.1f} ticks a second")
    return Portrait(facts, [Figure(CAPTION, png_bytes(draw_song(song, played)), 2)])


KINDS = (_Music(),)
