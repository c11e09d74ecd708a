"""Runs one of the game's own commands for the link, and finds out what it read."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.engine.step import Outcome
from cartsmith.project.generate.programs import Programs, is_followed
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.programs.process import decode_output, scratch_folder


@dataclass(frozen=True)
class LinkCommandRunner:
    cart_file: Path
    root: Path
    build_dir: Path
    choice: Choice

    def __call__(self, words: Sequence[str]) -> Outcome:
        from cartsmith.project.generate import tracing

        root, programs = self.root, Programs(self.root, self.choice)
        if (program := programs.find(words[0])) is None:
            cause, hint = f"there is no program '{words[0]}'", "write ./NAME for the project's own"
            raise CartsmithError(cause, file=self.cart_file, hint=hint)
        with scratch_folder(root) as (scratch, _):
            result = subprocess.run(
                [program, *words[1:]],
                cwd=root,
                env=tracing.environment(scratch / "files") | {"PATH": programs.search_path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            events = tracing.read_log(scratch / "files")
            traced = tracing.outcome_of(events, self.build_dir)
        if result.returncode:
            said = decode_output(result.stdout + result.stderr).splitlines()
            cause = f"`{shlex.join(words)}` failed with status {result.returncode}"
            raise CartsmithError("\n  ".join([cause, *said]), file=self.cart_file)
        named = [root / word for word in (program, *words[1:]) if os.path.isfile(root / word)]
        # A tool that a rule has built is taken at its words, or such a game would always link.
        is_known = is_followed(words, was_traced=bool(events)) or self.build_dir in named[0].parents
        return Outcome(
            [*named, *traced.read],
            printed=decode_output(result.stdout).rstrip(),
            may_read_more=traced.may_read_more or not is_known,
        )
