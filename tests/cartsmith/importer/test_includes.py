"""Only a true comment hides an #include."""

import pytest

from tests.cartsmith.importer.projects import imported

INCLUDE = '#include "WANTED.h"\n'


@pytest.mark.parametrize(
    ("name", "code", "is_seen"),
    [
        ("a.c", f'const char a[] = "levels/*.txt";\n{INCLUDE}/* end */\n', True),
        ("a.c", f'const char a[] = "\\"/*";\n{INCLUDE}/* end */\n', True),
        ("a.c", f'const char a = \'"\', b[] = "/*";\n{INCLUDE}/* end */\n', True),
        ("a.c", f"// levels/*.txt\n{INCLUDE}/* end */\n", True),
        ("a.c", f'const char a[] = "http://a"; /*\n{INCLUDE}*/\n', False),
        ("a.c", f'/* "\n{INCLUDE}" */\n', False),
        ("a.s", '; levels/*.txt\n.include "WANTED.h"\n; */\n', True),
        ("a.s", '.ascii ";/*"\n.include "WANTED.h"\n; */\n', True),
        ("a.s", '.include "notes.inc"\n', True),
        ("a.asm", '/*\nINCLUDE "WANTED.h"\n*/\n', False),
    ],
)
def test_what_only_looks_like_a_comment(tmp_path, name, code, is_seen):
    files = {"make.bat": f"lcc -o a.gb {name}", name: code, "wanted.h": ""}
    files["notes.inc"] = '; levels/*.txt\n.include "WANTED.h"\n; */\n'
    assert ("aliases" in imported(tmp_path, files).cart) == is_seen


@pytest.mark.parametrize(
    ("name", "code", "is_seen"),
    [
        ("a.c", 'const char a[] = "http://a"; INCBIN(b, "obj/a.bin")\n', True),
        ("a.s", '; .incbin "obj/a.bin"\n', False),
    ],
)
def test_an_incbin_after_the_mark_of_a_comment(tmp_path, name, code, is_seen):
    script = f"python pack.py -o obj/a.bin\nlcc -o a.gb {name}"
    imported(tmp_path, {"build.sh": script, name: code, "pack.py": ""})
    assert (tmp_path / "dodo.py").exists() == is_seen
