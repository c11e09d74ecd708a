"""Keeps a console's battery in the `.sav` file beside the ROM, which other emulators use too."""

import time

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.base.text.textfile import read_bytes
from cartsmith.emulator.cartridge import Cartridge, Save
from cartsmith.emulator.recording import MAX_SAVE
from cartsmith.emulator.watchdog.console import Watchdog

# A game that writes in every frame is saved this often.
_MOST_FRAMES_UNSAVED = 15


def read_save(cartridge: Cartridge) -> Save:
    """As it is in the file, which another version of the game may have left longer or shorter."""
    file = cartridge.save_file
    if not (cartridge.has_battery and file.exists()):
        return Save(b"")
    return cartridge.split_save(read_bytes(file, 2 * MAX_SAVE))


class Battery:
    def __init__(self, console: Watchdog, first_sram: bytes) -> None:
        self._console = console
        self._tail = first_sram[console.cartridge.sram_size :]
        self._saved_writes = self._seen_writes = self._frames_unsaved = 0
        self._note_clock()

    def after_frame(self) -> bool:
        """Saves as soon as a frame writes no more, so that a save is whole. Says if it did."""
        before, self._seen_writes = self._seen_writes, self._console.sram_writes
        if self._seen_writes == self._saved_writes:
            return False
        if self._console.clock_writes != self._clock_writes:
            self._note_clock()
        self._frames_unsaved += 1
        if self._seen_writes != before and self._frames_unsaved < _MOST_FRAMES_UNSAVED:
            return False
        self.save()
        return True

    def save(self) -> None:
        """A crashed game scribbles over its RAM, so the last save before that stays."""
        console, cartridge = self._console, self._console.cartridge
        self._saved_writes, self._frames_unsaved = console.sram_writes, 0
        has_news = console.sram_writes or cartridge.has_clock
        if cartridge.has_battery and has_news and not console.has_crashed:
            save = Save(
                console.sram() + self._tail,
                console.clock,
                int(self._clock_origin + console.seconds),
            )
            # A link to a save that is kept elsewhere stays a link.
            write_if_changed(cartridge.save_file.resolve(), cartridge.join_save(save))

    def _note_clock(self) -> None:
        """The clock is right now. It stands still in a pause, so a save gives the time for which it
        is right, and the next game makes up the rest."""
        self._clock_writes = self._console.clock_writes
        self._clock_origin = time.time() - self._console.seconds
