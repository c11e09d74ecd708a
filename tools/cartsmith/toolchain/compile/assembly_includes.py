"""Follows `.include` and `.incbin`, since the assembler does not report what it reads.

It tries a name in its working folder, then in each -I folder, but not beside an included file.
"""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cartsmith.base.files.search import Search
from cartsmith.toolchain.programs.dependencies import normal, read_input
from cartsmith.toolchain.programs.process import decode_name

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


@dataclass(eq=False, repr=False)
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
        return Search(tuple(map(str, self.folders)), tuple(sorted(self.names)))

    def places(self, name: str) -> list[Path]:
        """The files of that name, the one that the assembler takes first."""
        return [normal(folder / name) for folder in self.folders if os.path.isfile(folder / name)]

    def follow(self, text: bytes) -> None:
        for found in _directives(text):
            self._add(_name_in(found), found["word"])

    def follow_macros(self, source: bytes) -> None:
        """A name that is no file may be a macro's parameter: then any word could be its value."""
        texts = [source, *self.texts.values()]
        unknown = {
            (_name_in(found), found["word"])
            for text in texts
            for found in _directives(text)
            if not self.places(_name_in(found))
        }
        if unknown and any(map(_SUBSTITUTES.search, texts)):
            matches = [match for text in texts for match in _ARGUMENT.findall(text)]
            words = {
                decode_name(quoted or fenced.strip(b'"') or bare)
                for quoted, _, fenced, bare in matches
            }
            for operand, directive in sorted(unknown):
                lead, *rest = _JOINED.split(operand)
                for word in sorted(words):
                    name = word.join([lead, *rest]) if rest else word
                    if self.places(name):
                        self._add(name, directive)

    def _add(self, name: str, directive: bytes) -> None:
        self.names.add(name)
        for file in self.places(name):
            self.files[file] = None
            if directive.lower() == b"include" and file not in self.texts:
                self.texts[file] = read_input(file)
                self.follow(self.texts[file].removeprefix(codecs.BOM_UTF8))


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

    def redirect(found: re.Match[bytes]) -> bytes:
        places = includes.places(_name_in(found))
        if not places or found["word"].lower() != b"include":
            return found[0]
        return b'%b"%b"' % (
            found["lead"],
            os.fsencode((scratch_name / copies[places[0]]).as_posix()),
        )

    for file, name in copies.items():
        text = includes.texts[file].removeprefix(codecs.BOM_UTF8)
        (scratch / name).write_bytes(_DIRECTIVE.sub(redirect, text))
    return _DIRECTIVE.sub(redirect, source)


def _directives(text: bytes) -> list[re.Match[bytes]]:
    # Most sources have none, and the short pattern says so much sooner.
    return list(_DIRECTIVE.finditer(text)) if _MAY_INCLUDE.search(text) else []


def _name_in(directive: re.Match[bytes]) -> str:
    return decode_name(directive["name"] or directive["bare"])
