"""One source in, one object out: C, sdasgb or RGBDS, and C for the host."""
