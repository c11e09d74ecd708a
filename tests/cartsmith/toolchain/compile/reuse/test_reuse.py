"""Whatever is reused, the object and the warnings must be those of a whole compile."""

import os
import random
import re

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.toolchain.compile.c_compiler import CCompiler
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.reuse import splice
from cartsmith.toolchain.compile.reuse.functions import Unit
from cartsmith.toolchain.link.compiled_objects import read_objects
from tests.cartsmith.project.tiny import command, make_tiny
from tests.cartsmith.toolchain.compile.reuse.random_c import RandomFile
from tests.files import write

WHOLE, NOTHING = "whole", set()
SEEDS = int(os.environ.get("CARTSMITH_EDIT_SEEDS", "2"))
FILE = """\
#include <stdint.h>
extern void use(const void *);
uint8_t level, row[8];
void one(void) { level = 1; }
uint8_t two(uint8_t n)
{
    return n + 2;
}
void three(uint8_t *to, uint8_t n) { level = n; while (n--) *to++ = row[level] + 3; }
"""
# SDCC drops the first store, unless an earlier function took the address of `level`.
LAST = "void last(uint8_t n) { level = n; level = n + 9; }\n"


@pytest.fixture
def work(monkeypatch):
    """Notes what the compiler is given: `WHOLE`, or the name of each function."""
    done, with_only = [], Unit.with_only
    compile_text, compile_file = CCompiler.compile, CCompiler.compile_source

    def compile(self, text, folder="", *more, **options):
        done.append(folder or WHOLE)
        return compile_text(self, text, folder, *more, **options)

    def compile_source(self):
        done.append(WHOLE)
        return compile_file(self)

    def only(self, wanted, **options):
        done.extend(name.decode() for name in wanted)
        return with_only(self, wanted, **options)

    monkeypatch.setattr(CCompiler, "compile", compile)
    monkeypatch.setattr(CCompiler, "compile_source", compile_source)
    monkeypatch.setattr(Unit, "with_only", only)
    return done


@pytest.fixture
def save(toolchain, tmp_path, work):
    """Compiles a text with and without the cache, and returns what the first took."""

    def compile(options, output):
        compiled = compile_source(toolchain, options.root / "a.c", options.root / output, options)
        # lcc before GBDK 4.4 has the compiler's options noted in the object.
        text = re.sub(r"(?m)^O .*\n", "", (options.root / output).read_text())
        return text, compiled._replace(warnings=sorted(compiled.warnings, key=str))

    def save(text, root=tmp_path, **options):
        write(root, {"a.c": text})
        options = CompileOptions(root, **options)
        work.clear()
        reused = compile(options._replace(cache=Cache(tmp_path / "cache", "")), "reused.o")
        save.warnings = sorted((each.line, each.cause[:11]) for each in reused[1].warnings)
        done = WHOLE if WHOLE in work else {*work} - {"part"}
        assert reused == compile(options, "whole.o")
        return done

    return save


@pytest.mark.parametrize(
    ("old", "new", "compiled"),
    [
        ("n + 2", "n+2 /* a\ncomment */", NOTHING),
        ("n + 2", "n * 5", {"draft", "two"}),
        ("n + 2", "n + 99", {"two"}),
        ("level = 1", "level = 300", {"draft", "one"}),  # It gets a warning.
        ("void one", "void added(void) { row[0]++; }\nvoid one", {"draft", "added"}),
        ("void one(void) { level = 1; }", "", {"draft"}),
        ("void three", "const uint8_t table[] = {1};\nvoid three", {"draft"}),
        ("return n + 2;", '{ use("a"); use("b"); } return 0;', {"draft", "two"}),
        (
            "return n + 2;",
            "static uint8_t count; return count += n;",
            {"draft", "two", "(start-up)"},
        ),
        ("return n + 2;", '__asm__("nop"); return n;', {"draft", "two"}),
        (
            "return n + 2;",
            "uint8_t no = 0; for (; n; n--) if (no) use(0); return 0;",
            {"draft", "two"},
        ),
        ("return n + 2;", '__asm__("_label::\\n nop"); return n;', WHOLE),
        ("return n + 2;", "\n#pragma opt_code_size\nreturn n;", WHOLE),
        ("uint8_t level", "uint16_t level", {"draft", "one", "three"}),
        ("void one", "extern void more(uint8_t level); enum { NEW };\nvoid one", {"draft"}),
        ("void one", "#pragma opt_code_size\nvoid one", WHOLE),
    ],
)
def test_an_edit_compiles_only_what_it_changed(save, old, new, compiled):
    assert save(FILE) == WHOLE
    assert save(FILE.replace(old, new)) == compiled
    assert save(FILE) == NOTHING


