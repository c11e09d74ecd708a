"""Lets a plain `doit` see that there is nothing to do, without reading YAML or making a plan.

Those cost as much as doit's own start, and more in a large game. So a build
that ends well leaves a list of all that it looked at. If any of that differs, or doit is asked
for anything else, the list is ignored and the steps' own records decide.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.engine.running.progress import Closing
from cartsmith.engine.state.digests import Digests, digest_text, own_code
from cartsmith.engine.state.records import (
    LAST_BUILD_KEY,
    Record,
    read_record,
    record_path,
    write_record,
)
from cartsmith.project.files.layout import BUILD_FOLDER
from cartsmith.project.generate.programs import Programs
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import installed_toolchain


class LastBuild:
    """`request` is all else that the plan depends on, such as the profile and dodo.py's tasks."""

    def __init__(self, root: Path, request: object) -> None:
        self._root, self._request = root, request
        self._path = record_path(root / BUILD_FOLDER, LAST_BUILD_KEY)

    def closing(self) -> Closing | None:
        """What the last build printed at its end, if it would do just the same now."""
        record = read_record(self._path)
        if not record.settings:
            return None
        closing, programs, *choice = json.loads(record.summary)
        digests = Digests(self._root, self._root / BUILD_FOLDER)
        with suppress(CartsmithError, OSError):
            if (
                record.settings == self._settings(programs, Choice(*choice))
                and all(digests.of(name) == digest for name, digest in record.inputs.items())
                and all(
                    digests.found(folders, names) == found
                    for folders, names, found in record.searches
                )
            ):
                return Closing(*closing)
        return None

    def save(
        self,
        planned_from: Mapping[str, str],
        programs: Sequence[str],
        choice: Choice,
        digests: Digests,
        closing: Closing,
    ) -> None:
        """`planned_from` is what the plan saw, and `digests` what the steps did."""
        files, searches = digests.everything()
        with suppress(CartsmithError, OSError):
            summary = json.dumps([closing, programs, *choice])
            record = Record(
                self._settings(programs, choice), {**files, **planned_from}, searches, {}, summary
            )
            if record != read_record(self._path):
                write_record(self._path, record)

    def _settings(self, programs: Sequence[str], choice: Choice) -> dict[str, str]:
        toolchain, finder = installed_toolchain(choice), Programs(self._root, choice)
        tools = [toolchain and toolchain.identity, find_rgbasm(), *map(finder.identity, programs)]
        return {
            "all": digest_text(repr((self._root, self._request, own_code(), sys.prefix, tools)))
        }
