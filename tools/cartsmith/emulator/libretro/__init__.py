"""The consoles on libretro cores: Gambatte, and mGBA for the Super Game Boy."""
