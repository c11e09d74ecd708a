"""Playing by hand: finds a desktop emulator, or gives live play its window."""