@pytest.mark.parametrize(
    ("harmless", "taking"),
    [
        ("level = 1;", "use(&level);"),
        ("level = 1;", "use(&((level)));"),
        ("*row = *row & level;", "*row = *row & level; use(&level);"),
        ("*row = (*row) & level;", "*row = (*row) & level; use((char *)&level);"),
        ("level = 1;", "if (*row) ; else &level;"),
        ("{ char level; use(&level); }", "{ use(&level); }"),
        ("{ char level; use(0); use(&level); }", "{ { char level; use(0); } use(&level); }"),
    ],
)
def test_taking_an_address_changes_the_code_of_a_later_function(save, tmp_path, harmless, taking):
    def size_of_last():
        [area] = [
            each
            for each in read_objects([tmp_path / "whole.o"])[0][0].areas
            if each.name == "_CODE"
        ]
        return area.size - max(label.offset for label in area.labels)

    text = FILE.replace("level = n; while", "while").replace("row[level]", "n") + LAST
    save(text.replace("level = 1;", harmless))
    before = size_of_last()
    text = text.replace("level = 1;", taking)
    assert save(text) == {"draft", "one", "last"}
    assert size_of_last() != before
    assert save(text.replace("+ 9", "+ 8")) - {"draft"} == {"last"}


@pytest.mark.parametrize(
    ("before", "old", "new", "body"),
    [
        ("typedef char T; struct s { T a, b; } v;", "char", "long", "v.b = 1;"),
        ("typedef struct S S; extern S *p; struct S { char a, b; };", "a, b", "b, a", "p->b = 1;"),
        ("typedef char A; typedef A B[2]; B *p;", "char", "int", "p++;"),
        ("typedef char (*F)(char); F f;", "(char)", "(int)", "f(1);"),
        ("enum { A, B }; enum { C = B + 1 };", "A, B", "B, A", "level = C;"),
        ("char t[3]; enum { N = sizeof t };", "3", "4", "level = N;"),
        ("void g(char), h(char);", "h(char)", "h(int)", "h(1);"),
        ("char _Alignas(1) v;", "char", "long", "v++;"),
        ("char *g(void), v;", ", v", ", *v", "v++;"),
        ("typedef char T; extern T (v);", "char", "int", "v++;"),
        (
            "void g(void); void g(void);",
            "void g(void); void g(void)",
            "void g(void) __banked",
            "g();",
        ),
        (
            "inline char a(void) { return 1; } inline char b(void) { return a(); }",
            "1",
            "2",
            "level = b();",
        ),
        ("extern const char k; const char k = 1;", "1", "2", "level = k;"),
        ("char v, w; char *p = &w;", "&w", "&v", "v = level; v = 2;"),
        ("int printf(const char *, ...); int put(const char *);", "put", "puts", 'printf("a\\n");'),
    ],
)
def test_a_function_follows_each_declaration_that_it_leads_to(save, before, old, new, body):
    def text(declarations):
        return f"{FILE}{declarations}\nvoid last(void) {{ {body} }}\n"

    save(text(before))
    assert save(text(before.replace(old, new))) == {"draft", "last"}


