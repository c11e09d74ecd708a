"""A project's files, as they will be once its tasks, rules and templates have run."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from cartsmith.base.files.paths import name_inside
from cartsmith.engine.state.digests import FILE, FOLDER, Digests, is_visible
from cartsmith.engine.state.records import written_files
from cartsmith.engine.step import TaskTargets
from cartsmith.project.files.folders import NOTHING, Coming, is_a_tools, read_folder
from cartsmith.project.files.globs import Glob, Listing, is_pattern
from cartsmith.project.files.layout import BUILD_FOLDER, GENERATED_FOLDER, GENERATED_NAME


def walk(
    folder: Path, skip: Iterable[Path], enters: Callable[[Sequence[str]], bool] = lambda _: True
) -> Iterator[str]:
    """The files under `folder` that a person made, in an order that no file system changes."""
    seen = {os.path.realpath(path) for path in skip}
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen or is_a_tools(files, folders):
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
        self._builds = {str(self.build_dir), str(root / BUILD_FOLDER)}
        # A large game asks these again and again. Equal paths are also quicker to compare as one.
        self._path_of, self._real = cache(Path), cache(os.path.realpath)
        self._on_disk = cache(self._read_folder)
        # Every question that goes to the disk passes through here first, so that it is known
        # afterwards what the plan depends on.
        self._seen = Digests(root, self.build_dir)
        self._targets = targets or TaskTargets()
        # A task's target may be a whole folder. One that is not there yet can only be guessed.
        self._task_folders = {
            path
            for path in self._targets.paths
            if self._kind(path) == FOLDER or not (path.suffix or self._kind(path))
        }
        self._task_files = self._targets.paths - self._task_folders
        self.expect_only(())

    def expect_only(self, outputs: Iterable[Path]) -> None:
        """Sets what rules and templates make."""
        self.outputs, self._coming = set[Path](), Coming()
        for path in self._targets.paths:
            self._coming.add(str(path), is_file=path in self._task_files)
        self.expect(outputs)

    def expect(self, outputs: Iterable[Path]) -> None:
        for path in outputs:
            self.outputs.add(path)
            self._coming.add(str(path))

    def planned_from(self, made: Collection[Path]) -> dict[str, str]:
        """The digests of all that the plan depends on, once the steps have `made` those files.

        The plan counted on them, so the next build needs no other only because they have come.
        """
        seen, expected = self._seen, Coming()
        for file in made:
            expected.add(str(file))
        digests = seen.everything()
        lead = seen.listing_name(self.generated)
        for name in [name for name in digests if name.replace(os.sep, "/").startswith(lead)]:
            path = seen.path(name).rstrip("/")
            if name.endswith("//") and (path in expected or self._path_of(path) in made):
                digests[name] = FOLDER if path in expected else FILE
            elif name == seen.listing_name(path):
                digest, (files, folders) = seen.afresh(name), expected.listing(path)
                listings = self._on_disk(path), read_folder(path)
                if all(each[0] <= files and each[1] <= folders for each in listings):
                    digests[name] = digest
        return digests

    def path(self, typed: str, base: Path | None = None) -> Path:
        """Where a name leads, counted from `base` or the root. It need not exist."""
        typed, start = typed.replace("\\", "/"), str(base or self.root)
        start = self._real(start) if ".." in typed else start
        path, usual = self._path_of(os.path.normpath(os.path.join(start, typed))), self._usual
        if len(self._builds) > 1 and path.is_relative_to(usual) and not self._is_users(path):
            return self.generated / path.relative_to(usual)
        return path

    def output(self, name: str) -> Path:
        """The generated file of that name."""
        return self._path_of(os.path.normpath(f"{self.generated}/{name}"))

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

    def match_files(self, base: Path, pattern: str) -> list[Path]:
        found = self.matching(self.glob(f"{self.relative(base)}/{pattern}"), in_folders=False)
        return [file for file in found if self.exists(file)]

    def exists(self, path: Path) -> bool:
        if path in self.outputs or path in self._task_files:
            return True
        in_task_folder = self._await(filter(path.is_relative_to, self._task_folders))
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
        return str(path) in self._coming

    @property
    def generated_by_tasks(self) -> list[Path]:
        return sorted(file for file in self._task_files if file.is_relative_to(self._usual))

    def will_read(self, file: Path) -> None:
        """Notes that the plan depends on what is in this file."""
        self._seen.of(self._seen.name(file))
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
        parts = typed.replace("\\", "/").split("/") if is_pattern(typed) else []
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
        found = self._select(glob, in_folders)
        if len(self._builds) > 1 and glob.folder.is_relative_to(self.generated):
            users = Glob(self._usual / glob.folder.relative_to(self.generated), glob.parts)
            found += self._select(users, in_folders)
        if not found and glob.parts and glob.folder.is_relative_to(self.root):
            made = Glob(self.generated / glob.folder.relative_to(self.root), glob.parts)
            coming = map(self._path_of, made.select(self._coming.listing, or_a_parent=False))
            return [file for file in coming if file in self.outputs]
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

    def _select(self, glob: Glob, in_folders: bool) -> list[Path]:
        """Among the files that are there, and those that are coming."""
        top, entered = str(glob.folder), set(map(self._real, self._builds))

        def listing(folder: str) -> Listing:
            if folder in self._builds and folder != top:
                return NOTHING
            coming = self._coming.listing(folder)
            if (real := self._real(folder)) in entered:
                return coming
            entered.add(real)
            files, folders = self._on_disk(folder)
            return files | coming[0], folders | coming[1]

        builds = [each for each in self._builds if not f"{top}{os.sep}".startswith(each + os.sep)]
        self._await(
            each
            for each in self._task_folders
            if glob.folder.is_relative_to(each)
            or (
                each.is_relative_to(top)
                and not any(map(each.is_relative_to, builds))
                and is_visible(each.name)
                and glob.may_hold_matches(each.relative_to(top).parts)
            )
        )
        found = list(map(self._path_of, glob.select(listing, or_a_parent=in_folders)))
        if len(builds) == len(self._builds) and not self.generated.is_symlink():
            return found
        # What an earlier build left behind counts only if a step still makes it.
        return [
            file
            for file in found
            if file in self.outputs or file in self._task_files or not self._was_written(str(file))
        ]

    def _read_folder(self, folder: str) -> Listing:
        self._seen.of(self._seen.listing_name(folder))
        return read_folder(folder)

    def _kind(self, path: Path) -> str:
        return self._seen.of(self._seen.kind_name(path))

    def _await(self, targets: Iterable[Path]) -> bool:
        self._targets.needed.update(targets := list(targets))
        return bool(targets)

    def _is_users(self, path: Path) -> bool:
        is_there = self._kind(path) == FILE and not self._was_written(str(path))
        return is_there or path in self._targets.paths

    def _was_written(self, file: str) -> bool:
        return self._beyond_links(file) in self._written

    def _beyond_links(self, file: str) -> str:
        folder, name = os.path.split(file)
        return os.path.normcase(os.path.join(self._real(folder), name))

    @cached_property
    def _written(self) -> set[str]:
        files = (file for folder in self._builds for file in written_files(Path(folder)))
        return set(map(self._beyond_links, map(str, files)))
