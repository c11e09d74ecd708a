"""The labels that tie each line of a source to its address."""

import pytest

from cartsmith.toolchain.describe.marks import LOCAL_LABEL, mark_assembly


@pytest.mark.parametrize("start", ["MACRO wait", "wait: MACRO", "wait : macro"])
def test_a_macro_gets_no_mark_in_the_syntax_of_any_release(tmp_path, start):
    (source := tmp_path / "a.asm").write_text(f"Start:\n{start}\n nop\nENDM\n wait\n ret\n")
    marked = mark_assembly(source, [], LOCAL_LABEL)
    assert [each.number for each in marked.lines] == [5, 6]
    assert f"\n{start}\n nop\nENDM\n".encode() in marked.text
