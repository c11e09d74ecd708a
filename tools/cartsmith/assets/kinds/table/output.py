"""A table as a game gets it, and as the report shows it.

NAME_t             a field for each column but `id`, from left to right, with no gaps
NAME               one NAME_t for each row. The strings follow it, each once, ending in a zero
NAME_COUNT         the number of rows
NAME_ID            each row's number, by its id; and NAME_NONE
NAME_COLUMN_WORD   each word's number; and NAME_COLUMN_COUNT and NAME_COLUMN_NONE
"""

from collections.abc import Iterator

from cartsmith.assets.ids import Ids, id_in_c
from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Converted, Listing, Portrait
from cartsmith.assets.kinds.table.fields import Field
from cartsmith.assets.kinds.table.keys import Booleans, IdsOf
from cartsmith.assets.kinds.table.reading import Table, check_size, read_table
from cartsmith.base.errors import Problem
from cartsmith.base.text.sheet import ID, raise_problems
from cartsmith.codegen.data import Array, NamedData, Record
from cartsmith.codegen.strings import STRING_TYPE, Strings

_MOST_ROWS_SHOWN = 1000


def converted(asset: Asset) -> Converted:
    table, data = read_table(asset), NamedData(asset.name, asset.bank)
    data.define(COUNT=len(table.sheet.rows))
    if ID in table.sheet.header:
        Ids(asset.name, table.ids).define(data)
    raise_problems(_add_words(data, table))
    # C has no empty struct, so a list of ids gives only constants.
    if table.fields:
        _add_arrays(data, table)
    raise_problems(_name_clashes(data, table))
    check_size(data.rom_bytes, asset)
    return Converted(data, warnings=table.warnings)


def portrait(asset: Asset) -> Portrait:
    table = read_table(asset)
    count = len(table.sheet.rows)
    facts = [f"from {asset.file.name}", f"rows: {count:,}"]
    facts.append(f"bytes a row: {_record(asset.name, table).size}")
    columns = {"number": [str(number) for number in range(count)]}
    if ID in table.sheet.header:
        columns[ID] = table.ids
    columns |= {f"{each.name}: {_described(each)}": _shown_values(each) for each in table.fields}
    rows = list(zip(*columns.values(), strict=True))[:_MOST_ROWS_SHOWN]
    caption = "Its rows" if len(rows) == count else f"Its first {len(rows):,} rows"
    return Portrait(facts, tables=[Listing(caption, list(columns), rows)])


def _add_words(data: NamedData, table: Table) -> Iterator[Problem]:
    for each in table.fields:
        if each.words:
            enum = NamedData(each.words.entry, None)
            each.words.define(enum)
            for name in (name for name in enum.macros if name in data.macros):
                cause = f"this column gives the constant {name}, and that name is taken"
                yield each.heading.problem(cause, "rename the column, the word or the id")
            data.macros.update(enum.macros)


def _record(name: str, table: Table) -> Record:
    return Record(f"{name}_t", tuple((f.c_type, f.name) for f in table.fields), is_new=True)


def _add_arrays(data: NamedData, table: Table) -> None:
    strings = Strings(data.name)
    # C has no empty array, and a loop over an empty table must still compile.
    columns = [f.values or ["" if f.c_type == STRING_TYPE else 0] for f in table.fields]
    rows = [[*map(strings.stored, row)] for row in zip(*columns, strict=True)]
    data.arrays.extend([Array(_record(data.name, table), data.name, rows), *strings.arrays])


def _name_clashes(data: NamedData, table: Table) -> Iterator[Problem]:
    seen: dict[str, Field] = {}
    for each in table.fields:
        if seen.setdefault(each.name, each) is not each or each.name in data.macros:
            cause = f"this column would be the field {each.name}, and that name is taken"
            yield each.heading.problem(cause, "rename it")
    # The header for RGBDS has a constant for each field's offset, and for the struct's size.
    taken = {f"{data.name}_t_{name}" for name in (*seen, "BYTES")}
    taken.update(array.name for array in data.arrays)
    for cell in (row[ID] for row in table.sheet.rows if ID in row):
        if (name := f"{data.name}_{id_in_c(cell.text)}") in taken:
            yield cell.problem(f"this id would be {name}, and that name is taken", "rename it")


def _described(field: Field) -> str:
    if isinstance(field.type, IdsOf):
        return f"id of {field.type.entry}"
    if field.words:
        return "enum"
    return "bool" if isinstance(field.type, Booleans) else field.c_type


def _shown_values(field: Field) -> list[str]:
    if field.words or isinstance(field.type, IdsOf):
        pairs = zip(field.cells, field.values, strict=True)
        return [f"{cell.text or 'NONE'} = {value}" for cell, value in pairs]
    if isinstance(field.type, Booleans):
        return ["true" if value else "false" for value in field.values]
    return [str(value) for value in field.values]
