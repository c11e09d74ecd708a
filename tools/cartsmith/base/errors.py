"""The one exception that users see, and the one place that prints it."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

EXIT_FAILURE = 1
EXIT_INTERRUPTED = 130

_users_folder: list[Path] = []


@dataclass(frozen=True)
class Problem:
    """What is wrong, where (a line of a text file or a pixel of a picture), and the cure."""

    cause: str
    file: Path | str | None = None
    line: int | None = None
    at: tuple[int, int] | None = None
    hint: str | None = None

    def __str__(self) -> str:
        text = self.cause
        if self.at is not None:
            text = f"at ({self.at[0]}, {self.at[1]}): {text}"
        if self.file is not None:
            line = "" if self.line is None else f":{self.line}"
            text = f"{display_path(self.file)}{line}: {text}"
        return text if self.hint is None else f"{text}\n  hint: {self.hint}"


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
