"""Reads `rules`: commands of the game's own that make files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import TEXT, TEXTS, Either, Key, Keys, ListOf
from cartsmith.project.cart.entries import Entry
from cartsmith.project.cart.values import check_output, fill_in, read_glob
from cartsmith.project.files import globs
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.layout import GENERATED_NAME

RULE_KEYS: Keys = {
    "each": Key(TEXTS, "Files, folders or patterns. The command runs once for each file."),
    "exclude": Key(TEXTS, "Files, folders or patterns to leave out of `each`."),
    "inputs": Key(TEXTS, "All other files, folders or patterns that the command reads."),
    "run": Key(
        ListOf(Either(TEXT, TEXTS)),
        "A list of words, or several such commands. Takes {input}, {stem}, {folder} and {output}.",
        required=True,
    ),
    "outputs": Key(
        TEXTS, "Every file that the command writes, counted from build/generated.", required=True
    ),
}

_NEEDS_EACH = re.compile(r"\{(input|stem|folder)\}")
_SEPARATORS = re.compile(r"""[\s<>|&;()'",]+""")
# What may come before a file's name in a word. rgbgfx takes a format, as in `-c gpl:hero.gpl`.
_OPTION = re.compile(r"^(?:[^=]*=|@|-[A-Za-z])?(?:[A-Za-z]{3}:)?")


@dataclass(frozen=True)
class Rule:
    """One run of a rule's commands, with their words filled in. Only `required` inputs must exist.

    If it `lists_inputs`, its author vouches that it reads nothing more.
    """

    commands: tuple[tuple[str, ...], ...]
    inputs: tuple[Path, ...]
    required: tuple[Path, ...]
    outputs: tuple[Path, ...]
    line: int
    lists_inputs: bool


class RuleEntry(Entry):
    def __init__(self, node: Node, files: ProjectFiles) -> None:
        fields = node.fields(*RULE_KEYS)
        each, outputs = fields["each"].items(required=False), fields["outputs"].items()
        self._commands = _read_commands(fields["run"])
        self._inputs = fields["inputs"].items(required=False)
        self._lists_inputs = fields["inputs"].present
        for key, items in (("outputs", outputs), ("each", each)):
            if fields[key].present and fields[key].ok and not items:
                fields[key].problem(f"'{key}' is empty")
        for item in (*chain(*self._commands), *self._inputs, *outputs):
            if not each and (found := _NEEDS_EACH.search(item.text())):
                item.problem(f"{found[0]} needs 'each', which names the files to run on")
        names = [check_output(item, ["stem", "folder"]) for item in outputs]
        super().__init__(node, each, names if all(item.ok for item in outputs) else [], files)
        self.excluded = fields["exclude"].items(required=False)

    def rules(self) -> Iterator[Rule]:
        fixed = [item for item in self._inputs if not _NEEDS_EACH.search(item.text())]
        for_all = [file for item in fixed for file in self._fixed_input(item)]
        placed = [item for item in self._inputs if item not in fixed]
        typed = [[self._redirected(word.text()) for word in words] for words in self._commands]
        # Most words are the same in every run. Those for the input and the output need no look.
        named_by = cache(self._named_by)
        others = [
            (at, position)
            for at, words in enumerate(typed)
            for position, word in enumerate(words)
            if word not in ("{input}", "{output}")
        ]
        for source, outputs in self.runs.items():
            values = self.values(source)
            if outputs:
                values["output"] = self._word(outputs[0])
            if source:
                values |= {"input": self._word(source), "folder": _no_option(values["folder"])}
            commands = tuple(
                tuple([fill_in(word, values) if "{" in word else word for word in words])
                for words in typed
            )
            found = [
                named_by(commands[at][word], commands[at][0] == "python") for at, word in others
            ]
            found += [self._input(item, values) for item in placed]
            # It may name its own outputs, but not as an input.
            named = [file for file in chain(*found) if file not in outputs]
            required = (*filter(None, [source]), *for_all)
            yield Rule(
                commands,
                tuple(dict.fromkeys([*required, *named])),
                required,
                outputs,
                self.node.line,
                self._lists_inputs,
            )

    def _fixed_input(self, item: Node) -> list[Path]:
        path = self.files.path(item.text().strip())
        # What assets make is not known yet. If nothing makes it, the step says so.
        if (
            path.is_relative_to(self.files.generated)
            and not globs.is_pattern(item.text())
            and not self.files.exists(path)
        ):
            return [path]
        glob = read_glob(item, self.files)
        found = self.files.matching(glob)
        others = [file for file in found if file not in self.outputs]
        return found if found == [glob.folder] else others

    def _input(self, item: Node, values: Mapping[str, str]) -> list[Path]:
        """One with a placeholder, such as `{input}.meta`, need not exist for every file."""
        typed = item.text().strip()
        if not globs.is_pattern(typed):
            name = fill_in(typed, values)
            return self.files.matching(globs.Glob(self.files.find(name) or self.files.path(name)))
        escaped = {name: globs.escape(value) for name, value in values.items()}
        return self.files.matching(self.files.glob(fill_in(typed, escaped)))

    def _named_by(self, word: str, is_python: bool) -> list[Path]:
        """The files that a word names, such as a script, also after `=`, `@` or an option.

        Python reports all else that it reads. For another program, a folder, a pattern and the
        parts of a line for `sh -c` count too.
        """
        files, found = self.files, list[Path]()
        parts = [word] if is_python else [word, *_SEPARATORS.split(word)]
        names = [name for part in dict.fromkeys(parts) for name in (part, _OPTION.sub("", part))]
        for name in filter(None, dict.fromkeys(names)):
            path = files.path(name)
            is_folder = files.is_folder(path)
            if files.exists(path) and not is_folder:
                found.append(path)
            elif (
                not is_python
                and (is_folder or globs.is_pattern(name))
                and files.root in path.parents
                and not path.is_relative_to(files.build_dir)
            ):
                glob = files.glob(name)
                found += files.matching(glob) if glob.parts or is_folder else ()
        return found

    def _word(self, path: Path) -> str:
        return _no_option(self.files.relative(path))

    def _redirected(self, word: str) -> str:
        lead, found, rest = word.partition(GENERATED_NAME)
        if found and (not lead or lead.endswith(("=", "@", ":"))) and rest[:1] in ("", "/"):
            return lead + self._word(self.files.path(found + rest)) + "/" * rest.endswith("/")
        return word


def _no_option(name: str) -> str:
    return f"./{name}" if name.startswith(("-", "@")) else name


def _read_commands(run: Node) -> list[list[Node]]:
    items = run.items()
    return list(map(_read_words, items if items and items[0].is_list else [run]))


def _read_words(command: Node) -> list[Node]:
    words = command.items()
    if command.ok and not words:
        command.problem(f"{command.name} is empty")
    if not command.is_list and words and " " in words[0].text().strip():
        hint = "write it as `[python, tools/convert.py, '{input}', '{output}']`"
        command.problem(f"{command.name} must be a list of words, since no shell splits it", hint)
    for word in words:
        if "\0" in word.text():
            word.problem("a word cannot hold a NUL")
    return words
