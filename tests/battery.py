"""What a battery save holds, as the C core reads it."""

from dataclasses import dataclass

from minesweeper.engine import State
from minesweeper.native.binding import Place
from minesweeper.native.core import current_state

# Why a game sets no best time.
FLAGS, HINT, CODE, LOST_CLOCK, RESET = 1, 2, 4, 8, 32


@dataclass(frozen=True)
class Saved:
    profile: bytes
    game: State | None
    clock: tuple[int, int] | None
    cursor: tuple[int, int] | None


def power_on(core, sram):
    """Loads the library's globals from `sram`, as the cartridge does when it starts."""
    core.sram[:] = sram
    cursor = Place()
    core.c.ms_profile_load()
    if not core.c.ms_resume_game(cursor):
        return Saved(bytes(core.profile), None, None, None)
    clock = core.clock.seconds, core.clock.parts
    return Saved(bytes(core.profile), current_state(core), clock, (cursor.row, cursor.col))


def finish(core, size, status, hundredths=100, *, no_guess=0, unranked=0, listed=1):
    """Counts a game that ended so. Returns its place among the best times."""
    core.width.value, core.height.value, core.game.mines = size
    core.game.status, core.game.no_guess, core.game.unranked = status, no_guess, unranked
    core.clock.seconds, core.clock.parts = hundredths // 100, hundredths % 100 * 239
    return core.c.ms_count_game(listed)


def table_for(profile, size, no_guess=0):
    for table in profile.tables[: profile.table_count]:
        key = table.size.width, table.size.height, table.size.mines
        if key == size and table.traits & 1 == no_guess:
            return table
    return None
