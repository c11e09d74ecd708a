"""Compiles only the functions that an edit changed, and takes the others from the last compile.

Nearly all of SDCC's time goes into optimising. With that switched off, it makes a quick draft of
the whole file, whose data, strings and names are those of a real compile. Meanwhile a real compile
makes the changed functions alone. Then each function of the draft gets its real code.
"""

import re
from contextlib import suppress

from cartsmith.base.cores import on_another_core
from cartsmith.toolchain.compile.c_compiler import Assembly, CCompiler
from cartsmith.toolchain.compile.reuse.functions import Unit, unit_of
from cartsmith.toolchain.compile.reuse.gathering import gathered_warnings
from cartsmith.toolchain.compile.reuse.listing import START_UP, Listing
from cartsmith.toolchain.compile.reuse.tokens import NotSafe, tokens_of

# These change nothing but the instructions.
_CAREFUL = ("--max-allocs-per-node", "1", "--no-peep", "--no-c-code-in-asm")
# These make a draft some five times as quick again. But then it lacks the optimiser's warnings, and
# may declare a function whose only call a real compile drops.
_HASTY = (*_CAREFUL, "--nogcse", "--noinvariant", "--noinduction", "--nolospre")
_PROPAGATION_FLAG, _PROPAGATION_SINCE = "--nogenconstprop", 14221

_REVISION = re.compile(rb"^; Version \S+ #(\d+)", re.MULTILINE)
# From SDCC 4.2.0 to past GBDK 4.5's. In a later one, a body might change another function's code.
_KNOWN_REVISIONS = range(13081, 15452)
# A draft lacks the peephole rules' messages, and may crash where a real compile does not.
_ORDINARY_MESSAGE = re.compile(r".+:\d+: (warning|(syntax )?error)(?! 9:).*|(from| +to) type .*|")
_UNUSED_IN = re.compile(r" warning 85: in function (\S+) ")
# Beyond this share of the file, a draft costs more than it saves.
_MOST_CHANGED = 0.8


def splice(compiler: CCompiler, text: bytes, last: Assembly) -> Assembly:
    """What `compiler.compile(text)` gives, but for comments and local labels. Raises NotSafe."""
    revision = int(found[1]) if (found := _REVISION.search(_ordinary(last).code)) else -1
    if revision not in _KNOWN_REVISIONS:
        raise NotSafe("an unknown compiler")
    unit = unit_of(text)
    if not last.messages and (retuned := unit.retuned_since(tokens_of(last.text))):
        with suppress(NotSafe):
            return _without_a_draft(compiler, text, last, retuned)
    old_unit = unit_of(last.text)
    old = Listing(last.code, old_unit.words)
    changed = _changed(old_unit, unit, old)

    hasty = [*_HASTY, *[_PROPAGATION_FLAG] * (revision >= _PROPAGATION_SINCE)]
    with on_another_core(lambda: compiler.compile(text, "draft", hasty)) as drafting:
        part = last
        if changed:
            part = compiler.compile(unit.with_only(changed, all_data=START_UP in changed), "part")
        drafted = _ordinary(drafting())
    if drafted.step.status:  # The user's own error, found sooner than by a whole compile.
        return _careful_draft(compiler, text, should_fail=True)
    if _ordinary(part).step.status:
        raise NotSafe("the changed functions do not compile by themselves")
    fresh = Listing(part.code, unit.words, may_be_partial=True) if changed else old

    draft = Listing(drafted.code, unit.words)
    if draft.functions != {START_UP, *unit.with_code}:
        raise NotSafe("the functions are not those expected")
    code = {
        name: (fresh if name in changed else old).code_for(name, draft) for name in draft.functions
    }
    if not draft.sets_up_the_same(code[START_UP]):
        raise NotSafe("other static locals need a first value")
    result = None
    if not draft.declared_in_vain(code.values()):
        with suppress(NotSafe):
            messages = gathered_warnings(drafted, last, part if changed else None, changed)
            result = drafted._replace(code=draft.with_code(code)).saying(messages)
    if result is None:
        result = _careful_draft(compiler, text)
        result = result._replace(code=Listing(result.code, unit.words).with_code(code))
    if compiler.is_strict and result.messages:
        raise NotSafe("its warnings are errors")
    return result


def _without_a_draft(
    compiler: CCompiler, text: bytes, last: Assembly, changed: set[bytes]
) -> Assembly:
    """If only numbers changed, in functions that bring no data, the last assembly is the draft."""
    unit = unit_of(text)
    old, source = Listing(last.code, unit.words), unit.with_only(changed)
    if changed.intersection(unit.with_statics) or b'"' in source.partition(b"\n")[2]:
        raise NotSafe("static locals or strings may have changed")
    part = compiler.compile(source, "part")
    # The functions that were emptied no longer use their parameters.
    unused = [name.encode() for name in _UNUSED_IN.findall(part.step.output)]
    if part.step.status or len(part.messages) > len(unused) or changed.intersection(unused):
        raise NotSafe("only a draft gives the messages their lines")
    fresh = Listing(part.code, unit.words, may_be_partial=True)
    code = {name: (fresh if name in changed else old).code_for(name, old) for name in old.functions}
    # A number can make a call dead or alive, and the list of symbols would have to follow.
    if any(fresh.symbols_in(name) != old.symbols_in(name) for name in changed) or any(
        listing.declared_in_vain(code.values()) for listing in (old, fresh)
    ):
        raise NotSafe("the symbols may have changed")
    return last._replace(text=text, code=old.with_code(code))


def _changed(old: Unit, new: Unit, compiled: Listing) -> set[bytes]:
    """The functions to compile."""
    changed = {
        name for name, each in new.fingerprints.items() if old.fingerprints.get(name) != each
    }

    def start_up_sources(unit: Unit) -> list[object]:
        declarations = [part.digest for part in unit.parts if part.is_shared]
        return [declarations, *((name, unit.fingerprints[name]) for name in unit.with_statics)]

    if changed.intersection(new.with_statics) or (
        compiled.has_start_up and start_up_sources(old) != start_up_sources(new)
    ):
        # The start-up code is one piece, so all that add to it are compiled together.
        changed |= {START_UP, *(new.with_statics if compiled.has_start_up else ())}
    sizes = {name: len(span) for name, span in new.spans.items()}
    if sum(sizes.get(name, 0) for name in changed) >= _MOST_CHANGED * sum(sizes.values()):
        raise NotSafe("too little can be kept")
    return changed


def _careful_draft(compiler: CCompiler, text: bytes, *, should_fail: bool = False) -> Assembly:
    drafted = _ordinary(compiler.compile(text, "draft", _CAREFUL))
    if bool(drafted.step.status) != should_fail:
        raise NotSafe("the drafts disagree")
    return drafted


def _ordinary(assembly: Assembly) -> Assembly:
    has_said_why = not assembly.step.status or any("error" in each for each in assembly.messages)
    if not (has_said_why and all(map(_ORDINARY_MESSAGE.fullmatch, assembly.messages))):
        raise NotSafe("an unknown message")
    return assembly
