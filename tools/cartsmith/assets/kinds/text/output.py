"""Gives a text entry its macros, joins the pieces of rom.py, and spreads them over banks."""

from collections.abc import Iterator, Sequence

from cartsmith.assets.ids import Ids, id_in_c
from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Converted
from cartsmith.assets.kinds.text import rom
from cartsmith.assets.kinds.text.layout import Layout, lay_out
from cartsmith.assets.languages import C
from cartsmith.base.errors import CartsmithError, Problem, suspecting
from cartsmith.base.text.sheet import raise_problems
from cartsmith.base.text.yamlfile import shown
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import AUTO_BANK, Array, BankOf, NamedData, Record, Value, in_rows
from cartsmith.rom.header import BANK_SIZE, SMALLEST_ROM

_BYTE, _WORD, _ADDRESS = "uint8_t", "uint16_t", "uint8_t*"
# Of a placeholder's value: see textfill.s.
_VALUE_BYTES = 10
# A larger entry is spread over banks, even if it has no `bank`, since bank 0 is soon full.
_MOST_IN_ONE_PIECE = 2048

_Field = tuple[str, Value]


def converted(asset: Asset) -> Converted:
    layout = lay_out(asset)
    read = layout.lettering.typeface.read
    with suspecting(read), keeping_warnings(lambda: layout.warnings):
        glyphs = rom.glyphs_of(layout)
        _check_limits(asset, layout, glyphs)
        languages = {name: rom.language_of(layout, name, glyphs) for name in layout.texts}
        data = _placed(asset, layout, glyphs, languages)
        _define(data, asset, layout)
    return Converted(data, warnings=layout.warnings, read=read)


def _check_limits(asset: Asset, layout: Layout, glyphs: rom.Glyphs) -> None:
    if len(glyphs.stored) > rom.MOST_GLYPHS:
        cause = f"it uses {len(glyphs.stored):,} glyphs, and the limit is {rom.MOST_GLYPHS:,}"
        raise CartsmithError(cause, file=asset.file, hint="split it into two entries")
    keys: dict[int, str] = {}
    for name in layout.texts:
        if (other := keys.setdefault(rom.language_key(name), name)) != name:
            cause = f"the kit would take the languages {other} and {name} for the same"
            raise CartsmithError(cause, file=asset.file, hint="rename one of them")


def _define(data: NamedData, asset: Asset, layout: Layout) -> None:
    """Nothing here depends on what a line says, except for the names of its placeholders."""
    columns, rows = layout.lettering.columns, layout.lettering.rows
    data.includes.append("<cartsmith/text.h>")
    data.declarations.append(f"extern const uint8_t {asset.name}[];")
    data.define(COLUMNS=columns, ROWS=rows, TILE_COUNT=columns * rows)
    data.define(LANGUAGE_COUNT=len(layout.texts))
    data.define(**{f"LANGUAGE_{name}": number for number, name in enumerate(layout.texts)})
    if asset.language == C:
        data.variables.update(
            {_value(asset, each.name): _VALUE_BYTES for each in layout.placeholders}
        )
    raise_problems(_clashes(data, layout))
    Ids(asset.name, [line.id for line in layout.script.lines]).define(data)


def _clashes(data: NamedData, layout: Layout) -> Iterator[Problem]:
    taken = {*data.macros, *data.variables}
    for line in layout.script.lines:
        if f"{data.name}_{id_in_c(line.id)}" in taken:
            cause = f"the id {shown(line.id)} is the name of one of the entry's own macros"
            yield line.places[layout.script.fallback].problem(cause, "write it in lower case")


def _value(asset: Asset, placeholder: str) -> str:
    return f"{asset.name}_FILL_{placeholder}"


