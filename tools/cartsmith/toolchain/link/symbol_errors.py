"""Explains a name that no object defines, or that two do."""

from collections.abc import Iterator, Mapping, Sequence

from cartsmith.base.errors import Problem
from cartsmith.toolchain.compile.facts import Facts
from cartsmith.toolchain.fallback.library_gaps import gap_for
from cartsmith.toolchain.objects.banking import switchable_bank_of
from cartsmith.toolchain.objects.object_file import Object
from cartsmith.toolchain.programs.installation import GBDK, Toolchain

_DRIVER = "_hUGE_"


def undefined(toolchain: Toolchain, symbols: Sequence[str], game: list[Object]) -> list[Problem]:
    """Several symbols may have one cause, which is given once for each file."""
    return list(dict.fromkeys(_undefined(toolchain, symbol, game) for symbol in symbols))


def _undefined(toolchain: Toolchain, symbol: str, game: list[Object]) -> Problem:
    if symbol == "_main":
        return Problem("no source file defines main()", hint="check `sources` in cart.yaml")
    user = next((each.source for each in game if symbol in each.references), None)
    if symbol.startswith("___bank_"):
        name = symbol.removeprefix("___bank_")
        return Problem(f"BANK({name}) is used, but no source file has BANKREF({name})", user)
    if symbol.startswith("b_"):
        return _not_banked(symbol, game)
    if symbol == "_cs_save_too_large":
        cause = "cs_save_store is given more than CS_SAVE_MAX_SIZE, the 2,040 bytes of a save"
        return Problem(cause, user, hint="save only what cannot be worked out again, or pack it")
    name = symbol.removeprefix("_")
    if symbol.startswith(_DRIVER) and not any("_hUGE_dosound" in o.definitions() for o in game):
        needer = f"{name} is part of" if user else "cs_music_play needs"  # Only the kit names it.
        return Problem(
            f"{needer} hUGEDriver, which is not among the sources",
            user,
            hint="add the driver: unpack its release into the project, and put its "
            "gbdk/hUGEDriver.lib in `sources` and its include folder in `include`, in cart.yaml",
        )
    if toolchain.name == GBDK and (gap := gap_for(symbol)):
        return Problem(gap[0], user, hint=gap[1])
    problem = Problem(f"{name} is used, but no source file defines it", user)
    from cartsmith.toolchain.fallback.gbdk_only import explain_undefined

    return explain_undefined(toolchain, problem, symbol)


def _not_banked(symbol: str, game: list[Object]) -> Problem:
    """`symbol` is the `b_NAME` that only a BANKED definition gives."""
    name, cause = symbol[2:], f"{symbol[2:]} is declared BANKED, but nothing defines it so"
    user = next((each for each in game if symbol in each.references), None)
    for each in game:
        for area in each.areas:
            if user and any(label.name == symbol[1:] and label.is_global for label in area.labels):
                bank = max(switchable_bank_of(own) for own in user.areas)
                return Problem(
                    f"{cause}: this file, in bank {bank}, calls the plain function "
                    f"in bank {switchable_bank_of(area)} ({each.source})",
                    user.source,
                    hint=f"add BANKED to the definition of {name}"
                    if switchable_bank_of(area)
                    else f"remove BANKED from the prototype of {name}",
                )
    return Problem(cause, user.source if user else None)


def defined_twice(
    objects: Sequence[Object], compiled: Sequence[tuple[Object, Facts]]
) -> list[Problem]:
    facts = {each.source: known for each, known in compiled}
    return list(dict.fromkeys(_twice(*each, facts) for each in _clashes(objects)))


def _clashes(objects: Sequence[Object]) -> Iterator[tuple[str, str, str]]:
    """The name, and the two sources."""
    owners: dict[str, Object] = {}
    for each in objects:
        for name in each.definitions():
            if (first := owners.setdefault(name, each)) is each:
                continue
            if name not in each.constants or each.constants[name] != first.constants.get(name):
                yield name, first.source, each.source


def _twice(name: str, first: str, second: str, facts: Mapping[str, Facts]) -> Problem:
    included = {each: facts.get(each, Facts()).included for each in (first, second)}
    for outer, inner in ((first, second), (second, first)):
        if inner in included[outer]:
            return Problem(
                f"it is included by {outer} and also compiled, so its names are defined twice",
                inner,
                hint=f"add `exclude: [{inner}]` to cart.yaml, or include a header in its place",
            )
    hint = "make one `static`, or only declare it, with `extern`"
    if shared := [
        each for each in included[first] if each in included[second] and each[-2:] == ".c"
    ]:
        hint = f"both include {shared[0]}: if it is defined there, include a header in its place"
    return Problem(f"{name.removeprefix('_')} is also defined in {first}", second, hint=hint)
