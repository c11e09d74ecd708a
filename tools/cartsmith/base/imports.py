"""Imports a project's own Python code, and forgets it afterwards: the next build reads it anew."""

import importlib
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

_CARTSMITH = Path(__file__).parent.parent
_STANDARD_LIBRARY = Path(traceback.__file__).parent


@contextmanager
def importing_from(root: Path) -> Iterator[set[Path]]:
    """Lets modules in `root` be imported. At the end, the set holds the files of those that are."""
    before, search_path, files = set(sys.modules), list(sys.path), set[Path]()
    sys.path.insert(0, str(root))
    importlib.invalidate_caches()
    try:
        yield files
    finally:
        sys.path[:] = search_path
        own_names = {name.removesuffix(".py") for name in os.listdir(root)}
        for name, module in list(sys.modules.items()):
            top = name.partition(".")[0]
            if (top in before and top not in own_names) or (file := file_of(module)) is None:
                continue
            if file.is_relative_to(root) and file.relative_to(root).parts[0] in (top, f"{top}.py"):
                files.add(file)
            if top not in before and file.suffix == ".py" and is_users(file):
                files.add(file)
                with suppress(KeyError):
                    del sys.modules[name]


def file_of(module: ModuleType | None) -> Path | None:
    # Asking the dictionary does not wake a module that loads its attributes lazily.
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) else None


def is_users(file: Path) -> bool:
    """Whether it is neither Python's, nor an installed package's, nor cartsmith's."""
    is_ours = any(map(file.is_relative_to, (_CARTSMITH, _STANDARD_LIBRARY)))
    return not (is_ours or package_folder(file))


def package_folder(file: Path) -> Path | None:
    """The folder of installed packages that it is, or is in."""
    if "site-packages" not in file.parts and "dist-packages" not in file.parts:
        return None
    return next(each for each in (file, *file.parents) if each.name.endswith("-packages"))


def place_of(error: BaseException, root: Path) -> tuple[Path, int | None] | None:
    """The last line of the project's own code on the way to the error."""
    if isinstance(error, SyntaxError) and error.filename:
        return Path(error.filename), error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    places = [(Path(frame.f_code.co_filename), line) for frame, line in frames]
    return next(
        (each for each in places[::-1] if each[0].is_relative_to(root) and is_users(each[0])), None
    )
