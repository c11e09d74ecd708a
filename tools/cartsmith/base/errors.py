"""The one exception that users see, and the one place that prints it."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

EXIT_FAILURE = 1
EXIT_INTERRUPTED = 130

_users_folder: list[Path] = []


class Severity(StrEnum):
    """An error fails the build, and a warning does so under --strict. A note only informs."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Problem:
    """What is wrong, where (a line of a text file or a pixel of a picture), and the cure.

    `silence` in cart.yaml takes the name of the `check` that found it, or one of the `symbols` that
    it is about. `from_tool` marks a compiler's own words, which already say how severe they are.
    `details` are further lines, such as a backtrace.
    """

    cause: str
    file: Path | str | None = None
    line: int | None = None
    at: tuple[int, int] | None = None
    hint: str | None = None
    severity: Severity = Severity.ERROR
    check: str | None = None
    symbols: tuple[str, ...] = ()
    from_tool: bool = False
    details: tuple[str, ...] = ()

    @staticmethod
    def warning(
        cause: str,
        file: Path | str | None = None,
        line: int | None = None,
        at: tuple[int, int] | None = None,
        hint: str | None = None,
        check: str | None = None,
        symbols: tuple[str, ...] = (),
    ) -> "Problem":
        return Problem(cause, file, line, at, hint, Severity.WARNING, check, symbols)

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Problem":
        """`fields` are a problem's `vars`, as JSON gives them back."""
        fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
        fields["severity"] = Severity(fields["severity"])
        return Problem(**fields)

    @property
    def is_warning(self) -> bool:
        return self.severity is Severity.WARNING

    @property
    def message(self) -> str:
        """What is printed of it, without the place and the hint."""
        text = f"warning: {self.cause}" if self.is_warning and not self.from_tool else self.cause
        return f"{text} [{self.check}]" if self.check else text

    def __str__(self) -> str:
        text = self.message
        if self.at is not None:
            text = f"at ({self.at[0]}, {self.at[1]}): {text}"
        if self.file is not None:
            line = "" if self.line is None else f":{self.line}"
            text = f"{display_path(self.file)}{line}: {text}"
        hint = [] if self.hint is None else [f"hint: {self.hint}"]
        return "\n  ".join([text, *self.details, *hint])


class CartsmithError(Exception):
    """One or more problems that the user can fix."""

    # Further files in which the cause may lie.
    suspects: Iterable[Path] = ()

    def __init__(
        self,
        cause: str | Iterable[Problem],
        *,
        file: Path | str | None = None,
        line: int | None = None,
        at: tuple[int, int] | None = None,
        hint: str | None = None,
    ) -> None:
        self.problems = (
            (Problem(cause, file, line, at, hint),) if isinstance(cause, str) else tuple(cause)
        )
        # Passing the problems on lets the error cross a process boundary whole.
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def unsilenced(problems: Iterable[Problem], silence: Collection[str]) -> list[Problem]:
    return [
        each
        for each in problems
        if not any(name in silence for name in (each.check, *each.symbols))
    ]


def raise_errors(problems: Sequence[Problem]) -> None:
    """If any is an error, raises them all: a warning may name its cause. The errors come last."""
    if errors := [each for each in problems if each.severity is Severity.ERROR]:
        others = [each for each in problems if each.severity is not Severity.ERROR]
        raise CartsmithError([*others, *errors])


@contextmanager
def suspecting(files: Iterable[Path]) -> Iterator[None]:
    """Adds `files` to the suspects of an error."""
    try:
        yield
    except CartsmithError as error:
        error.suspects = (*error.suspects, *files)
        raise


def display_path(file: Path | str) -> str:
    """The path as the user would type it from the current folder."""
    path, here = Path(file), _users_folder[0] if _users_folder else Path.cwd()
    return str(path.relative_to(here) if path != here and path.is_relative_to(here) else path)


@contextmanager
def paths_shown_from(folder: Path) -> Iterator[None]:
    """For while the process works in another folder than the user does."""
    _users_folder.append(folder)
    try:
        yield
    finally:
        _users_folder.pop()


def report(error: CartsmithError | Problem) -> None:
    print(error, file=sys.stderr)


def run_command(command: Callable[[], int]) -> int:
    """Runs a command line's body and turns each expected failure into an exit status."""
    try:
        status = command()
        sys.stdout.flush()
        return status
    except CartsmithError as error:
        report(error)
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        report(Problem(error.strerror or str(error), error.filename))
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return EXIT_FAILURE
