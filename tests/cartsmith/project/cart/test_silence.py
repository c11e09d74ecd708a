"""The key that silences the checks of banks."""

from tests.cartsmith.project.tiny import add_keys, command
from tests.files import write

FILES = {
    "cart.yaml": "name: two\nmapper: MBC5\nsources: [main.s]\n"
    "variants: {quiet: {silence: far-read}}\n",
    "main.s": " .area _CODE\n_main:: ret\n"
    " .area _CODE_1\n_one::\n call _two\n ld a, (_table)\n ret\n"
    " .area _CODE_2\n_two:: ret\n_table:: .db 1\n",
}


def test_a_name_lets_its_error_through_and_a_variant_adds_more(tmp_path):
    def stderr(*arguments, status):
        result = command("cartsmith", "build", *arguments, cwd=tmp_path)
        assert result.returncode == status
        return result.stderr

    write(tmp_path, FILES)
    both = stderr(status=1)
    assert "main.s:5: one, in bank 1, makes a plain call to two, in bank 2" in both
    assert "add `silence: [two]` to cart.yaml" in both and "[far-read]" in both
    add_keys(tmp_path, "silence: [two]")
    one = stderr(status=1)
    assert "[plain-call]" not in one and "[far-read]" in one
    assert "[far-read]" not in stderr("--variant", "quiet", status=0)
