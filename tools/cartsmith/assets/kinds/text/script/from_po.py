"""Reads a script from .po files, one for each language, and perhaps a .pot.

An entry's id is its msgctxt, or else its msgid. In some projects the msgids are only ids, and the
source language has a .po like any other. In others they are the source language's text.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cartsmith.assets.ids import id_key
from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.text.script.languages import chosen, language_name
from cartsmith.assets.kinds.text.script.lines import FilePlace, Line, Place, Script, line_of
from cartsmith.assets.kinds.text.script.po_file import Catalog, Message, read_catalog
from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.base.text.yamlfile import shown, suggest

# gettext's own assumption about msgids.
_USUAL_SOURCE = "en"
# A word with a capital, such as Start, is a label's text.
_ONLY_AN_ID = re.compile(r"(?![A-Z][a-z]+$)[\w./-]*\w", re.ASCII)


class _Project(NamedTuple):
    """`messages` are those that decide which lines there are, by their ids' keys."""

    catalogs: dict[str, Catalog]
    source: str
    messages: dict[str, Message]
    has_text_in_msgids: bool


def read_ids(asset: Asset) -> list[str]:
    templates = [file for file in asset.files if file.suffix.lower() == ".pot"]
    if templates:
        return [message.id for message in read_catalog(templates[0], asset.name).messages]
    return [message.id for message in _read(asset).messages.values()]


def read_script(asset: Asset) -> Script:
    project = _read(asset)
    found = dict.fromkeys([project.source, *project.catalogs])
    hint = (
        'add a .po for it; if it is that of the msgids, put it in a header\'s "X-Source-Language"'
    )
    languages = chosen(asset.options.languages, found, asset.file, hint)
    warnings: list[Problem] = []
    current = {
        name: _current(project.catalogs.get(name), project, warnings)
        for name in dict.fromkeys([*languages, project.source])
    }
    lines = tuple(_line(key, project, current) for key in project.messages)
    return Script(tuple(languages), project.source, lines, tuple(warnings))


def _read(asset: Asset) -> _Project:
    by_language: dict[str | None, Catalog] = {}
    for file in asset.files:
        catalog = read_catalog(file, asset.name)
        if (first := by_language.setdefault(catalog.language, catalog)) is not catalog:
            what = f"in {catalog.language}" if catalog.language else "a template"
            hint = 'correct the "Language" in its header, or keep one of the two'
            cause = f"this file is {what}, and so is {display_path(first.file)}"
            raise CartsmithError(cause, file=file, hint=hint if catalog.language else "keep one")
    catalogs = {name: catalog for name, catalog in by_language.items() if name}
    template = by_language.get(None)
    fullest = template or max(catalogs.values(), key=lambda each: len(each.messages))
    has_text = _has_text_in_msgids(fullest.messages) or not catalogs
    source = next((each.source for each in by_language.values() if each.source), None)
    if not has_text and source not in catalogs:
        source = _likely_source(catalogs, asset.options.languages or ())
    source = source or _USUAL_SOURCE
    ruling = template or catalogs.get(source)
    messages: dict[str, Message] = {}
    for catalog in [ruling] if ruling else [fullest, *catalogs.values()]:
        for message in catalog.messages:
            messages.setdefault(id_key(message.id), message)
    return _Project(catalogs, source, messages, has_text)


def _has_text_in_msgids(messages: Sequence[Message]) -> bool:
    texts = sum(each.has_context or not _ONLY_AN_ID.fullmatch(each.msgid) for each in messages)
    return 2 * texts >= len(messages)


def _likely_source(catalogs: dict[str, Catalog], wanted: Sequence[str]) -> str:
    """The one with the most text. English has only those listed before it for rivals."""
    rivals = [name for name in map(language_name, wanted) if name in catalogs]
    if _USUAL_SOURCE not in catalogs:
        rivals += catalogs
    elif _USUAL_SOURCE in rivals:
        rivals = [_USUAL_SOURCE, *rivals[: rivals.index(_USUAL_SOURCE)]]
    else:
        return _USUAL_SOURCE
    return max(rivals, key=lambda name: sum(bool(each.text) for each in catalogs[name].messages))


def _current(
    catalog: Catalog | None, project: _Project, warnings: list[Problem]
) -> dict[str, Message]:
    """Its messages by their ids' keys. Those that the source has moved on from get a warning."""
    messages, unknown, outdated = {}, [], []
    for message in catalog.messages if catalog else ():
        original = project.messages.get(key := id_key(message.id))
        if original is None:
            unknown.append(message)
        elif message.text and original.has_context and _differ(message, original):
            outdated.append(message)
            messages[key] = message._replace(text="")
        else:
            messages[key] = message
    if unknown:
        nearest = suggest(unknown[0].id, (each.id for each in project.messages.values()))
        hint = f"did you mean {shown(nearest)}?" if nearest else "delete it, or run msgmerge"
        warnings.append(_left_out(unknown, f"is no line of the {project.source} text", hint))
    if outdated:
        why = f"translates a msgid that has changed in the {project.source} text"
        warnings.append(_left_out(outdated, why, "bring it up to date, as msgmerge helps to"))
    return messages


def _differ(message: Message, original: Message) -> bool:
    return message.has_context and message.msgid.split() != original.msgid.split()


def _left_out(messages: Sequence[Message], why: str, hint: str) -> Problem:
    more = f", with {len(messages) - 1:,} more like it" if len(messages) > 1 else ""
    cause = f"{shown(messages[0].id)} {why}, so it is left out{more}"
    return messages[0].msgid_place.warning(cause, hint)


def _line(key: str, project: _Project, current: dict[str, dict[str, Message]]) -> Line:
    original = project.messages[key]
    texts: dict[str, tuple[str, Place]] = {}
    for language, messages in current.items():
        own = messages.get(key)
        has_msgid = language == project.source and project.has_text_in_msgids
        if has_msgid and not (own and own.text):
            texts[language] = original.msgid, original.msgid_place
        elif own:
            texts[language] = own.text, own.place
        else:
            texts[language] = "", FilePlace(project.catalogs[language].file)
    return line_of(original.id, texts)
