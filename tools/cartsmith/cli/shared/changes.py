"""Notices when a project's files change."""

import os
import stat
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cartsmith.engine.state.awaited_tasks import last_awaited
from cartsmith.engine.state.digests import digest_listing
from cartsmith.engine.state.records import read_record, record_paths
from cartsmith.project.files.future import walk
from cartsmith.project.files.layout import BUILD_FOLDER, SOURCE_SUFFIXES

# The project's files that a build has read are looked at often, and all others now and then.
_GLANCE_SECONDS, _SURVEY_SECONDS = 0.01, 0.2
# However large the folder, either kind of look takes at most this share of a core.
_LOAD = 0.05
_REST_SECONDS = 0.005
# Editors' backups, and what an emulator writes.
_IGNORED = ("~", "#", ".swp", ".tmp", ".bak", ".sav", ".log")
_ALWAYS_COUNT = (".yaml", ".yml", ".py", ".h", *SOURCE_SUFFIXES)
# A file that has changed during this many builds is taken for one that they write.
_ECHOES = 2

Snapshot = dict[str, object]


class Changes:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._records: Snapshot = {}
        self._echoes = Counter[str]()
        self._written: set[str] = set()
        self._inputs: set[str] = set()
        self._inputs |= self._newly_recorded_inputs()
        self._before = self._survey()

    @contextmanager
    def building(self) -> Iterator[None]:
        """A file that is saved meanwhile counts as changed. What the build writes does not."""
        yield
        found = self._newly_recorded_inputs() - self._inputs
        self._inputs |= found
        self._before |= _states(found - self._before.keys())
        targets = last_awaited(self._root / BUILD_FOLDER).targets
        if leads := tuple(os.path.join(target, "") for target in targets):
            now = self._survey()
            self._before |= {file: now[file] for file in now if (file + os.sep).startswith(leads)}

    def wait(self) -> None:
        """Returns once the files have changed and are at rest: a save can take a while."""
        lead = os.path.join(self._root, "")
        likely = [file for file in self._inputs & self._before.keys() if file.startswith(lead)]
        began, next_survey = time.monotonic(), 0.0
        while True:
            started = time.process_time()
            if time.monotonic() >= next_survey:
                now = self._survey()
                pause = max(_SURVEY_SECONDS, (time.process_time() - started) / _LOAD)
                next_survey, started = time.monotonic() + pause, time.process_time()
            else:
                now = self._before | dict.fromkeys(likely) | _states(likely)
            if now != self._before and not self._is_echo(now, time.monotonic() - began - pause):
                break
            self._before = now
            time.sleep(max(_GLANCE_SECONDS, (time.process_time() - started) / _LOAD))
        while True:
            # Some editors save by moving the old file away first.
            is_gone = any(now.get(file) is None for file in likely if self._before.get(file))
            time.sleep(_SURVEY_SECONDS if is_gone else _REST_SECONDS)
            self._before, now = now, self._survey()
            if now == self._before:
                return

    def _is_echo(self, now: Snapshot, lateness: float) -> bool:
        """Whether only files changed that no step reads, and that change with every build, as a log
        does. They would keep the builds going for ever.
        """
        changed = {
            file for file in {*now, *self._before} if now.get(file) != self._before.get(file)
        }
        may_count = changed & self._inputs or any(file.endswith(_ALWAYS_COUNT) for file in changed)
        if may_count or lateness > _SURVEY_SECONDS:
            return False
        self._echoes.update(changed)
        return all(self._echoes[file] >= _ECHOES for file in changed)

    def _survey(self) -> Snapshot:
        """The whole folder, since the cure for a failed build may be a file that it never read."""
        files = walk(self._root, [self._root / BUILD_FOLDER])
        return _states({file for file in files if not file.endswith(_IGNORED)} | self._inputs)

    def _newly_recorded_inputs(self) -> set[str]:
        """They may lie where the walk does not go, as a library in a neighbouring folder does.
        Outside the project, the folders that may get a new file count too.
        """
        root, build_dir = self._root, self._root / BUILD_FOLDER
        before, self._records = self._records, _states(map(str, record_paths(build_dir)))
        names = set(map(str, last_awaited(build_dir).reads))
        for file, state in self._records.items():
            if state != before.get(file) and (record := read_record(Path(file))).outputs:
                names.update(record.inputs, *(folders for folders, _, _ in record.searches))
                self._written.update(str(build_dir / name) for name in record.outputs)
        files = {os.path.join(root, name) for name in names} - self._inputs - self._written
        paths = set(map(Path, files))
        folders = {path.parent for path in paths if path.suffix.lower() in SOURCE_SUFFIXES}
        # The walk sees to the project's own folders, and knows which names to ignore there.
        return {
            str(path)
            for path in paths | folders
            if not (path.is_dir() and (path.is_relative_to(root) or root.is_relative_to(path)))
        }


def _states(files: Iterable[str]) -> Snapshot:
    states: Snapshot = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            is_folder = stat.S_ISDIR(status.st_mode)
            times = status.st_mtime_ns, status.st_ctime_ns, status.st_size
            states[file] = digest_listing(file) if is_folder else times
    return states
