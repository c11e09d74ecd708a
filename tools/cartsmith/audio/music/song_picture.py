"""Draws one pass through a song: time runs to the right, and higher notes are higher up."""

from PIL import Image, ImageDraw

from cartsmith.audio.music.song import NO_NOTE, NOISE_CHANNEL, NOTES, Song, SongPass

CAPTION = "its notes: duty 1 blue, duty 2 green, wave orange, noise grey; it loops to the red line"
_COLORS = ("#2060d0", "#109050", "#e07010", "#909090")
_WIDTH = 384
# Noise has a strip of its own at the bottom, where a pixel stands for this many notes.
_NOISE_SQUEEZE = 6
_HEIGHT = NOTES + NOTES // _NOISE_SQUEEZE


def draw_song(song: Song, played: SongPass) -> Image.Image:
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    pen = ImageDraw.Draw(picture)
    loop = played.loop_tick * _WIDTH // played.ticks
    pen.line((loop, 0, loop, _HEIGHT), "#e04040")
    for (order, row), tick in played.starts.items():
        x = tick * _WIDTH // played.ticks
        for channel, pattern in enumerate(song.orders[order]):
            if (note := pattern[row].note) != NO_NOTE:
                depth = NOTES - 1 - note
                y = NOTES + depth // _NOISE_SQUEEZE if channel == NOISE_CHANNEL else depth
                pen.line((x, y, x + 1, y), _COLORS[channel])
    return picture
