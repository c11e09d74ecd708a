"""Notes the files, variables and programs that Python code uses.

Python imports a module of this name as it starts, so a rule's command gets this folder on its
PYTHONPATH. Any version of Python 3 may run it, and it imports only the standard library.
"""

from __future__ import annotations

import genericpath
import os
import sys

LOG_VARIABLE = "CARTSMITH_FILE_LOG"
READ, WRITTEN, LISTED, TESTED = "r", "w", "l", "t"
# With a variable's name, or none for a look at them all; a command's words, one a line; and what
# else may have brought in data.
VARIABLE, RAN, UNSEEN = "v", "c", "u"

PACKAGE_FOLDERS = ("site-packages", "dist-packages")

_WRITING = os.O_WRONLY | os.O_RDWR
_TESTS = ("exists", "isfile", "isdir", "is_file", "is_dir", "realpath", "resolve")
_UNSEEN_EVENTS = ("os.system", "os.exec", "os.spawn", "os.startfile", "socket.connect")
_Environment = type(os.environ)


class Tracer:
    """Calls `note` once for each event."""

    def __init__(self) -> None:
        self.events: set[tuple[str, str]] = set()
        self.real_stat = os.stat
        self._real_tests = {name: getattr(os.path, name) for name in ("exists", "isfile", "isdir")}
        self._real_lookups = _Environment.__getitem__, _Environment.__iter__

    def note(self, event: str, path: str) -> None:
        self.events.add((event, path))

    def audit(self, event: str, arguments: tuple[object, ...]) -> None:
        """For `sys.addaudithook`."""
        if event == "open":
            flags = arguments[2]
            self._add(
                WRITTEN if isinstance(flags, int) and flags & _WRITING else READ, arguments[0]
            )
        elif event == "os.rename":
            self._add(WRITTEN, arguments[1])
        elif event == "sqlite3.connect":
            self._add(READ, arguments[0])
        elif event == "subprocess.Popen":
            words, folder = _words_of(arguments[1]), _text(arguments[2] or "")
            self.note_once(RAN, "\n".join(words))
            for word in words[1:]:
                self._add(READ, os.path.join(folder, word))
        elif event == "import":
            self._add(READ, arguments[1])  # Only a module in machine code has its file here.
            self._note_search(str(arguments[0]))
        elif event == "ctypes.dlopen" and os.sep in _text(arguments[0]):
            self._add(READ, arguments[0])
        elif event in _UNSEEN_EVENTS:
            self.note_once(UNSEEN, event)
        elif event in ("os.listdir", "os.scandir") and not _is_importing():
            self._add(LISTED, arguments[0] or ".")

    def note_once(self, event: str, text: str) -> None:
        if (event, text) not in self.events and "\0" not in text:
            self.note(event, text)

    def note_packages(self) -> None:
        """The names in these folders change when any package comes, goes or is upgraded."""
        self.note_once(VARIABLE, "PYTHONPATH")
        for folder in map(_text, sys.path):
            if os.path.basename(folder) in PACKAGE_FOLDERS:  # noqa: PTH119
                self._add(LISTED, folder)

    def intercept(self, is_used: bool) -> None:
        """Takes the place of the functions that Python does not audit, or gives it back."""
        get, iterate = self._real_lookups

        def noting_get(environment, name):  # type: ignore[no-untyped-def]
            self.note_once(VARIABLE, _text(name))
            return get(environment, name)

        def noting_iterate(environment):  # type: ignore[no-untyped-def]
            self.note_once(VARIABLE, "")
            return iterate(environment)

        lookups = (noting_get, noting_iterate) if is_used else self._real_lookups
        for name, lookup in zip(("__getitem__", "__iter__"), lookups):  # noqa: B905
            setattr(_Environment, name, lookup)
        os.stat = self.stat if is_used else self.real_stat
        # On Windows, since Python 3.12, these go round `os.stat`. The generic ones do not.
        for name, real in self._real_tests.items():
            setattr(os.path, name, getattr(genericpath, name) if is_used else real)
        # shutil looks the function up in these.
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            abilities.discard(self.stat)
            if is_used and self.real_stat in abilities:
                abilities.add(self.stat)

    def stat(self, path, *arguments, **options):  # type: ignore[no-untyped-def]
        """For `os.stat`. `exists` and its like come down to it."""
        caller = sys._getframe(1)
        names = [frame.f_code.co_name for frame in (caller, caller.f_back) if frame]
        if not _is_importing():
            self._add(TESTED if any(name in _TESTS for name in names) else READ, path)
        return self.real_stat(path, *arguments, **options)

    def _add(self, event: str, path: object) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            # A `..` stays, since it may lead out of a symbolic link.
            self.note_once(event, os.path.join(os.getcwd(), os.fsdecode(path)))  # noqa: PTH109

    def _note_search(self, module: str) -> None:
        """A new file may hide a module, or be one that the code has done without."""
        if "." not in module:
            for folder in sys.path:
                for name in (module, module + ".py"):
                    self._add(TESTED, os.path.join(_text(folder), name))


def _text(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, (str, bytes, os.PathLike)) else ""


def _words_of(command: object) -> list[str]:
    """On Windows a command is one line, with quotes round the words that have spaces."""
    if isinstance(command, str):
        import re

        return [quoted or plain for quoted, plain in re.findall(r'"([^"]*)"|(\S+)', command)]
    return list(map(_text, command)) if isinstance(command, (list, tuple)) else []


def _is_importing() -> bool:
    """An import lists whole folders, though only one name in them matters."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").endswith(("tracing", __name__)):
        frame = frame.f_back
    return "importlib" in frame.f_code.co_filename


class _LoggingTracer(Tracer):
    def __init__(self, log: str) -> None:
        super().__init__()
        self._log = os.open(
            log, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
        )

    def note(self, event: str, path: str) -> None:
        super().note(event, path)
        os.write(self._log, os.fsencode(event + path) + b"\0")


def _start() -> None:
    # This module has taken the place of any other of its name, so it runs that one too.
    own = sys.modules.pop(__name__)
    sys.path.remove(os.path.dirname(__file__))
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own
    tracer = _LoggingTracer(os.environ[LOG_VARIABLE])
    sys.addaudithook(tracer.audit)
    tracer.intercept(True)
    tracer.note_packages()


if __name__ == "sitecustomize":
    _start()
