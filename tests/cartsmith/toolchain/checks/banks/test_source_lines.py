import pytest

from cartsmith.toolchain.checks.banks.source_lines import SourceText


@pytest.mark.parametrize(
    "before",
    [
        "; a /* b\n\n",
        "/* ; Far\n Far */\n",
        ' db "/*" ; Far\n\n',
    ],
)
def test_the_first_comment_or_string_of_assembly_hides_the_others(tmp_path, before):
    (file := tmp_path / "a.asm").write_text(f"Near:\n{before} call Far\n; c */ Far\n")
    source = SourceText(file)
    assert (source.line_of("Near", "Far"), source.last_line_with("Far")) == (4, 4)
