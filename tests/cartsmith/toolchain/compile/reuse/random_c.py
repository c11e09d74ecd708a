"""A C file that can be edited at random. It is full of what ties one function to another."""

import re

PRELUDE = """\
#pragma bank 255
#include <stdint.h>
#include <string.h>
enum { ZERO, ONE };
typedef uint16_t sum_t;
struct pair { uint8_t left, right; sum_t sum; };
extern void far_away(const void *), elsewhere(uint8_t);
uint8_t small, other, row[8];
uint16_t wide;
uint32_t huge;
struct pair first, second;
inline uint8_t doubled(uint8_t n) { return n + n + ONE; }
inline uint8_t next(void) { static uint8_t last = 1; return last++; }
static inline uint8_t halved(uint8_t n) { return n >> 1; }
"""
ALTERNATIVES = (
    ("ZERO, ONE", "ONE, ZERO"),
    ("uint16_t sum_t", "uint8_t sum_t"),
    ("left, right", "right, left"),
    ("uint16_t wide", "volatile int8_t wide"),
    ("row[8]", "row[9]"),
    ("n >> 1", "n >> 2"),
)
STATEMENTS = (
    "small += N;",
    "wide = wide * n + N;",
    "huge *= N;",
    "for (uint8_t i = 0; i < n; i++) row[i & 7] = (small ^ N) + n;",
    "other = small; while (n--) *to++ = other + small + N;",
    "small = n; *to = N; other = small;",
    "small = n; small = n + N;",
    "other = N; other = n;",
    "*to &= N & small;",
    "{ uint8_t other = N; far_away(&other); }",
    "*to = next() + N;",
    "{ uint8_t zero = 0; if (n) wide = N; *to = N / zero; }",
    "far_away(&small);",
    "far_away(&(other));",
    "first = second;",
    "first.left = N; *to = first.right; second.sum += first.left;",
    'far_away("text N");',
    'far_away("same"); far_away("text N"); far_away("same");',
    'memcpy(to, "abcdefgh", N & 7);',
    "*to = strlen((char *)row) + N;",
    "{ static uint8_t count; *to = count++ + N; }",
    "{ static uint8_t seed = N; *to = seed *= 5; }",
    "{ static const uint8_t table[] = {N, 2, 3}; *to = table[n]; }",
    '{ static const char *const names[] = {"a", "bN"}; far_away(names[n]); }',
    "switch (n) { case 0: small++; case 1: other--; break; case 2: wide = N; case 3: return 1;"
    " case 4: huge = 0; case 5: elsewhere(5); case 6: *to = 6; }",
    "*to = doubled(n) + halved(N);",
    "if (0) elsewhere(N);",
    "if (n > 300) small = N;",
    "{ uint8_t unused; }",
    "{ extern uint8_t outside; outside = N; }",
    '__asm__("nop");',
    "elsewhere(__LINE__);",
)
DECLARATIONS = (
    "const uint8_t constant_ID[] = {N, 1};",
    'const char *const words_ID[] = {"same", "text N"};',
    "uint8_t variable_ID = N;",
    "uint8_t *pointer_ID = &small;",
    "#pragma disable_warning 85",
    "#pragma opt_code_speed",
    "/* N */",
)
NUMBER = re.compile(r"(?<!case )\b\d+\b")
HEADS = ("uint8_t {} ", "static uint8_t {} ", "uint8_t {} __banked", "uint8_t {} __nonbanked")


class RandomFile:
    def __init__(self, rng, functions=6):
        self._rng, self._count, self._prelude = rng, 0, PRELUDE
        self._items = [self._function() for _ in range(functions)]

    def edit(self):
        rng, items = self._rng, self._items
        body = rng.choice([item for item in items if isinstance(item, list)])
        at = rng.randrange(len(items))
        match rng.choice("rrrriiddcfxmDDhh"):
            case "r":
                body[rng.randrange(1, len(body))] = self._fill(STATEMENTS)
            case "i":
                body.insert(rng.randrange(1, len(body)), self._fill(STATEMENTS))
            case "d" if len(body) > 2:
                del body[rng.randrange(1, len(body))]
            case "f":
                items.insert(at, self._function())
            case "x" if sum(isinstance(item, list) for item in items) > 3:
                del items[at]
            case "m":
                items.insert(rng.randrange(len(items)), items.pop(at))
            case "D":
                items.insert(at, self._fill(DECLARATIONS))
            case "h":
                pair = rng.choice(ALTERNATIVES)
                self._prelude = self._prelude.replace(
                    *pair[:: 1 if pair[0] in self._prelude else -1]
                )
            case _:
                body.insert(1, "// a comment\n")

    def retune(self):
        """Changes one number, often to one that lets the compiler drop some code."""
        lines = [
            (item, at)
            for item in self._items
            for at in range(1, len(item) if isinstance(item, list) else 0)
            if NUMBER.search(item[at])
        ]
        body, at = self._rng.choice(lines)
        number = self._rng.choice(list(NUMBER.finditer(body[at])))
        value = self._rng.choice([0, 1, 2, 7, 255, self._rng.randrange(200)])
        body[at] = f"{body[at][: number.start()]}{value}{body[at][number.end() :]}"

    def __str__(self):
        lines = [
            item if isinstance(item, str) else "\n".join([*item, "return n;\n}"])
            for item in self._items
        ]
        return self._prelude + "\n".join(lines) + "\n"

    def _function(self):
        self._count += 1
        head = self._rng.choice(HEADS).format(f"function_{self._count}(uint8_t *to, uint8_t n)")
        return [f"{head} {{", *(self._fill(STATEMENTS) for _ in range(2))]

    def _fill(self, choices):
        self._count += 1
        text = self._rng.choice(choices).replace("_ID", f"_{self._count}")
        return re.sub(r"N(?!E)", str(self._rng.randrange(1, 200)), text)