@pytest.mark.parametrize(
    "code",
    [
        "if (N) use(0);",
        "level = level * N / n;",
        'if (N) use("text");',
        "static uint8_t seed = N; level = seed++;",
        "uint8_t is_on = N; for (; n; n--) if (is_on) use(0);",
        "const uint8_t table[] = {N, 2, 3, 4, 5}; use(table);",
    ],
)
def test_a_number_can_change_the_symbols_and_the_data(save, code):
    for number in "0310":
        save(FILE.replace("return n + 2;", code.replace("N", number) + " return n;"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_numbers_give_the_object_of_a_whole_compile(save, seed):
    file = RandomFile(random.Random(seed))
    for _ in range(6):
        save(str(file))
        file.retune()


def test_a_number_that_decides_whether_an_address_is_taken_reaches_later_functions(save):
    text = FILE.replace("level = 1;", "use(0 ? &level : 0);") + LAST
    save(text)
    assert save(text.replace("0 ? &", "1 ? &")) != {"one"}


def test_a_number_beside_a_call_and_an_address_needs_no_draft(save):
    text = FILE + "void last(void) { row[0] = two(4); use(&level); }\n"
    save(text)
    assert save(text.replace("two(4)", "two(5)")) == {"last"}


def test_kept_functions_follow_their_strings_and_statics_to_new_numbers(save):
    text = FILE + 'void four(void) { static uint8_t n = 4; use(&n); use("x"); use("y"); }\n'
    save(text)
    edited = text.replace("return n + 2;", '{ use("y"); } { use("z"); } return n;')
    assert save(edited) == {"draft", "two"}
    assert save(edited.replace("n = 4", "n = 5")) == {"draft", "four", "(start-up)"}


@pytest.mark.parametrize("inline", ["inline", "static inline"])
def test_each_inlined_call_has_a_static_of_its_own(save, inline):
    text = f"{FILE}{inline} char next(void) {{ static char seed = 42; return seed++; }}\n"
    text += "void four(void) { level = next(); }\nvoid five(void) { row[0] = 5; }\n"
    save(text)
    assert {"five", "(start-up)"} <= save(text.replace("= 5;", "= next();"))
    assert save(text.replace("level = next()", "level = 4")) != NOTHING


def test_an_and_ties_no_functions_together(save):
    text = FILE.replace("n + 2", "2 + n & level") + LAST
    save(text)
    assert save(text.replace("2 + n", "3 + n")) == {"two"}


def test_locals_that_are_named_like_members_tie_no_functions_together(save):
    text = "typedef struct { char n, to; } pair; pair one_pair;\n" + FILE.replace("n + 2", "2 + n")
    save(text)
    assert save(text.replace("2 + n", "3 + n")) == {"two"}


def test_a_struct_that_is_copied_reaches_later_functions(save):
    text = FILE + "typedef struct { char x; } S; typedef S T; T a, b; void give(T *);\n"
    text += "void four(void) { level = 4; }\nvoid five(void) { b = a; }\n"
    save(text)
    assert save(text.replace("level = 4", "a = b")) == {"draft", "four", "five"}


def test_the_members_of_a_struct_tie_no_functions_together(save):
    text = FILE + "struct { char x, y; } hero;\nvoid four(void) { hero.x = 1; }\n"
    text += "void five(void) { hero.y = hero.x; }\n"
    save(text)
    assert save(text.replace("hero.x = 1", "hero.y = 2")) == {"draft", "four"}


def test_a_crash_of_the_compiler_shows_the_errors_before_it(save):
    with pytest.raises(CartsmithError, match=r"a\.c:10: .*error"):
        save(FILE + "struct { char a; } s; void four(void) { static char c = s; level = c; }")


def test_warnings_move_with_their_lines(save):
    text = FILE.replace("{ level = 1; }", "{ uint8_t unused; level = 1; }")
    save(text)
    assert save.warnings == [(4, "warning 85:")]
    assert save(f"/* two\nlines */\n{text}") == NOTHING
    assert save.warnings == [(6, "warning 85:")]
    assert save("\n" + text.replace("n + 2", "n + 3")) == {"draft", "two"}
    assert save.warnings == [(5, "warning 85:")]
    # Which half of a broken line has the warning is for the compiler to say.
    assert save(text.replace("unused;", "unused;\n")) == {"draft"}
    assert save.warnings == [(5, "warning 85:")]


@pytest.mark.parametrize(
    "doubt",
    [
        "uint8_t no = 0; for (; n; n--) if (no) level++;",
        "uint8_t four = 4, zero = 0; if (n) level = 2; *row = four / zero;",
        "const char *text = 0; char *open = text; use(open);",
    ],
)
def test_warnings_of_the_optimiser_need_no_second_draft(save, work, doubt):
    text = FILE.replace("return n + 2;", f"{doubt}\nreturn 2;")
    save(text)
    lines = [line for line, _ in save.warnings]
    assert lines
    for old, new, name in (("level = 1", "level = 2", "one"), ("return 2", "return 3", "two")):
        text = "\n" + text.replace(old, new)
        assert save(text) == {"draft", name}
        assert work.count("draft") == 1
        assert [line for line, _ in save.warnings] == (lines := [line + 1 for line in lines])


def test_a_warning_after_a_block_of_assembly_is_where_the_compiler_puts_it(save):
    block = "uint8_t k;\n__asm\nnop" + "\n" * 12 + "nop\n__endasm;\nif (n) k = 1;\nreturn k;"
    text = FILE.replace("return n + 2;", block)
    save(text)
    assert save(text.replace("k = 1", "k = 4")) == {"draft", "two"}
    assert [cause for _, cause in save.warnings] == ["warning 84:"]


def test_with_werror_a_new_warning_fails(save):
    save(FILE, flags=("--Werror",))
    assert save(FILE.replace("n + 2", "n + 3"), flags=("--Werror",)) == {"two"}
    with pytest.raises(CartsmithError, match="unreferenced"):
        save(FILE.replace("n + 2", "3"), flags=("--Werror",))


@pytest.mark.parametrize("mistake", ["return missing;", "return n +;", '__asm__("nonsense");'])
def test_an_error_is_that_of_a_whole_compile(save, toolchain, tmp_path, mistake):
    save(FILE)
    for lead in ("", "\n\n"):
        text = lead + FILE.replace("return n + 2;", mistake)
        with pytest.raises(CartsmithError) as reused:
            save(text)
        with pytest.raises(CartsmithError) as whole:
            compile_source(toolchain, tmp_path / "a.c", tmp_path / "a.o", CompileOptions(tmp_path))
        assert reused.value.problems == whole.value.problems
    assert save(FILE.replace("n + 2", "n - 3")) == {"draft", "two"}


def test_the_debug_profile_compiles_whole_files_when_lines_move(save):
    text = FILE.replace("void one", "static void one")
    assert save(text, debug=True) == WHOLE
    assert save(text.replace("n + 2;", "n + 2; // same lines"), debug=True) == NOTHING
    assert save("\n" + text, debug=True) == WHOLE
    assert save(text.replace("n + 2", "n + 3"), debug=True) == WHOLE


def test_clones_and_variants_share_but_other_flags_do_not(save, tmp_path):
    save(FILE)
    assert save(FILE, tmp_path / "clone", defines=(("UNUSED", "1"),)) == NOTHING
    assert save(FILE, flags=("--opt-code-size",)) == WHOLE
    rule = "replace {{\n\tinc\ta\n\tinc\ta\n}} by {{\n\tadd\ta, #{}\n}}\n".format
    for number in (2, 3):
        write(tmp_path, {"rules.txt": rule(number)})
        assert save(FILE, flags=("--peep-file", "rules.txt")) == WHOLE


def test_a_file_that_inline_assembly_includes_is_read_again(save, tmp_path):
    text = FILE + 'void data(void) __naked { __asm__(".incbin \\"data.bin\\""); }\n'
    for content, compiled in (("old", WHOLE), ("new", NOTHING)):
        write(tmp_path, {"data.bin": content})
        assert save(text) == compiled


def test_an_unknown_compiler_compiles_whole_files(save, monkeypatch):
    save(FILE)
    monkeypatch.setattr(splice, "_KNOWN_REVISIONS", range(1))
    assert save(FILE.replace("n + 2", "n + 3")) == WHOLE


def test_a_source_saved_during_its_compile_does_not_poison_the_cache(save, tmp_path, monkeypatch):
    preprocess = CCompiler.preprocess

    def then_saved(self):
        result = preprocess(self)
        write(tmp_path, {"a.c": FILE.replace("n + 2", "n + 9")})
        return result

    with monkeypatch.context() as patch, pytest.raises(AssertionError):
        patch.setattr(CCompiler, "preprocess", then_saved)
        save(FILE)
    assert save(FILE) == NOTHING


def test_random_edits_give_the_rom_of_no_cache(toolchain, tmp_path, monkeypatch, work):
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", toolchain.name)
    monkeypatch.setenv("CARTSMITH_OBJECT_CACHE", str(tmp_path / "cache"))
    rest = "void far_away(const void *p) { p; }\nvoid elsewhere(char n) { n; }\nchar outside;\n"
    cart = "name: game\nmapper: MBC5\nsources: ['*.c']\n"
    write(tmp_path, {"cart.yaml": cart, "main.c": rest + "void main(void) {}\n"})

    def built(folder, cache):
        rom = build(tmp_path, build_dir=tmp_path / folder, cache=cache).roms["dual"]
        return [rom.with_suffix(suffix).read_bytes() for suffix in (".gb", ".sym", ".map")]

    for seed in range(SEEDS):
        source = RandomFile(random.Random(seed))
        for _ in range(8):
            write(tmp_path, {"edited.c": str(source)})
            assert built("reused", True) == built("whole", False), f"seed {seed}:\n{source}"
            source.edit()
    assert "draft" in work


def test_no_cache_compiles_everything_and_leaves_the_cache_alone(tmp_path):
    root, cache = make_tiny(tmp_path / "game"), tmp_path / "cache"

    def compiled(*flags):
        env = {"CARTSMITH_OBJECT_CACHE": str(cache)}
        return command("cartsmith", "build", *flags, cwd=root, env=env).stdout.count("compile ")

    sources = compiled()
    assert any(cache.iterdir())
    cache.rename(tmp_path / "before")
    assert compiled("--no-cache") == sources > 0
    assert not cache.exists()
    assert compiled() == 0
