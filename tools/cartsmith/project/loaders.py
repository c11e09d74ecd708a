"""Calls a template's `module:function` loader, and notes the files that it depends on."""

import importlib
import os
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType

from cartsmith.base.errors import CartsmithError
from cartsmith.project.cart import Cart, Template

# sys.path and sys.modules belong to the whole process.
_one_at_a_time = threading.Lock()
_opened_by_thread: dict[int, set[Path]] = {}
_WRITING = os.O_WRONLY | os.O_RDWR


def run_loader(cart: Cart, template: Template) -> tuple[Mapping[str, object], set[Path]]:
    """The context, and the loader's inputs: its package's code and the project's files it read."""
    module_name, _, function_name = str(template.loader).partition(":")
    with _one_at_a_time, _importing_from(cart.root) as own_modules:
        try:
            module = importlib.import_module(module_name)
            function = getattr(module, function_name)
            with _noting_reads() as opened:
                context = function(template.data)
        except CartsmithError:
            raise
        except Exception as error:
            raise _loader_error(error, cart, template) from error
        package = module_name.partition(".")[0]
        names = [name for name in list(sys.modules) if name.partition(".")[0] == package]
        code = {file for name in names if (file := _file_of(sys.modules[name]))}
    if not isinstance(context, Mapping):
        raise CartsmithError(
            f"the loader {template.loader} returned {type(context).__name__}, not a dict",
            file=cart.file,
            line=template.line,
        )
    read = {path for path in opened if path.is_relative_to(cart.root) and not _is_python(path)}
    return context, code | own_modules | read


@contextmanager
def _importing_from(root: Path) -> Iterator[set[Path]]:
    """Lets modules in `root` be imported, then forgets them: the next build reads them anew."""
    before, files = set(sys.modules), set[Path]()
    # Cached bytecode would miss an edit made within the same second.
    bytecode_setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(root))
    importlib.invalidate_caches()
    try:
        yield files
    finally:
        sys.path.remove(str(root))
        sys.dont_write_bytecode = bytecode_setting
        for name, module in list(sys.modules.items()):
            file, top = _file_of(module), root / name.partition(".")[0]
            if file and (file.is_relative_to(top) or file == top.with_suffix(".py")):
                files.add(file)
                if name not in before:
                    del sys.modules[name]


@contextmanager
def _noting_reads() -> Iterator[set[Path]]:
    _install_audit_hook()
    try:
        yield _opened_by_thread.setdefault(threading.get_ident(), set())
    finally:
        del _opened_by_thread[threading.get_ident()]


@cache
def _install_audit_hook() -> None:
    def note_open(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and threading.get_ident() in _opened_by_thread:
            path, _, flags = arguments
            if isinstance(path, str | Path) and isinstance(flags, int) and not flags & _WRITING:
                _opened_by_thread[threading.get_ident()].add(Path(os.path.abspath(path)))  # noqa: PTH100

    sys.addaudithook(note_open)


def _file_of(module: ModuleType | None) -> Path | None:
    # Asking the dictionary does not wake a module that loads its attributes lazily.
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) else None


def _is_python(path: Path) -> bool:
    return path.suffix in (".py", ".pyc") or "site-packages" in path.parts


def _loader_error(error: Exception, cart: Cart, template: Template) -> CartsmithError:
    cause = f"the loader {template.loader} failed: {type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename:
        return CartsmithError(error.msg, file=error.filename, line=error.lineno)
    file, line = cart.file, template.line
    for frame, number in traceback.walk_tb(error.__traceback__):
        path = Path(frame.f_code.co_filename)
        is_ours = frame.f_globals.get("__name__", "").partition(".")[0] == "cartsmith"
        if path.is_relative_to(cart.root) and "site-packages" not in path.parts and not is_ours:
            file, line = path, number
    return CartsmithError(cause, file=file, line=line)
