"""Notices when a project's files change.

The system's events tell at once of a save to a file that a build has read. Now and then, a survey
of the whole folder finds every other change. It also serves where no events come, as on a network.
"""

import os
import stat
import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import watchfiles

from cartsmith.engine.state.awaited_tasks import last_awaited
from cartsmith.engine.state.digests import digest_listing
from cartsmith.engine.state.records import read_record, record_paths
from cartsmith.project.files.future import walk
from cartsmith.project.files.layout import BUILD_FOLDER, SOURCE_SUFFIXES

_SURVEY_SECONDS = 0.2
# However large the folder, the surveys take at most this share of a core.
_LOAD = 0.05
_REST_MS = 4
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
        self._next_survey = self._pause = self._built_at = 0.0

    @contextmanager
    def building(self) -> Iterator[None]:
        """A file that is saved meanwhile counts as changed. What the build writes does not."""
        yield
        self._built_at = time.monotonic()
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
        folders = set(map(os.path.dirname, likely))
        self._next_survey = 0.0
        with closing(_events_in(folders)) as events:
            while not (changed := self._look(next(events))) or self._is_echo(changed):
                pass
            while changed:
                # Some editors save by moving the old file away first.
                if changed & self._inputs - self._before.keys():
                    time.sleep(_SURVEY_SECONDS)
                changed = self._look(changed | next(events))

    def _look(self, named: set[str]) -> set[str]:
        """The files that have changed: of those `named`, or of all if a survey is due."""
        known = {file for file in named if file in self._before}
        is_new = any(os.path.isfile(file) and not file.endswith(_IGNORED) for file in named - known)
        if is_new or time.monotonic() >= self._next_survey:
            started = time.process_time()
            now = self._survey()
            self._pause = max(_SURVEY_SECONDS, (time.process_time() - started) / _LOAD)
            self._next_survey = time.monotonic() + self._pause
        elif known:
            now = {file: state for file, state in self._before.items() if file not in known}
            now |= _states(known)
        else:
            return set()
        before, self._before = self._before, now
        return {file for file, _ in now.items() ^ before.items()}

    def _is_echo(self, changed: set[str]) -> bool:
        """Whether only files changed that no step reads, and that change with every build, as a log
        does. They would keep the builds going for ever.
        """
        may_count = changed & self._inputs or any(file.endswith(_ALWAYS_COUNT) for file in changed)
        if may_count or time.monotonic() - self._built_at > self._pause + _SURVEY_SECONDS:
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
        before, self._records = self._records, _states(record_paths(build_dir))
        names = set(map(str, last_awaited(build_dir).reads))
        for file, state in self._records.items():
            if state != before.get(file) and (record := read_record(file)).outputs:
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


def _events_in(folders: Iterable[str]) -> Generator[set[str], None, None]:
    """Every few milliseconds, the files there that the system says were touched."""
    # A folder may have gone, or the system may allow no more watches.
    with suppress(OSError, RuntimeError):
        for events in watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            force_polling=False,
            step=_REST_MS // 2,
            debounce=_REST_MS,
            rust_timeout=_REST_MS,
            yield_on_timeout=True,
        ):
            yield {file for _, file in events}
    while True:
        time.sleep(_REST_MS / 1000)
        yield set()


def _states(files: Iterable[str]) -> Snapshot:
    states: Snapshot = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            is_folder = stat.S_ISDIR(status.st_mode)
            times = status.st_mtime_ns, status.st_ctime_ns, status.st_size
            states[file] = digest_listing(file) if is_folder else times
    return states
