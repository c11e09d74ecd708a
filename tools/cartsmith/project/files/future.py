"""A project's files, as they will be once its tasks, rules and templates have run."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from cartsmith.base.files.paths import name_inside
from cartsmith.engine.state.digests import FILE, FOLDER, Digests, is_visible
from cartsmith.engine.state.records import RECORDS_FOLDER, written_files
from cartsmith.engine.step import TaskTargets
from cartsmith.project.files.globs import Glob, is_pattern
from cartsmith.project.files.layout import BUILD_FOLDER, GENERATED_FOLDER, GENERATED_NAME


def walk(
    folder: Path, skip: Iterable[Path], enters: Callable[[Sequence[str]], bool] = lambda _: True
) -> Iterator[str]:
    """The files under `folder` that a person made, in an order that no file system changes."""
    seen = {os.path.realpath(path) for path in skip}
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen or "pyvenv.cfg" in files or RECORDS_FOLDER in folders:
            folders.clear()
            continue
        seen.add(real)
        above = Path(parent).parts[len(folder.parts) :]
        folders[:] = sorted(name for name in folders if is_visible(name) and enters((*above, name)))
        yield from (os.path.join(parent, name) for name in sorted(files) if is_visible(name))


class ProjectFiles:
    """Users always write `build/generated`, even when a build has another folder."""

    def __init__(
        self, root: Path, build_dir: Path | None = None, targets: TaskTargets | None = None
    ) -> None:
        self.root = root
        self.build_dir = build_dir or root / BUILD_FOLDER
        self.generated = self.build_dir / GENERATED_FOLDER
        self._usual = root / GENERATED_NAME
        # Every question that goes to the disk passes through here first, so that it is known
        # afterwards what the plan depends on.
        self.seen = Digests(root, self.build_dir)
        self._targets = targets or TaskTargets()
        # A task's target may be a whole folder. One that is not there yet can only be guessed.
        self._task_folders = {
            path
            for path in self._targets.paths
            if self._kind(path) == FOLDER or not (path.suffix or self._kind(path))
        }
        self._task_files = self._targets.paths - self._task_folders
        self._walks: dict[tuple[Path, ...], list[Path]] = {}
        self.expect(())

    def expect(self, outputs: Iterable[Path]) -> None:
        """Sets what rules and templates make."""
        self.outputs = frozenset(outputs)
        self._coming_under: dict[Path, list[Path]] = {}
        for path in self.outputs | self._targets.paths:
            for folder in path.parents:
                self._coming_under.setdefault(folder, []).append(path)

    def path(self, typed: str, base: Path | None = None) -> Path:
        """Where a name leads, counted from `base` or the root. It need not exist."""
        typed, base = typed.replace("\\", "/"), base or self.root
        start = os.path.realpath(base) if ".." in typed else base
        path = Path(os.path.normpath(os.path.join(start, typed)))
        usual = self._usual
        if usual != self.generated and path.is_relative_to(usual) and not self._is_users(path):
            return self.generated / path.relative_to(usual)
        return path

    def find(self, typed: str, base: Path | None = None) -> Path | None:
        """The file or folder of that name. A generated file also goes by its name in `outputs`."""
        if self.exists(path := self.path(typed, base)):
            return path
        output = self.path(
            typed.replace("\\", "/").rpartition(f"{GENERATED_NAME}/")[2], self.generated
        )
        return output if output in self.outputs else None

    def find_file(self, base: Path, typed: str) -> Path | None:
        path = self.find(typed, base)
        return path if path and not self.is_folder(path) else None

    def exists(self, path: Path) -> bool:
        if path in self.outputs or path in self._task_files:
            return True
        in_task_folder = self._await(
            folder for folder in self._task_folders if path.is_relative_to(folder)
        )
        return in_task_folder or bool(self._kind(path)) or self.is_folder(path)

    def will_be_made(self, path: Path) -> bool:
        return path in self.outputs or not self._targets.paths.isdisjoint((path, *path.parents))

    def is_folder(self, path: Path) -> bool:
        if path in self.outputs or self._kind(path) == FILE:
            return False
        if self._kind(path) == FOLDER or path in self._task_folders or path == self.generated:
            return True
        if not path.suffix and any(path.is_relative_to(each) for each in self._task_folders):
            return True
        return path in self._coming_under

    @property
    def generated_by_tasks(self) -> list[Path]:
        return sorted(file for file in self._task_files if file.is_relative_to(self._usual))

    def will_read(self, file: Path) -> None:
        """Notes that the plan depends on what is in this file."""
        self.seen.of(self.seen.name(file))
        self._await(self._targets.paths & {file})
        if file in self._targets.paths:
            # Until the file is there, nothing tells which of the folders beside it are in use.
            self._await(
                each
                for each in self._task_folders
                if each.is_relative_to(file.parent) and file.parent != self.root
            )

    def glob(self, typed: str) -> Glob:
        """A name that exists is never a pattern, whatever characters it has."""
        parts = typed.replace("\\", "/").split("/")
        for at, part in enumerate(parts):
            if is_pattern(part) and not self.exists(self.path("/".join(parts[: at + 1]))):
                rest = [part for part in parts[at:] if part not in ("", ".")]
                return Glob(self.path("/".join([*parts[:at], "."])), rest)
        return Glob(self.find(typed) or self.path(typed))

    def matching(self, glob: Glob, *, in_folders: bool = True) -> list[Path]:
        """The files that match and, with `in_folders`, those under a folder that does."""
        if not glob.parts and not self.is_folder(glob.folder):
            return [glob.folder]
        in_folders = in_folders or not glob.parts
        found = [file for file in self._under(glob) if glob.matches(file, or_a_parent=in_folders)]
        if self._usual != self.generated and glob.folder.is_relative_to(self.generated):
            users = Glob(self._usual / glob.folder.relative_to(self.generated), glob.parts)
            found += [
                file for file in self._under(users) if users.matches(file, or_a_parent=in_folders)
            ]
        if not found and glob.parts and glob.folder.is_relative_to(self.root):
            made = Glob(self.generated / glob.folder.relative_to(self.root), glob.parts)
            outputs = self.outputs.intersection(self._coming_under.get(made.folder, ()))
            return sorted(filter(made.matches, outputs), key=_walking_order)
        return found

    def shown(self, path: Path) -> str:
        """The path from the root, as users write it."""
        if name := name_inside(self.generated, path):
            return f"{GENERATED_NAME}/{name}"
        return GENERATED_NAME if path == self.generated else self.relative(path)

    def relative(self, path: Path) -> str:
        """A name that leads to the file from the root."""
        if (name := name_inside(self.root, path)) and ".." not in name:
            return name
        if path.drive != self.root.drive:
            return path.as_posix()
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def _under(self, glob: Glob) -> list[Path]:
        folder, key = glob.folder, (glob.folder, *map(Path, glob.parts))
        builds = (self.build_dir, self.root / BUILD_FOLDER)

        def enters(names: Sequence[str]) -> bool:
            if is_wanted := glob.may_hold_matches(names):
                self.seen.of(self.seen.listing_name(folder.joinpath(*names)))
            return is_wanted

        if key not in self._walks and enters(()):
            files = list(map(Path, walk(folder, builds, enters)))
            # What an earlier build left behind counts only if a step still makes it.
            if any(map(folder.is_relative_to, builds)) or self.generated.is_symlink():
                files = [file for file in files if file.resolve() not in self._written]
            self._walks[key] = files

        hidden = [each for each in builds if not folder.is_relative_to(each)]
        coming = {
            path
            for path in self._coming_under.get(folder, ())
            if is_visible(path.name) and not any(map(path.is_relative_to, hidden))
        }
        self._await(
            each
            for each in self._task_folders
            if folder.is_relative_to(each)
            or (each in coming and glob.may_hold_matches(each.relative_to(folder).parts))
        )
        if coming := coming - self._task_folders:
            return sorted(coming.union(self._walks[key]), key=_walking_order)
        return self._walks[key]

    def _kind(self, path: Path) -> str:
        return self.seen.of(self.seen.kind_name(path))

    def _await(self, targets: Iterable[Path]) -> bool:
        self._targets.needed.update(targets := list(targets))
        return bool(targets)

    def _is_users(self, path: Path) -> bool:
        is_there = self._kind(path) == FILE and path.resolve() not in self._written
        return is_there or path in self._targets.paths

    @cached_property
    def _written(self) -> set[Path]:
        builds = {self.build_dir, self.root / BUILD_FOLDER}
        return {file.resolve() for folder in builds for file in written_files(folder)}


def _walking_order(file: Path) -> list[tuple[bool, str]]:
    """A folder's own files, then its folders."""
    return [*((True, name) for name in file.parent.parts), (False, file.name)]
