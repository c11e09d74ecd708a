"""Follows a Windows batch file on any system, without running anything.

Every program is taken to succeed, since that is the build that makes a ROM.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from cartsmith.importer.model.commands import (
    MAX_STEPS,
    Command,
    Listener,
    Operator,
    UnreadableError,
)
from cartsmith.importer.scripts import batch_syntax as syntax
from cartsmith.importer.scripts.arithmetic import calculate
from cartsmith.importer.scripts.shell_tools import is_there, passes_test, text_now

SUFFIXES = (".bat", ".cmd")

_PERCENT = re.compile(r"%%|%(~[a-z]*)?([\d*])|%([^%\n]+)%", re.IGNORECASE)
_DELAYED = re.compile(r"!([^!\s]+)!")
_TOKEN = re.compile(r"""\d?>&\d|\d?>>?|[<|]|(?:\\"|"[^"]*"?|\^.|[^\s"^<>|])+""", re.DOTALL)
_SET = re.compile(r"""set\s+(?:"([^=]+)=(.*)"[^"]*|([^="/][^=]*)=(.*))""", re.I | re.DOTALL)
_SET_WITH_OPTION = re.compile(r"set\s*/([ap])\s*(.*)", re.IGNORECASE | re.DOTALL)
_COMPARISONS = {"equ": "=", "neq": "!=", "lss": "-lt", "leq": "-le", "gtr": "-gt", "geq": "-ge"}
_WITHOUT_EFFECT = re.compile(
    r"(?:end|set)local|set|pause|cls|title|color|chcp|timeout|where|path|dir|shift", re.IGNORECASE
)
# cmd's own commands, by the names that a shell has for them.
_AS_IN_A_SHELL = {
    **dict.fromkeys(("del", "erase", "rd", "rmdir"), "rm"),
    **dict.fromkeys(("copy", "xcopy"), "cp"),
    **{"move": "mv", "md": "mkdir", "mkdir": "mkdir", "type": "cat"},
}


class _Jump(Exception):
    """To the label that is its argument."""


class Batch:
    """One cmd.exe: the scripts that it calls share its folder and its variables."""

    def __init__(self, listener: Listener, folder: Path, variables: Mapping[str, str]) -> None:
        self._listener, self._folder = listener, folder
        self._variables = {name.upper(): value for name, value in variables.items()}
        self._pushed: list[Path] = []
        self._steps = count()

    def follow(self, script: Path, arguments: Sequence[str] = (), label: str = "") -> None:
        lines = self._listener.text_of(script).replace("^\n", "").split("\n")
        at = _line_after(label, lines) if label else 0
        while at < len(lines):
            text = ""
            while True:
                text += self._with_percents(lines[at], [str(script), *arguments]) + "\n"
                at += 1
                try:
                    node = syntax.parse(text)
                    break
                except syntax.UnfinishedError:
                    if at == len(lines):
                        raise
            try:
                self._follow(node, script, {})
            except _Jump as jump:
                at = _line_after(jump.args[0], lines)

    def _follow(self, node: syntax.Node, script: Path, letters: Mapping[str, str]) -> None:
        if next(self._steps) > MAX_STEPS:
            raise UnreadableError("it does not end")
        match node:
            case syntax.Simple(text):
                self._perform(self._filled(text, letters).strip("\n"), script)
            case syntax.Chain(nodes):
                for each in nodes:
                    self._follow(each, script, letters)
            case syntax.If(is_negated, test, left, right, then, otherwise):
                sides = (self._filled(side, letters).replace('"', "") for side in (left, right))
                holds = self._holds(test, *sides) != is_negated
                self._follow(then if holds else otherwise, script, letters)
            case syntax.For(options, letter, items, body):
                typed = (self._filled(each, letters) for each in (options, items))
                for value in list(self._values(*typed)):
                    self._follow(body, script, {**letters, letter: value})

    def _with_percents(self, line: str, arguments: Sequence[str]) -> str:
        def value(found: re.Match[str]) -> str:
            if found[2] == "*":
                return " ".join(arguments[1:])
            if found[2]:
                return self._modified("".join(arguments[int(found[2]) :][:1]), found[1] or "")
            return self._variable(found[3]) if found[3] else "%"

        return _PERCENT.sub(value, line)

    def _filled(self, text: str, letters: Mapping[str, str]) -> str:
        """With the variables of loops, and those that are read late."""
        if letters:
            pattern = rf"%(~(?i:[fdpnxs])*)?([{re.escape(''.join(letters))}])"
            text = re.sub(pattern, lambda it: self._modified(letters[it[2]], it[1] or ""), text)
        return _DELAYED.sub(lambda found: self._variable(found[1]), text)

    def _variable(self, typed: str) -> str:
        name, _, edit = typed.partition(":")
        own = {"CD": str(self._folder), "ERRORLEVEL": "0"}
        value = (self._variables | own).get(name.upper(), "")
        if part := re.fullmatch(r"~(-?\d{1,4})(?:,(-?\d{1,4}))?", edit):
            return value[int(part[1]) :][: int(part[2]) if part[2] else None]
        old, is_swap, new = edit.partition("=")
        return re.sub(re.escape(old), lambda _: new, value, flags=re.I) if is_swap else value

    def _modified(self, value: str, modifiers: str) -> str:
        """`~nx` gives a file's name and suffix, say."""
        if not modifiers or not (value := value.strip('"')) or modifiers == "~":
            return value
        path = self._listener.disk.path(value, self._folder)
        folder = f"{str(path.parent).removeprefix(path.drive)}\\"
        parts = {"f": str(path), "d": path.drive, "p": folder, "n": path.stem, "x": path.suffix}
        return "".join(part for letter, part in parts.items() if letter in modifiers.lower())

    def _holds(self, test: str, left: str, right: str) -> bool:
        disk = self._listener.disk
        if test == "exist":
            return is_there(left.removesuffix("\\nul"), disk, self._folder)
        if test == "defined":
            return bool(self._variable(left))
        if test == "errorlevel":
            return left == "0"
        words = [left.lower(), _COMPARISONS.get(test, test), right.lower()]
        return passes_test(words, disk, self._folder)

    def _values(self, options: str, items: str) -> Iterator[str]:
        disk, flags = self._listener.disk, re.findall(r"(?<!\S)/([rdfl])\b", options.lower())
        names = [name.strip('"') for name in re.findall(r'"[^"]*"|[^\s,;]+', items)]
        if "l" in flags and re.fullmatch(r"\s*\d{1,4}\W+[1-9]\d?\W+\d{1,4}\s*", items):
            first, step, last = map(int, names)
            yield from map(str, range(first, last + 1, step))
        elif "f" in flags:
            yield from self._lines(items.strip(" '`"))
        else:
            tops = [word for word in _words(options) if not re.fullmatch(r"/\w", word)]
            top = disk.path("".join(tops[:1]), self._folder)
            yield from self._found(names, top, is_deep="r" in flags, of_folders="d" in flags)

    def _lines(self, source: str) -> Iterator[str]:
        """Those of a file, or of a `dir /b`."""
        disk, (first, *rest) = self._listener.disk, _words(source.replace("^", "")) or [""]
        if first.lower() == "dir":
            flags = [word.lower() for word in rest if re.fullmatch(r"/[\w:-]{1,5}", word)]
            for name in [word for word in rest if word.lower() not in flags] or ["*"]:
                path = disk.path(name, self._folder)
                top, name = (path, "*") if disk.is_folder(path) else (path.parent, path.name)
                of_folders = "/ad" in flags or "/a:d" in flags
                yield from self._found([name], top, is_deep="/s" in flags, of_folders=of_folders)
        elif (file := disk.path(first, self._folder)).is_file():
            yield from filter(None, self._listener.text_of(file).splitlines())
        else:
            self._listener.notes.warn(
                source, "what it prints is not known, so its loop is left out"
            )

    def _found(
        self, names: list[str], top: Path, *, is_deep: bool, of_folders: bool
    ) -> Iterator[str]:
        disk = self._listener.disk
        for folder in (top, *filter(disk.is_folder, disk.walk(top))) if is_deep else (top,):
            for name in names:
                is_pattern = "*" in name or "?" in name
                for each in (
                    sorted(disk.glob(name, folder), key=str.lower) if is_pattern else [name]
                ):
                    if not is_pattern or disk.is_folder(disk.path(each, folder)) == of_folders:
                        yield str(folder / each) if is_deep else each

    def _perform(self, text: str, script: Path) -> None:
        if found := _SET.fullmatch(text.lstrip()):
            self._variables[(found[1] or found[3]).upper()] = found[2] or found[4] or ""
            self._listener.exported.add(found[1] or found[3])
            return
        if found := _SET_WITH_OPTION.fullmatch(text.strip()):
            self._set(found[1].lower(), found[2].replace('"', "").replace("^", ""))
            return
        disk, words = self._listener.disk, _words(text)
        is_call = bool(words) and words[0].lower() == "call"
        if not (words := words[is_call:]):
            return
        name, rest = words[0].lower(), words[1:]
        if re.fullmatch(r"goto:?\w*|exit", name):
            raise _Jump("eof" if name == "exit" else name[4:] + "".join(rest[:1]))
        if found := re.fullmatch(r"(?:cd|chdir|pushd)(?:\s+/d)?\b(.*)", text.strip(), re.I):
            self._pushed += [self._folder] if name == "pushd" else []
            wanted = disk.path(found[1].strip().replace('"', ""), self._folder)
            self._folder = wanted if disk.is_folder(wanted) else self._folder
        elif name == "popd":
            self._folder = self._pushed.pop() if self._pushed else self._folder
        elif name.startswith(":"):
            self.follow(script, rest, name)
        elif called := self._script(words[0], script):
            self.follow(called, rest)
        elif name == "choice":
            self._listener.notes.warn(text.strip(), "the question was left unanswered")
        elif not _WITHOUT_EFFECT.fullmatch(name):
            self._start(words)

    def _set(self, option: str, text: str) -> None:
        listener = self._listener
        if option == "a":
            for formula in text.split(","):
                name, result = calculate(formula, self._variable)
                self._variables[name.upper()] = result
        elif "<" in text:
            file = listener.disk.path(text.rpartition("<")[2].strip(), self._folder)
            lines = text_now(file, listener.disk, listener.notes).splitlines()
            self._variables[text.partition("=")[0].strip().upper()] = "".join(lines[:1])
        else:
            listener.notes.warn(f"set /p {text}", "the question was left unanswered")

    def _script(self, name: str, caller: Path) -> Path | None:
        paths = (self._listener.disk.path(name + end, self._folder) for end in ("", *SUFFIXES))
        scripts = (path for path in paths if path.suffix.lower() in SUFFIXES and path != caller)
        return next(filter(Path.is_file, scripts), None)

    def _start(self, words: list[str]) -> None:
        name, rest = words[0].lower(), words[1:]
        if re.match(r"echo\b", name):
            words = ["echo", *rest]
        elif name in ("ren", "rename") and len(rest) == 2:
            words = ["mv", rest[0], f"{rest[0]}/../{rest[1]}"]
        elif name in _AS_IN_A_SHELL:
            names = [word for word in rest if not re.fullmatch(r"(/-?\w)+", word)]
            words = [_AS_IN_A_SHELL[name], *names]
        # On Windows a program expands the patterns among its arguments itself.
        disk = self._listener.disk
        matched = [("*" in word and disk.glob(word, self._folder)) or [word] for word in words]
        self._listener.run(Command(tuple(word for each in matched for word in each), self._folder))


def _words(text: str) -> list[str]:
    words: list[str] = []
    tokens = iter(_TOKEN.findall(text))
    for token in tokens:
        if re.fullmatch(r"\d?>>?", token):
            file = next(tokens, "").replace('"', "")
            if token[0] != "2" and file.lower() != "nul":
                words += [Operator(token.removeprefix("1")), file]
        elif token in ("<", "|"):
            words.append(Operator(token))
        elif not re.fullmatch(r"\d?>&\d", token):
            words.append(re.sub(r'\^(.)|"', lambda found: found[1] or "", token))
    return words


def _line_after(label: str, lines: list[str]) -> int:
    wanted = [label.lstrip(":").lower()]
    for at, line in enumerate(lines):
        if line.strip().startswith(":") and line.strip()[1:].lower().split()[:1] == wanted:
            return at + 1
    return len(lines)
