"""Works out all that the code of each function of a file depends on.

SDCC compiles in one pass, and each function by itself. Its code depends on its own tokens, on the
earlier declarations that those lead to, and on one fact from the earlier bodies: whether they took
the address of a variable.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from cartsmith.toolchain.compile.reuse import addresses
from cartsmith.toolchain.compile.reuse.parts import Part, parts_of
from cartsmith.toolchain.compile.reuse.tokens import NotSafe, as_text, tokens_of

_UNUSUAL_BRACKETS = {b"<:", b":>", b"<%", b"%>", b"[["}
_TWIN = b"__twin_"
# It never returns, so it needs no value.
_EMPTY_BODY = b"{ for ( ; ; ) ; }".split()


class Unit:
    """A preprocessed file. Raises NotSafe if it cannot tell the functions apart."""

    def __init__(self, tokens: list[bytes]) -> None:
        self._tokens, self.words = tokens, set(tokens)
        if self.words & _UNUSUAL_BRACKETS:
            raise NotSafe("digraphs or attributes")
        self.parts = list(parts_of(tokens))
        self._structs = set[bytes]().union(*(part.structs for part in self.parts))
        self._reached: dict[int, tuple[set[int], set[bytes]]] = {}
        self._links: dict[int, set[bytes]] = {}
        self._declarers: dict[bytes, list[int]] = defaultdict(list)
        for at, part in enumerate(self.parts):
            for name in part.declares:
                self._declarers[name].append(at)
        # The compiler may call these by itself: puts for printf, and its helpers.
        self._implicit = {b"puts"} | {
            name
            for part in self.parts
            if len(part.declares) == 1 and b"(" in part.head and not part.body
            for name in part.declares
            if name.startswith(b"_") and part.head[part.head.index(b"(") - 1] == name
        }

    @cached_property
    def spans(self) -> dict[bytes, range]:
        """The positions of each function's tokens. Inline ones are left out."""
        ends = accumulate(len(part.head) + len(part.body) for part in self.parts)
        return {
            part.name: range(end - len(part.head) - len(part.body), end)
            for part, end in zip(self.parts, ends, strict=True)
            if part.name and (b"inline" not in part.head or part.name.startswith(_TWIN))
        }

    @cached_property
    def with_code(self) -> set[bytes]:
        """The functions, but for those that are only ever inlined."""
        kept = [part.name for part in self.parts if {b"static", b"extern"}.intersection(part.head)]
        return {*self.spans, *filter(None, kept)}

    @cached_property
    def fingerprints(self) -> dict[bytes, object]:
        """A function with the same one in two units has the same code in both."""
        pragmas = [(at, part.head) for at, part in enumerate(self.parts) if part.is_pragma]
        effects: dict[bytes, list[object]] = defaultdict(list)
        result: dict[bytes, object] = {}
        for at, part in enumerate(self.parts):
            if part.name in self.with_code:
                earlier = self._reached_from(at)[0]
                result[part.name] = (
                    part.head,
                    part.body,
                    # The parser reads one token ahead, so the pragma just after it may count too.
                    [(place > at, head) for place, head in pragmas if place <= at + 1],
                    [self.parts[each].digest for each in sorted(earlier)],
                    {name: effects[name][:] for name in effects.keys() & self._variables(at)},
                )
            for name, effect in self._effects[at].items():
                effects[name].append(effect)
        return result

    def retuned_since(self, old_tokens: list[bytes]) -> set[bytes]:
        """The functions with other numbers than in `old_tokens`, if no other code can differ."""
        if len(old_tokens) != len(self._tokens):
            return set()
        retuned, start = set(), 0
        for part, effects in zip(self.parts, self._effects, strict=True):
            middle = start + len(part.head)
            head, body = old_tokens[start:middle], old_tokens[middle : middle + len(part.body)]
            start = middle + len(part.body)
            if head == part.head and tuple(body) == part.body:
                continue
            if (
                head != part.head
                or part.is_shared
                or _but_numbers(body) != _but_numbers(part.body)
                or self._effects_of(head, tuple(body)) != effects
            ):
                return set()
            retuned.add(part.name)
        return retuned

    def with_only(self, wanted: Collection[bytes], *, all_data: bool = False) -> bytes:
        """C in which those functions get the same code as in the whole file, and the rest none.

        It has only the declarations that they lead to, unless `all_data` is asked for.
        """
        places = {at for at, part in enumerate(self.parts) if part.name in wanted}
        used = set[bytes]().union(*map(self._variables, places))
        twins = {at for at in range(max(places, default=0)) if used & self._effects[at].keys()}
        needed = (places | twins).union(*(self._reached_from(at)[0] for at in places | twins))
        tokens: list[bytes] = []
        for at, part in enumerate(self.parts):
            if not (at in needed or part.is_pragma or (all_data and part.is_shared)):
                continue
            if part.is_shared or at in places:
                tokens += [*part.head, *part.body]
            else:
                tokens += [*part.head, *_EMPTY_BODY, *(_inline_twin(part) if at in twins else ())]
        return as_text(tokens)

    @cached_property
    def with_statics(self) -> list[bytes]:
        """The functions that have a static local. Each call of an inline function gets its own."""
        holders = {at for at, part in enumerate(self.parts) if b"static" in part.body}
        inlined = {at for at in holders if self.parts[at].is_shared}
        return [
            part.name
            for at, part in enumerate(self.parts)
            if part.name in self.with_code
            and (at in holders or (inlined and inlined & self._reached_from(at)[0]))
        ]

    @cached_property
    def _effects(self) -> list[dict[bytes, object]]:
        return [self._effects_of(part.head, part.body) if part.body else {} for part in self.parts]

    def _effects_of(self, head: Sequence[bytes], body: Sequence[bytes]) -> dict[bytes, object]:
        return addresses.effects(head, body, self._declarers, self._structs)

    def _variables(self, function: int) -> set[bytes]:
        """The names whose taken address could change its code."""
        part = self.parts[function]
        return self._reached_from(function)[1] - addresses.surely_taken(part.head, part.body)

    def _leads_to(self, at: int) -> set[bytes]:
        """The words of that part which other parts declare."""
        if at not in self._links:
            self._links[at] = {
                word
                for word in self.parts[at].words
                if word.startswith(b"__asm") or self._declarers.get(word, [at]) != [at]
            }
        return self._links[at]

    def _reached_from(self, function: int) -> tuple[set[int], set[bytes]]:
        """The earlier parts that it can depend on, and the names that they declare for it."""
        if function in self._reached:
            return self._reached[function]
        part = self.parts[function]
        seen = {*part.head, *part.body, *self._implicit}
        pending, earlier, names = list(seen), set[int](), set[bytes]()
        while pending:
            word = pending.pop()
            if word.startswith(b"__asm"):  # Assembly can name anything.
                earlier, names = {*range(function)}, {*self._declarers}
                break
            for at in self._declarers.get(word, ()):
                if at < function:
                    names.add(word)
                    if at not in earlier:
                        earlier.add(at)
                        pending += (new := self._leads_to(at) - seen)
                        seen |= new
        self._reached[function] = earlier, names
        return earlier, names


@lru_cache(maxsize=8)
def unit_of(text: bytes) -> Unit:
    """Under `watch`, the file of one build is the old file of the next."""
    return Unit(tokens_of(text))


def _but_numbers(tokens: Sequence[bytes]) -> list[bytes]:
    return [b"0" if token[:1].isdigit() else token for token in tokens]


def _inline_twin(function: Part) -> list[bytes]:
    """SDCC notes the addresses that an inline function takes, but makes no code for it."""
    head = [token for token in function.head if token not in (b"static", b"extern")]
    head[head.index(function.name)] = _TWIN + function.name
    return [b"inline", *head, *function.body]
