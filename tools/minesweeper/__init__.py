"""The Python twin of the Minesweeper cartridge."""
