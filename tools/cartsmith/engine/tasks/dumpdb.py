"""`doit dumpdb`. doit's own reads no dodo.py and only a dbm file, so pyproject.toml puts this in
its place. Outside a cartsmith build it does just the same.
"""

from pathlib import Path
from pprint import pformat
from typing import Any

from doit.cmd_dumpdb import DumpDB
from doit.exceptions import InvalidCommand

from cartsmith.engine.state.records import RECORDS_FOLDER
from cartsmith.engine.tasks.database import DATABASE_FILE, read_states


class Dump(DumpDB):  # type: ignore[misc]
    name = "dumpdb"

    def execute(self, opt_values: dict[str, Any], pos_args: list[str]) -> None:
        from dbm import whichdb

        ours, named = Path(DATABASE_FILE), opt_values["dep_file"]
        if whichdb(named):
            super().execute(opt_values, pos_args)
            return
        file = Path(named) if Path(named).exists() else ours
        if not (file.exists() or ours.with_name(RECORDS_FOLDER).is_dir()):
            raise InvalidCommand("there is no database yet, since no task has run")
        for name, state in read_states(file).items():
            print(f"{name} -> {pformat(state, indent=4, width=100)}")
        print(
            f"{file} has the state of dodo.py's own tasks. That of cartsmith's steps is in "
            f"{ours.with_name(RECORDS_FOLDER)}: `doit info NAME` shows it."
        )
