"""Follows a shell script, or a line of a Makefile, without running anything.

Every program is taken to succeed, since that is the build that makes a ROM.
"""

import copy
import fnmatch
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, takewhile
from pathlib import Path

from cartsmith.importer.model.commands import (
    MAX_STEPS,
    Command,
    Listener,
    Operator,
    UnreadableError,
)
from cartsmith.importer.scripts import shell_syntax as syntax
from cartsmith.importer.scripts.shell_tools import answer, is_installed, passes_test, text_now
from cartsmith.importer.scripts.shell_words import Expander
from cartsmith.project.generate.programs import TOOLCHAIN_PROGRAMS

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=(.*)", re.DOTALL)
_DECLARATIONS = ("export", "local", "readonly", "declare")
_WITHOUT_EFFECT = (":", "true", "set", "trap", "unset", "shopt", "wait", "alias", "umask")
# What these print depends on no file's contents.
_ABOUT_NAMES = ("basename", "cygpath", "dirname", "echo", "find", "ls", "readlink", "realpath")
_NOWHERE = ("/dev/null", "nul", "/dev/stderr")


class _Leave(Exception):
    """`exit`, `return`, `break` or `continue`, which is its argument."""


class Shell:
    def __init__(
        self,
        listener: Listener,
        folder: Path,
        variables: Mapping[str, str],
        arguments: Sequence[str] = ("sh",),
        target: Path | None = None,
        needs: tuple[Path, ...] = (),
    ) -> None:
        self._listener, self._folder, self._purpose = listener, folder, (target, needs)
        self._variables = {name: [value] for name, value in variables.items()}
        self._variables |= {"0": [arguments[0]], "BASH_SOURCE": [arguments[0]], "?": ["0"]}
        self._set_arguments(arguments[1:])
        self._functions: dict[str, syntax.Node] = {}
        self._pushed: list[Path] = []
        self._steps = count()
        # What has been printed, while something waits to read it; and the lines left for `read`.
        self._output: list[str] | None = None
        self._input: list[str] = []
        # The operator and the file, while a whole group of commands writes to one.
        self._redirection: list[str] = []
        self._started: list[Command] = []

    def follow(self, text: str) -> None:
        self._until(("exit", "return", "break", "continue"), syntax.parse(text))

    def _until(self, words: tuple[str, ...], node: syntax.Node) -> str:
        """Follows it, and returns which of those words ended it early."""
        try:
            self._follow(node)
        except _Leave as leave:
            if leave.args[0] not in words:
                raise
            return str(leave.args[0])
        return ""

    def _follow(self, node: syntax.Node) -> bool:
        """Returns whether it succeeds."""
        if next(self._steps) > MAX_STEPS:
            raise UnreadableError("it does not end")
        match node:
            case syntax.Simple(words):
                return self._simple(words)
            case syntax.Chain(links):
                return self._pipe(links) if links[1:] and links[1][0] == "|" else self._chain(links)
            case syntax.Group(body):
                self._subshell(self._output)._until(("exit",), body)
            case syntax.Redirected(body, words):
                return self._redirected(body, list(_without_silencing(self._fields(words))))
            case syntax.If(condition, then, otherwise):
                return self._follow(then if self._holds(condition) else otherwise)
            case syntax.For(name, words, body):
                # A pattern that matched nothing is no file to work on.
                for value in (
                    each for each in self._fields(words) if not re.match(r".*\*.*\.", each)
                ):
                    self._variables[name] = [value]
                    if self._until(("break", "continue"), body) == "break":
                        break
            case syntax.While(condition, body):
                while (
                    self._follow(condition) and self._until(("break", "continue"), body) != "break"
                ):
                    pass
            case syntax.Case(word, branches):
                text = self._expander.text
                for patterns, body in branches:
                    if any(fnmatch.fnmatchcase(text(word), text(each)) for each in patterns):
                        return self._follow(body)
            case syntax.Function(name, body):
                self._functions[name] = body
        return True

    def _holds(self, condition: syntax.Node) -> bool:
        before = len(self._started)
        holds = self._follow(condition)
        for command in self._started[before:]:
            if command.program not in (*TOOLCHAIN_PROGRAMS, "make"):
                self._listener.notes.warn(command, "taken to succeed, which chose an `if`'s branch")
        return holds

    def _redirected(self, body: syntax.Node, words: list[str]) -> bool:
        outer, listener = self._redirection, self._listener
        for operator, name in zip(words[::2], words[1::2], strict=False):
            if operator == "<":
                file = listener.disk.path(name, self._folder)
                self._input = text_now(file, listener.disk, listener.notes).splitlines()
            elif operator == "<<":
                self._input = name.splitlines()
            else:
                self._redirection = [operator, name]
        try:
            return self._follow(body)
        finally:
            self._redirection = outer

    def _chain(self, links: list[tuple[str, syntax.Node]]) -> bool:
        succeeded = True
        for operator, node in links:
            if operator != ("||" if succeeded else "&&"):
                succeeded = self._follow(node) != (operator == "!")
        return succeeded

    def _pipe(self, links: list[tuple[str, syntax.Node]]) -> bool:
        nodes = [node for _, node in links]
        if self._output is None and (words := _pipeline(syntax.Chain(links))):
            return self._simple(words)
        printed: list[str] = []
        for node in nodes:
            stage = self._subshell(self._output if node is nodes[-1] else [])
            stage._input = "".join(printed).replace("\0", "\n").splitlines()
            stage._until(("exit",), node)
            printed = stage._output or []
        return True

    def _subshell(self, output: list[str] | None) -> "Shell":
        inner = copy.copy(self)
        inner._variables, inner._output = dict(self._variables), output
        return inner

    def _output_of(self, text: str) -> str:
        if (words := _pipeline(syntax.parse(text))) and words[0] not in _ABOUT_NAMES:
            fields = tuple(_without_silencing(self._fields(words)))
            if later := fields and self._listener.printed_later(Command(fields, self._folder)):
                return later
        printed: list[str] = []
        self._subshell(printed).follow(text)
        return "".join(printed).rstrip("\n")

    @property
    def _expander(self) -> Expander:
        disk, variables = self._listener.disk, self._variables
        variables["PWD"] = [self._folder.as_posix()]
        return Expander(variables, self._output_of, lambda text: disk.glob(text, self._folder))

    def _fields(self, words: Sequence[str]) -> list[str]:
        expand = self._expander.fields
        return [each for w in words for each in ([w] if isinstance(w, Operator) else expand(w))]

    def _set_arguments(self, arguments: Sequence[str]) -> None:
        self._variables |= {"@": list(arguments), "#": [str(len(arguments))]}
        self._variables |= {str(at): list(arguments[at - 1 : at]) for at in range(1, 10)}

    def _simple(self, typed: list[str]) -> bool:
        names = [word.partition("=")[0] for word in takewhile(_ASSIGNMENT.fullmatch, typed)]
        if typed[0] == "export":
            names = [word.partition("=")[0] for word in typed[1:]]
        if typed[0] == "export" or (names and typed[len(names) :][:1] not in ([], ["("])):
            self._listener.exported.update(names)
        if typed[0] in _DECLARATIONS:
            typed = [word for word in typed if _ASSIGNMENT.fullmatch(word)]
        while typed and (found := _ASSIGNMENT.fullmatch(typed[0])):
            before = self._variables.get(found[1], []) if found[2] else []
            if typed[1:2] == ["("]:
                self._variables[found[1]], typed = before + self._fields(typed[2:-1]), []
            else:
                self._variables[found[1]] = ["".join(before) + self._expander.text(found[3])]
                typed = typed[1:]
        words = list(_without_silencing(self._fields(typed)))
        return not words or self._perform(words)

    def _perform(self, words: list[str]) -> bool:
        disk, (name, *rest) = self._listener.disk, words
        if name in self._functions:
            outer = self._variables["@"]
            self._set_arguments(rest)
            self._until(("return",), self._functions[name])
            self._set_arguments(outer)
        elif name in ("exit", "return", "break", "continue"):
            raise _Leave(name)
        elif name in ("test", "[", "[["):
            return passes_test(rest if name == "test" else rest[:-1], disk, self._folder)
        elif name in ("cd", "pushd"):
            self._pushed = [*self._pushed, self._folder]
            wanted = disk.path("".join(rest[-1:]), self._folder)
            if rest == ["-"]:
                self._folder = self._pushed[-2:][0]
            elif disk.is_folder(wanted):
                self._folder = wanted
        elif name == "popd" and self._pushed:
            *self._pushed, self._folder = self._pushed
        elif name == "let":
            return [*map(self._expander.calculate, rest)][-1:] != ["0"]
        elif name in ("which", "command", "type", "hash") and rest and self._output is None:
            return is_installed(rest[-1], self._listener.notes)
        elif name == "shift":
            self._set_arguments(self._variables["@"][1:])
        elif name == "read" and self._input:
            self._variables["".join(rest[-1:])] = [self._input.pop(0)]
        elif name in ("read", "false", "getopts"):
            return False
        elif (
            name in (".", "source")
            and rest
            and (file := disk.path(rest[0], self._folder)).is_file()
        ):
            self._until(("return",), syntax.parse(self._listener.text_of(file)))
        elif name not in _WITHOUT_EFFECT:
            self._start(words)
        return True

    def _start(self, words: list[str]) -> None:
        if self._output is None:
            words = _with_text_piped_in(words)
            if self._redirection and not {">", ">>"} & {*words}:
                words = [*words, *self._redirection]
                self._redirection[0] = Operator(">>")
        listener, command = self._listener, Command(tuple(words), self._folder, *self._purpose)
        if self._output is None:
            self._started.append(command)
            listener.run(command)
            return
        plain, given = [word for word in words if word != "<"], "\n".join(self._input)
        plain = ["cat", *plain] if words[0] == "<" else plain
        printed = answer(plain, given, listener.disk, self._folder, listener.notes)
        if printed is None:
            listener.notes.warn(command, "what it prints is not known, and was taken to be nothing")
        self._output.append(printed or "")


def _pipeline(node: syntax.Node) -> list[str]:
    """The words of one command, or of several with pipes between them. Otherwise none."""
    if isinstance(node, syntax.Simple):
        return node.words
    if not isinstance(node, syntax.Chain) or any(link[0] != "|" for link in node.links[1:]):
        return []
    stages = [_pipeline(each) if link != "!" else [] for link, each in node.links]
    return [word for words in stages for word in (Operator("|"), *words)][1:] if all(stages) else []


def _without_silencing(words: list[str]) -> Iterator[str]:
    """Drops the redirections that only hide or merge messages."""
    rest = iter(words)
    for word in rest:
        if not isinstance(word, Operator) or word in ("|", "<", "<<"):
            yield word
        elif not re.fullmatch(r".*&[\d-]", word):
            file = next(rest, "")
            if word in (">", ">>", "1>") and file.lower() not in _NOWHERE:
                yield from (Operator(word.removeprefix("1")), file)


def _with_text_piped_in(words: list[str]) -> list[str]:
    """A here-document, as one line of shell can have it."""
    if "<<" not in words[:-1]:
        return words
    at = words.index("<<")
    return ["printf", "%s", words[at + 1], Operator("|"), *words[:at], *words[at + 2 :]]
