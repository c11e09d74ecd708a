"""`kind: font`: a sheet of tiles, one for each character."""

import unicodedata
from collections import Counter
from dataclasses import replace

from cartsmith.assets.picture import PictureKind
from cartsmith.base.yamlfile import Node, shown
from cartsmith.gfx.options import ASCII, Options


class _Font(PictureKind):
    name = "font"
    keys = (*PictureKind.keys, "characters")

    def read_options(self, fields: dict[str, Node]) -> Options:
        return replace(super().read_options(fields), characters=_characters(fields["characters"]))


def _characters(field: Node) -> str:
    # A block of several lines is the sheet's rows.
    typed = field.text(default=ASCII).replace("\n", "").replace("\N{NO-BREAK SPACE}", " ")
    characters = unicodedata.normalize("NFC", typed)  # an accent and its letter are one tile
    repeated = [c for c, count in Counter(characters).items() if count > 1 and c != " "]
    if repeated:
        field.problem(f"'characters' has {shown(''.join(repeated))} more than once")
    elif not characters:
        field.problem("'characters' is empty")
    return characters


KINDS = (_Font(),)
