"""Sound effects and songs in, bytes for the sound chip's players out."""
