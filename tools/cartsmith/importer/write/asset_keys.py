"""Lays the entries of assets.yaml out so that the keys which several share are written once."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, count

from cartsmith.importer.write.pictures import Entry
from cartsmith.importer.write.recipe import Recipe
from cartsmith.importer.write.yaml_text import MERGE, Shared

# An anchor takes a moment to understand, so it must spare the reader this many keys.
_LEAST_SAVING = 3

_Pairs = frozenset[tuple[str, str]]


def asset_keys(recipes: Sequence[Recipe]) -> dict[str, object]:
    """The first recipe's entries, which serve all the variants."""
    # Only a ROM with colour stores a map's attributes unasked.
    has_color = all(recipe.header.get("targets") != ["dmg"] for recipe in recipes)
    usual = [("attributes", True)] if has_color else []
    entries = {
        name: {k: v for k, v in entry.items() if (k, v) not in usual}
        for name, entry in recipes[0].assets.items()
    }
    keys: dict[str, object] = dict(entries)
    anchors: set[str] = set()
    for names, common in _groups(entries):
        kind = str(common["kind"])
        spellings = (kind if number == 1 else f"{kind}{number}" for number in count(1))
        shared = Shared(next(each for each in spellings if each not in anchors), common)
        anchors.add(shared.anchor)
        for name in names:
            own = {key: value for key, value in entries[name].items() if common.get(key) != value}
            keys[name] = {MERGE: shared, **own} if own else shared
    return keys


def _groups(entries: Mapping[str, Entry]) -> Iterator[tuple[list[str], Entry]]:
    """Entries of one kind, with the keys that they share. The group that saves most comes first."""
    left = {
        name: frozenset((key, repr(value)) for key, value in entry.items() if key != "file")
        for name, entry in entries.items()
    }

    def saving(pairs: _Pairs) -> int:
        return sum(_spared(pairs, own) for own in left.values()) - _spared(pairs, pairs)

    while left:
        couples = combinations_with_replacement(dict.fromkeys(left.values()), 2)
        best = max(dict.fromkeys(one & other for one, other in couples), key=saving)
        if saving(best) < _LEAST_SAVING:
            return
        names = [name for name, own in left.items() if _spared(best, own)]
        model = next(entries[name] for name in names if best <= left[name])
        yield names, {key: value for key, value in model.items() if key in dict(best)}
        for name in names:
            del left[name]


def _spared(shared: _Pairs, own: _Pairs) -> int:
    """How many keys fewer an entry has if it merges these. It can override one, but not drop it."""
    same = dict(shared & own)
    fits = "kind" in same and dict(shared).keys() <= dict(own).keys()
    return len(same) - 1 if fits and len(shared - own) <= 1 else 0
