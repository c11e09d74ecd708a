"""Songs that would play at the wrong speed."""

from collections.abc import Iterator

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import SONG_TEMPO
from cartsmith.toolchain.checks.linked_game import LinkedGame, in_c

_KITS_PLAYER, _TICK = "_cs_music_start", "_hUGE_dosound"
# audio/music/huge_data.py gives this label to a timer's song whose entry lacks `timer: true`.
_TIMER_MARK = "_needs_cs_timer"


def check_song_tempo(game: LinkedGame) -> Iterator[Problem]:
    if _KITS_PLAYER in game.addresses:
        cause = "cs_music_play ticks the driver, so this use of hUGE_dosound speeds the song up"
        for user in (each for each in game.objects if _TICK in each.references):
            yield game.warning(SONG_TEMPO, cause, "remove it", user, _TICK)
        return
    for mark in sorted(name for name in game.definitions if name.endswith(_TIMER_MARK)):
        song = mark.removesuffix(_TIMER_MARK)
        yield game.warning(
            SONG_TEMPO,
            f"the song {in_c(song)} is timed for the timer, and VBlank gives it the wrong speed",
            f"play it with cs_music_play({in_c(song)}); or tick it from the timer yourself, "
            "and add 'timer: true' to its entry",
            next((each for each in game.objects if song in each.references), None),
            song,
        )
