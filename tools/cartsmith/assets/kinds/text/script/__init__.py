"""Reads a `text` entry's lines, from a sheet or from .po files. Both readers give a `Script`."""

from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.text.script import from_po, from_sheet
from cartsmith.assets.kinds.text.script.lines import Line, Script, Translation
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.sheet import raise_problems
from cartsmith.base.text.yamlfile import shown
from cartsmith.base.warned import keeping_warnings

__all__ = ["Line", "Script", "Translation", "read_ids", "read_script"]

_PO_SUFFIXES = ".po", ".pot"


def read_ids(asset: Asset) -> list[str]:
    return from_po.read_ids(asset) if _is_po(asset) else from_sheet.read_ids(asset)


def read_script(asset: Asset) -> Script:
    """Raises CartsmithError, unless there are lines and each has a text to fall back on."""
    script = from_po.read_script(asset) if _is_po(asset) else from_sheet.read_script(asset)
    if not script.lines:
        raise CartsmithError("there is no line of text in it", file=asset.file)
    first = script.languages[0]
    lacking = _lacking(script, script.fallback)
    if (lacking or script.fallback in script.languages) and not _lacking(script, first):
        return script._replace(fallback=first)
    with keeping_warnings(lambda: script.warnings):
        raise_problems(
            line.places[script.fallback].problem(
                f"{shown(line.id)} has no text in {script.fallback}",
                "the others fall back on this language; if they should not, "
                "put the right one first in 'languages'",
            )
            for line in lacking
        )
    return script


def _lacking(script: Script, language: str) -> list[Line]:
    return [line for line in script.lines if language not in line.translations]


def _is_po(asset: Asset) -> bool:
    others = [file for file in asset.files if file.suffix.lower() not in _PO_SUFFIXES]
    if others and len(asset.files) > 1:
        hint = "a sheet has all of its languages in one file, so it needs an entry of its own"
        raise CartsmithError("this is not a .po file", file=others[0], hint=hint)
    return not others