def _placed(
    asset: Asset, layout: Layout, glyphs: rom.Glyphs, languages: dict[str, rom.Language]
) -> NamedData:
    pieces = _Pieces(asset, layout, glyphs, languages)
    whole = NamedData(
        asset.name, asset.bank, arrays=[a for each in pieces.made(False) for a in each]
    )
    size, options = whole.rom_bytes, asset.options
    if not options.has_mapper and size > SMALLEST_ROM:
        cause = f"it takes {size:,} bytes, and a cartridge with no mapper has {SMALLEST_ROM:,}"
        raise CartsmithError(cause, file=asset.file, hint="add `mapper: MBC5` to cart.yaml")
    if asset.bank is None and (options.has_bank_key or not options.has_mapper):
        return whole
    is_fixed = asset.bank not in (None, AUTO_BANK)
    if size <= (BANK_SIZE if is_fixed else _MOST_IN_ONE_PIECE):
        return whole
    head, *rest = pieces.made(True)
    parts = [NamedData(arrays[0].name, AUTO_BANK, arrays=arrays) for arrays in rest]
    return NamedData(asset.name, asset.bank or AUTO_BANK, arrays=head, parts=parts)


class _Pieces:
    """A piece is some arrays that must share a bank, and is named after the first of them."""

    def __init__(
        self, asset: Asset, layout: Layout, glyphs: rom.Glyphs, languages: dict[str, rom.Language]
    ) -> None:
        self._asset, self._layout, self._glyphs, self._languages = asset, layout, glyphs, languages
        self._pages = [
            _bytes(self._name("glyphs", n), each) for n, each in enumerate(glyphs.pages())
        ]
        self._chunks = {
            name: [_bytes(self._name(name, n), chunk) for n, (_, chunk) in enumerate(each.chunks)]
            for name, each in languages.items()
        }
        self._is_spread = False

    def made(self, is_spread: bool) -> list[list[Array]]:
        """The head comes first. Unless they are spread, all go in its bank."""
        self._is_spread = is_spread
        singles = [*self._pages, *(each for chunks in self._chunks.values() for each in chunks)]
        return [self._head(), *map(self._language, self._languages), *([each] for each in singles)]

    def _head(self) -> list[Array]:
        asset, layout, lettering = self._asset, self._layout, self._layout.lettering
        for_values = []
        if layout.placeholders:
            tree = rom.character_tree(layout.value_characters, self._glyphs)
            rooms: list[_Field] = []
            for each in layout.placeholders:
                value = _value(asset, each.name) if asset.language == C else 0
                rooms += [(_BYTE, each.room), (_ADDRESS, value)]
            for_values = [
                _bytes(self._name("characters"), tree),
                _struct(self._name("rooms"), rooms),
            ]
        addresses: Sequence[Value] = [each.name for each in for_values] or [0, 0]
        fields: list[_Field] = [
            *(
                (_BYTE, each)
                for each in (lettering.columns, lettering.bands - 1, asset.options.lines)
            ),
            (_WORD, len(layout.script.lines)),
            *((_ADDRESS, each) for each in addresses),
            (_BYTE, len(self._languages)),
        ]
        for name in self._languages:
            fields += [(_WORD, rom.language_key(name)), *self._place(self._name(name, "codes"))]
        return [_struct(asset.name, fields), *for_values]

    def _language(self, name: str) -> list[Array]:
        language, index_name = self._languages[name], self._name(name, "index")
        table: list[_Field] = [(_BYTE, language.pages), (_ADDRESS, index_name)]
        table += (each for page in self._pages[: language.pages] for each in self._place(page.name))
        table += ((_BYTE, byte) for byte in language.codes)
        index: list[_Field] = []
        for (lines, _), chunk in zip(language.chunks, self._chunks[name], strict=True):
            index += [(_WORD, lines), *self._place(chunk.name)]
        return [_struct(self._name(name, "codes"), table), _struct(index_name, index)]

    def _place(self, name: str) -> list[_Field]:
        return [(_BYTE, BankOf(name if self._is_spread else self._asset.name)), (_ADDRESS, name)]

    def _name(self, *words: str | int) -> str:
        """With two underscores, it is like no id's macro."""
        return f"{self._asset.name}__{'_'.join(map(str, words))}"


def _bytes(name: str, content: bytes) -> Array:
    return Array(_BYTE, name, in_rows(content), in_header=False)


def _struct(name: str, fields: Sequence[_Field]) -> Array:
    """A run of bytes, words and addresses, which only assembly reads."""
    record = Record(f"{name}_t", tuple((c_type, f"at{n}") for n, (c_type, _) in enumerate(fields)))
    return Array(record, name, [[value for _, value in fields]], in_header=False, is_single=True)
