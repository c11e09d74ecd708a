"""Traces a loader, which runs inside the build's own process, beside its other threads."""

import builtins
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from cartsmith.base.imports import file_of
from cartsmith.project.generate.tracing.packages import KNOWN, is_machine_code, package_of
from cartsmith.project.generate.tracing.sitecustomize import READ, UNSEEN, Tracer

_tracers: list[Tracer] = []


@contextmanager
def in_this_thread() -> Iterator[set[tuple[str, str]]]:
    """One thread at a time may use this."""
    _install_audit_hook()
    tracer, before = _ThreadTracer(), set(sys.modules)
    _tracers.append(tracer)
    try:
        tracer.intercept(True)
        tracer.note_packages()
        yield tracer.events
    finally:
        tracer.intercept(False)
        _tracers.remove(tracer)
        _note_and_forget_packages(tracer, before)


def _note_and_forget_packages(tracer: "_ThreadTracer", imported_before: set[str]) -> None:
    """An installed package that stayed imported would show the next loader's trace none of its
    variables, and would outlive its upgrade. But machine code cannot be imported twice.
    """
    read = {package_of(Path(name)) for event, name in tracer.events if event == READ}
    for package in (tracer.imported | read) - sys.stdlib_module_names - {""}:
        modules = [name for name in list(sys.modules) if name.partition(".")[0] == package]
        found = (file_of(sys.modules.get(name)) for name in modules)
        files = [file for file in found if file and package_of(file)]
        tracer.events.update((READ, str(file)) for file in files)
        must_stay = package in {*imported_before, *KNOWN} or any(map(is_machine_code, files))
        for name in modules if files and not must_stay else ():
            sys.modules.pop(name, None)


class _ThreadTracer(Tracer):
    def __init__(self) -> None:
        super().__init__()
        self.imported: set[str] = set()
        self._thread = threading.get_ident()
        self._real_import, self._real_start = builtins.__import__, threading.Thread.start

    def note(self, event: str, path: str) -> None:
        if threading.get_ident() == self._thread:
            super().note(event, path)

    def audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if event == "os.fork":
            self.note_once(UNSEEN, event)
        super().audit(event, arguments)

    def intercept(self, is_used: bool) -> None:
        def start(thread: threading.Thread) -> None:
            self.note_once(UNSEEN, "a thread")
            self._real_start(thread)

        super().intercept(is_used)
        setattr(threading.Thread, "start", start if is_used else self._real_start)  # noqa: B010
        builtins.__import__ = self._import if is_used else self._real_import

    def _import(self, name: str, *arguments: Any, **options: Any) -> Any:
        """Python audits an import only if the module is not there yet."""
        module = self._real_import(name, *arguments, **options)
        if threading.get_ident() == self._thread:
            self.imported.add(getattr(module, "__name__", name).partition(".")[0])
        return module


@cache
def _install_audit_hook() -> None:
    def audit(event: str, arguments: tuple[object, ...]) -> None:
        for tracer in _tracers:
            tracer.audit(event, arguments)

    sys.addaudithook(audit)
