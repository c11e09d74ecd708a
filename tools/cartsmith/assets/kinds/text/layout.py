"""Checks each line of a script in each language, and fits it to the box."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.text import markup
from cartsmith.assets.kinds.text.keys import Options
from cartsmith.assets.kinds.text.lettering import Lettering
from cartsmith.assets.kinds.text.markup import MOST_PLACEHOLDERS, PAGE_BREAK, MarkupError
from cartsmith.assets.kinds.text.script import Line, Script, Translation, read_script
from cartsmith.assets.kinds.text.script.languages import language_name
from cartsmith.assets.kinds.text.wrapping import TooWideError, Wrapper
from cartsmith.base.errors import CartsmithError, Problem, suspecting
from cartsmith.base.text.sheet import raise_problems
from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.base.warned import keeping_warnings

# At two bytes a character, a line still fits a bank with room to spare.
LONGEST_LINE = 4000
_MOST_LANGUAGES = 255
_GAPS_SHOWN = 5


class Placeholder(NamedTuple):
    name: str
    mark: str
    room: int


class Layout(NamedTuple):
    """`texts` has, for each language that is built, every line with its breaks and marks."""

    script: Script
    lettering: Lettering
    placeholders: Sequence[Placeholder]
    value_characters: str
    texts: dict[str, list[str]]
    warnings: Sequence[Problem]


def lay_out(asset: Asset) -> Layout:
    lettering, script = Lettering(asset), read_script(asset)
    warnings = list(script.warnings)
    with suspecting(lettering.typeface.read), keeping_warnings(lambda: warnings):
        languages = _languages(asset, script, warnings)
        names = _placeholder_names(script)
        warnings += _unused_rooms(asset, names)
        warnings += (each for language in languages for each in _gaps(script, language))
        characters = lettering.value_characters() if names else ""
        placeholders = [
            Placeholder(name, mark, lettering.room(name, characters))
            for name, mark in zip(names, markup.PLACEHOLDERS, strict=False)
        ]
        fitter = _Fitter(asset.options, script.fallback, lettering, placeholders)
        raise_problems(each for line in script.lines for each in fitter.fit(line, languages))
    texts = {
        language: [
            fitter.fitted[_translation(script.fallback, line, language).text]
            for line in script.lines
        ]
        for language in languages
    }
    return Layout(script, lettering, placeholders, characters, texts, warnings)


def _translation(fallback: str, line: Line, language: str) -> Translation:
    return line.translations.get(language) or line.translations[fallback]


def _languages(asset: Asset, script: Script, warnings: list[Problem]) -> Sequence[str]:
    """Those to build: the entry's, or as many of cart.yaml's as it has."""
    if len(script.languages) > _MOST_LANGUAGES:
        cause = f"it has {len(script.languages)} languages, and the limit is {_MOST_LANGUAGES}"
        raise CartsmithError(cause, file=asset.file, hint="choose some with 'languages'")
    wanted = dict.fromkeys(map(language_name, asset.options.cart_languages))
    built = [each for each in wanted if each in script.languages] if wanted else script.languages
    built = built or script.languages[:1]
    for language in (each for each in wanted if each not in built):
        nearest = suggest(language, script.languages)
        cause = f"cart.yaml asks for {language}, which {asset.name} lacks, so it shows {built[0]}"
        hint = f"did you mean '{nearest}'?" if nearest else "translate it, or add 'silence: true'"
        warnings.append(Problem.warning(cause, asset.file, hint=hint))
    return built


def _placeholder_names(script: Script) -> list[str]:
    """Those of the source language, which every translation must share."""
    names: set[str] = set()
    for source in (line.translations[script.fallback] for line in script.lines):
        try:
            names.update(markup.placeholders_in(source.text))
        except MarkupError:
            continue  # It is reported with the other mistakes of the lines.
        if len(names) > MOST_PLACEHOLDERS:
            cause = f"the entry has more placeholders than the limit of {MOST_PLACEHOLDERS}"
            raise CartsmithError([source.problem(cause, "use one name in several lines")])
    return sorted(names)


def _unused_rooms(asset: Asset, names: Sequence[str]) -> Iterator[Problem]:
    for name in (each for each in asset.options.rooms if each not in names):
        nearest = suggest(name, names)
        hint = f"did you mean '{nearest}'?" if nearest else "remove it from 'placeholders'"
        yield Problem.warning(
            f"no line has {{{name}}}", asset.options.manifest, asset.line, hint=hint
        )


def _gaps(script: Script, language: str) -> Iterator[Problem]:
    """The first few missing translations, and then one warning for the rest."""
    gaps = [line for line in script.lines if language not in line.translations]
    for number, line in enumerate(gaps[:_GAPS_SHOWN], 1):
        cause = f"{shown(line.id)} has no translation in {language}, so it shows {script.fallback}"
        if number == _GAPS_SHOWN < len(gaps):
            cause += f"; so do {len(gaps) - number:,} more, which the report marks"
        yield line.places[language].warning(cause)


class _Fitter:
    """`fitted` has each text that is right, by its spelling in the file."""

    def __init__(
        self, options: Options, fallback: str, lettering: Lettering, placeholders: list[Placeholder]
    ) -> None:
        self.fitted: dict[str, str] = {}
        self._options, self._fallback, self._lettering = options, fallback, lettering
        self._marks = {each.name: each.mark for each in placeholders}
        self._spellings = {ord(each.mark): f"{{{each.name}}}" for each in placeholders}
        self._reported: set[str] = set()
        lettering.widths.update({each.mark: each.room for each in placeholders})
        self._wrapper = Wrapper(lettering.widths, options.width, options.lines)

    def fit(self, line: Line, languages: Sequence[str]) -> Iterator[Problem]:
        source = line.translations[self._fallback]
        try:
            wanted = {*markup.placeholders_in(source.text)}
        except MarkupError as error:
            yield source.problem(str(error), error.hint)
            return
        for each in dict.fromkeys(_translation(self._fallback, line, name) for name in languages):
            try:
                problem = self._compared(each, wanted) or self._fit(each)
            except MarkupError as error:
                problem = each.problem(str(error), error.hint)
            if problem:
                yield problem

    def _compared(self, translation: Translation, wanted: set[str]) -> Problem | None:
        found = {*markup.placeholders_in(translation.text)}
        if found == wanted:
            return None
        lost, new = (
            " and ".join(f"{{{name}}}" for name in sorted(names))
            for names in (wanted - found, found - wanted)
        )
        source = f"the text in {self._fallback}"
        if lost:
            cause = f"the translation has lost {lost}" + (f", and has {new}" if new else "")
            return translation.problem(cause, f"keep each placeholder as {source} spells it")
        cause = f"the translation has {new}, which {source} lacks"
        return translation.problem(cause, "the game may not have filled it in for this line")

    def _fit(self, translation: Translation) -> Problem | None:
        if (length := len(translation.text)) > LONGEST_LINE:
            cause = f"the text has {length:,} characters, and the limit is {LONGEST_LINE:,}"
            return translation.problem(cause, "make several lines of it")
        text = markup.marked(translation.text, self._marks)
        if lacking := self._lettering.lacking({*text}):
            return self._lacking(translation, lacking)
        try:
            fitted = self.fitted[translation.text] = self._wrapper.wrapped(text)
        except TooWideError as error:
            return self._too_wide(translation, error.word, error.width)
        pages, most = fitted.count(PAGE_BREAK) + 1, self._options.pages
        if most and pages > most:
            cause = f"the text takes {pages} pages, and 'pages' allows {most}"
            return translation.problem(cause, self._cure(text, "shorten it, or enlarge the box"))
        return None

    def _lacking(self, translation: Translation, lacking: list[str]) -> Problem | None:
        """Each character is reported once, where it is first met."""
        if not (new := "".join(each for each in lacking if each not in self._reported)):
            return None
        self._reported.update(new)
        code = f" (U+{ord(new):04X})" if len(new) == 1 else ""
        cause = f"the font has no glyph for {shown(new)}{code}"
        return translation.problem(cause, self._lettering.hint(new))

    def _too_wide(self, translation: Translation, word: str, width: int) -> Problem:
        cure = r"shorten it, break it with \n or a soft hyphen, or widen the box"
        if "\N{NO-BREAK SPACE}" in word:
            cure = "it has no-break spaces: type plain ones where a line may end"
        return translation.problem(
            f"{shown(word.translate(self._spellings))} is {width} pixels wide, "
            f"and cannot fit the box of {self._options.width}",
            self._cure(word, cure),
        )

    def _cure(self, text: str, usual: str) -> str:
        rooms = [
            f"{{{name}}} keeps {self._lettering.widths[mark]} pixels"
            for name, mark in self._marks.items()
            if mark in text
        ]
        return f"{usual}; {' and '.join(rooms)}, which 'placeholders' can lower" if rooms else usual
