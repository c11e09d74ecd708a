"""Loads the game's own tasks from its dodo.py, for a build that `doit` did not start."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from doit import doit_cmd, loader, plugin
from doit.action import CmdAction
from doit.dependency import CHECKERS, DbmDB, JsonDB, SqliteDB
from doit.exceptions import InvalidCommand
from doit.globals import Globals
from doit.task import Task

from cartsmith.base.errors import CartsmithError, paths_shown_from
from cartsmith.base.imports import importing_from, place_of
from cartsmith.engine.tasks.database import DATABASE_FILE, Database
from cartsmith.engine.tasks.hooks import config_of, load_own_tasks
from cartsmith.engine.tasks.reporter import DODO_FILE

_BACKENDS = {"dbm": DbmDB, "json": JsonDB, "sqlite3": SqliteDB}


@dataclass(frozen=True)
class Dodo:
    tasks: list[Task] = field(default_factory=list)
    config: Mapping[str, Any] = field(default_factory=dict)

    def open_database(self) -> Database:
        """The one that `doit` would use. If that is locked, as under `doit test`, the default."""
        checker = self.config.get("check_file_uptodate", "md5")
        options = {"checker_cls": CHECKERS.get(checker, checker)}
        backend = _BACKENDS.get(self.config.get("backend", "dbm"), JsonDB)
        try:
            return Database(backend, self.config.get("dep_file", ".doit.db"), **options)
        except InvalidCommand:
            return Database(JsonDB, DATABASE_FILE, **options)


@contextmanager
def as_under_doit(root: Path, variables: Mapping[str, str]) -> Iterator[None]:
    """Gives dodo.py what it counts on, then puts back all that belongs to the whole process."""
    saved = [
        (owner, name, getattr(owner, name))
        for owner, name in (
            (doit_cmd, "_CMDLINE_VARS"),
            (loader, "initial_workdir"),
            (Globals, "dep_manager"),
            (CmdAction, "STRING_FORMAT"),
            # doit can leave the streams swapped when two Python actions overlap.
            (sys, "stdout"),
            (sys, "stderr"),
            (sys, "excepthook"),
            (sys, "argv"),
            (sys, "dont_write_bytecode"),
        )
    ]
    doit_cmd._CMDLINE_VARS, loader.initial_workdir = dict(variables), str(Path.cwd())
    try:
        with paths_shown_from(Path.cwd()), chdir(root), importing_from(root):
            Globals.dep_manager = Database(JsonDB, DATABASE_FILE)
            yield
    finally:
        for owner, name, value in saved:
            setattr(owner, name, value)


def run_doit(root: Path, variables: Mapping[str, str]) -> int:
    """A plain `doit` in this process, so dodo.py's `default_tasks` count."""
    words = [f"{name}={value}" for name, value in variables.items()]
    with as_under_doit(root, variables):
        sys.argv = ["doit", *words]
        # Cached bytecode would miss an edit made within the same second.
        sys.dont_write_bytecode = True
        plugin.entry_points_impl = _remembered_plugins
        return int(doit_cmd.DoitMain().run(words))


@cache
def _remembered_plugins() -> Callable[..., object]:
    """doit would search every installed package for them, three times in each run."""
    return cache(entry_points)


def may_feed_the_build(root: Path) -> bool:
    """For a dodo.py that cannot be loaded, by its text."""
    return bool(re.search(rb"targets|task_cartsmith", (root / DODO_FILE).read_bytes()))


def load_dodo(root: Path) -> Dodo:
    """Call it inside `as_under_doit`."""
    file, module = root / DODO_FILE, ModuleType("dodo")
    module.__file__ = str(file)
    sys.modules.setdefault(module.__name__, module)
    try:
        # Cached bytecode would miss an edit made within the same second.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
        settings = doit_cmd.DoitMain().config
        config = config_of(vars(module), settings)
        tasks = load_own_tasks(
            dict(sorted(vars(module).items())), allow_delayed=True, config=settings
        )
    except (Exception, SystemExit) as error:
        where, line = place_of(error, root) or (file, None)
        cause = (
            f"{DODO_FILE} failed: {type(error).__name__}: {getattr(error, 'msg', None) or error}"
        )
        raise CartsmithError(cause, file=where, line=line) from error
    CmdAction.STRING_FORMAT = config.get("action_string_formatting", "old")
    for task in tasks:
        task.cfg_values = settings.get(f"task:{task.name}")
    return Dodo(tasks, config)
