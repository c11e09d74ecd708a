"""Follows `.include` and `.incbin`, since the assembler does not report what it reads.

It tries a name in its working folder, then beside the including file, then in each -I folder.
"""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cartsmith.base.search import Search
from cartsmith.toolchain.dependencies import normal, read_input

# Anywhere before a comment. The assembler takes any character as the quote.
_DIRECTIVE = re.compile(
    rb"^(?P<lead>[^;\n]*?\.(?P<word>include|incbin)[ \t]+)"
    rb"(?:\^?(?P<quote>[^\w\s])(?P<name>.+?)(?P=quote)|(?P<bare>[^\s,;]+))",
    re.MULTILINE | re.IGNORECASE,
)
_MAY_INCLUDE = re.compile(rb"\.inc[lb]", re.IGNORECASE)
_SUBSTITUTES = re.compile(rb"\.(macro|irp|define)", re.IGNORECASE)
_ARGUMENT = re.compile(rb'"([^"\n]+)"|\^(\S)(.+?)\2|([^\s,;"]+)')
# In a macro, 'NAME' joins an argument to the text around it.
_JOINED = re.compile(r"'\w+'?")


@dataclass
class Includes:
    """All that may be read, at any depth: a name that is in several of the folders counts in each,
    and so does one in a false `.if`. `texts` holds the files that are assembly.
    """

    folders: list[Path]
    files: dict[Path, None] = field(default_factory=dict)
    texts: dict[Path, bytes] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)

    @property
    def search(self) -> Search:
        folders = dict.fromkeys([*self.folders, *(file.parent for file in self.texts)])
        return Search(tuple(map(str, folders)), tuple(sorted(self.names)))

    def places(self, name: str, includer: Path | None) -> list[Path]:
        """The files of that name, the one that the assembler takes first."""
        root, *rest = self.folders
        folders = [root, *([includer.parent] if includer else []), *rest]
        return [normal(folder / name) for folder in folders if os.path.isfile(folder / name)]  # noqa: PTH113

    def follow(self, text: bytes, includer: Path | None = None) -> None:
        for found in _directives(text):
            self._add(_name_in(found), found["word"], includer)

    def follow_macros(self, source: bytes) -> None:
        """A name that is no file may be a macro's parameter: then any word could be its value."""
        texts = [source, *self.texts.values()]
        unknown = {
            (_name_in(found), found["word"])
            for text in texts
            for found in _directives(text)
            if not self.places(_name_in(found), None)
        }
        if unknown and any(map(_SUBSTITUTES.search, texts)):
            matches = [match for text in texts for match in _ARGUMENT.findall(text)]
            words = {os.fsdecode(quoted or fenced or bare) for quoted, _, fenced, bare in matches}
            for operand, directive in sorted(unknown):
                lead, *rest = _JOINED.split(operand)
                for word in sorted(words):
                    name = word.join([lead, *rest]) if rest else word
                    if self.places(name, None):
                        self._add(name, directive, None)

    def _add(self, name: str, directive: bytes, includer: Path | None) -> None:
        self.names.add(name)
        for file in self.places(name, includer):
            self.files[file] = None
            if directive.lower() == b"include" and file not in self.texts:
                self.texts[file] = read_input(file)
                self.follow(self.texts[file].removeprefix(codecs.BOM_UTF8), file)


def find_includes(source: bytes, folders: Sequence[Path]) -> Includes:
    """`folders` starts with the assembler's working folder."""
    includes = Includes(list(folders))
    includes.follow(source)
    includes.follow_macros(source)
    return includes


def without_marks(source: bytes, includes: Includes, scratch: Path, scratch_name: Path) -> bytes:
    """The assembler stops at a byte-order mark. If an included file has one, this copies them all
    into `scratch` without it, and returns a source that includes the copies.
    """
    if not any(text.startswith(codecs.BOM_UTF8) for text in includes.texts.values()):
        return source
    copies = {file: f"included-{number}.inc" for number, file in enumerate(includes.texts)}

    def redirected(text: bytes, includer: Path | None) -> bytes:
        def redirect(found: re.Match[bytes]) -> bytes:
            for file in includes.places(_name_in(found), includer)[:1]:
                is_copied = found["word"].lower() == b"include"
                path = scratch_name / copies[file] if is_copied else file
                return found["lead"] + b'"' + os.fsencode(path.as_posix()) + b'"'
            return found[0]

        return _DIRECTIVE.sub(redirect, text.removeprefix(codecs.BOM_UTF8))

    for file, name in copies.items():
        (scratch / name).write_bytes(redirected(includes.texts[file], file))
    return redirected(source, None)


def _directives(text: bytes) -> list[re.Match[bytes]]:
    # Most sources have none, and the short pattern says so much sooner.
    return list(_DIRECTIVE.finditer(text)) if _MAY_INCLUDE.search(text) else []


def _name_in(directive: re.Match[bytes]) -> str:
    return os.fsdecode(directive["name"] or directive["bare"])
