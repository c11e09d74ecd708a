"""`Graphics` out: as a game's macros and arrays, or drawn as a picture again."""
