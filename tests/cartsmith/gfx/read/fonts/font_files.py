"""Writes small fonts. A glyph is its rows from the top, as strings with # for ink."""

import struct

from PIL import Image

_UNITS = 128  # to a pixel


def rows_of(glyph):
    """A `Glyph` in the same form, as wide as its advance."""
    return [f"{row:016b}0"[: glyph.advance].translate({48: ".", 49: "#"}) for row in glyph.rows]


def bdf(glyphs, ascent=6, descent=2, charset="ISO10646-1"):
    """`glyphs` has (advance, left, bottom, rows) by code."""
    registry, encoding = charset.split("-", 1)
    lines = ["STARTFONT 2.1", "FONT test", "SIZE 8 75 75"]
    lines += [f"FONTBOUNDINGBOX 8 {ascent + descent} 0 {-descent}", "STARTPROPERTIES 4"]
    lines += [f"FONT_ASCENT {ascent}", f"FONT_DESCENT {descent}"]
    lines += [f'CHARSET_REGISTRY "{registry}"', f'CHARSET_ENCODING "{encoding}"']
    lines += ["ENDPROPERTIES", f"CHARS {len(glyphs)}"]
    for code, (advance, left, bottom, rows) in glyphs.items():
        width = len(rows[0]) if rows else 0
        lines += [f"STARTCHAR c{code}", f"ENCODING {code}", f"DWIDTH {advance} 0"]
        lines += [f"BBX {width} {len(rows)} {left} {bottom}", "BITMAP"]
        for row in rows:
            bits = int(row.translate({46: "0", 35: "1"}), 2) << -width % 8
            lines.append(bits.to_bytes(-(-width // 8)).hex().upper())
        lines.append("ENDCHAR")
    return "\n".join([*lines, "ENDFONT", ""])


def sheet(glyphs, across, colors):
    """`colors` has the colour for each sign in the glyphs' rows."""
    width, height = len(glyphs[0][0]), len(glyphs[0])
    image = Image.new("RGBA", (across * width, -(-len(glyphs) // across) * height), colors["."])
    for number, rows in enumerate(glyphs):
        for y, row in enumerate(rows, number // across * height):
            for x, sign in enumerate(row, number % across * width):
                image.paste(colors[sign], (x, y, x + 1, y + 1))
    return image


def truetype(glyphs, notdef, size=8):
    """A pixel font. `glyphs` has rows by character, and the last row hangs below the baseline."""
    drawn = [notdef, *(glyphs[each] for each in sorted(glyphs))]
    outlines = [_outline(rows) for rows in drawn]
    offsets = [sum(map(len, outlines[:n])) for n in range(len(outlines) + 1)]
    groups = [(ord(each), ord(each), n) for n, each in enumerate(sorted(glyphs), 1)]
    em = size * _UNITS
    tables = {
        b"cmap": struct.pack(
            ">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + 12 * len(groups), 0, len(groups)
        )
        + b"".join(struct.pack(">3I", *group) for group in groups),
        b"glyf": b"".join(outlines),
        b"head": struct.pack(">4I2H16x4h", 1 << 16, 0, 0, 0x5F0F3CF5, 0, em, 0, -em, em, em)
        + struct.pack(">5H", 0, 0, 2, 1, 0),
        b"hhea": struct.pack(">I2h26xH", 1 << 16, 2 * em, -em, len(drawn)),
        b"hmtx": b"".join(struct.pack(">2H", len(rows[0]) * _UNITS, 0) for rows in drawn),
        b"loca": struct.pack(f">{len(offsets)}I", *offsets),
        b"maxp": struct.pack(">I5H16x", 1 << 16, len(drawn), 1024, 256, 0, 0),
    }
    directory, body = struct.pack(">IH6x", 1 << 16, len(tables)), b""
    for tag, table in tables.items():
        directory += struct.pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body


def _outline(rows):
    """A square for each pixel."""
    points = [
        ((x + across) * _UNITS, (len(rows) - 2 - y + up) * _UNITS)
        for y, row in enumerate(rows)
        for x, sign in enumerate(row)
        if sign == "#"
        for across, up in ((0, 0), (0, 1), (1, 1), (1, 0))
    ]
    if not points:
        return b""
    count, box = len(points), (0, -_UNITS, len(rows[0]) * _UNITS, len(rows) * _UNITS)
    steps = [
        point[axis] - before[axis]
        for axis in (0, 1)
        for before, point in zip([(0, 0), *points], points, strict=False)
    ]
    head = struct.pack(f">5h{count // 4}HH", count // 4, *box, *range(3, count, 4), 0)
    return head + b"\1" * count + struct.pack(f">{2 * count}h", *steps)
