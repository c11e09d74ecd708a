import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest

from cartsmith.cli.shared.changes import Changes
from cartsmith.engine.state.awaited_tasks import AwaitedTasks, remember_awaited
from tests.cartsmith.project.tiny import (
    add_keys,
    byte_at,
    make_tiny,
    replace,
    rom_of,
    roms_in,
    start,
)
from tests.files import write

GIVE_UP_SECONDS = 120


@contextmanager
def watching(root, *command):
    """Gives a function that returns the output of the next build."""
    options = {"start_new_session": True} if os.name != "nt" else {}
    with start(*command, cwd=root, stderr=subprocess.STDOUT, **options) as watcher:

        def stop():
            # `doit watch` has the watcher as its child.
            if options:
                os.killpg(watcher.pid, signal.SIGKILL)
            else:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(watcher.pid)])
                watcher.kill()

        watchdog = threading.Timer(GIVE_UP_SECONDS, stop)
        watchdog.start()

        def next_build():
            output = ""
            while not output.endswith("waiting for a change.\n"):
                line = watcher.stdout.readline()
                assert line, output
                output += line
            return output

        try:
            yield next_build
        finally:
            watchdog.cancel()
            stop()


@pytest.mark.parametrize("command", [("cartsmith", "watch"), ("doit", "watch")])
def test_it_rebuilds_on_each_save_and_survives_errors(tmp_path, command):
    root = make_tiny(tmp_path / "game")
    (root / "include").rename(tmp_path / "beside")
    (tmp_path / "first").mkdir()
    replace(root / "cart.yaml", "[include]", "[../first, ../besides]")
    with watching(root, *command) as next_build:
        assert "cart.yaml:4: " in next_build()
        replace(root / "cart.yaml", "besides", "beside")
        assert "Built" in next_build()
        rom = rom_of(root)
        write(root, {"src/new.c": "int broken = ;\n"})
        assert "new.c:1: " in next_build()
        assert roms_in(root) == []
        (root / "src/new.c").unlink()
        assert "Built" in next_build()
        assert rom_of(root) == rom
        replace(tmp_path / "beside/factor.h", "2", "4")
        assert "src/twice.c" in next_build()
        assert rom_of(root) != rom
        write(tmp_path, {"first/factor.h": "#define FACTOR 2\n"})
        assert "src/twice.c" in next_build()
        assert rom_of(root) == rom


@pytest.mark.parametrize(
    "command", [("cartsmith", "watch", "--variant", "de"), ("doit", "variant=de", "watch")]
)
def test_a_task_that_always_runs_feeds_each_build_and_starts_none(tmp_path, command):
    task = """
import shutil
def task_copy():
    copy = lambda: bool(shutil.copy("got.txt", "src/got.c"))
    return {"actions": [copy], "targets": ["src/got.c"]}
"""
    write(make_tiny(tmp_path), {"got.txt": "const char got = 1;"})
    write(tmp_path, {"dodo.py": (tmp_path / "dodo.py").read_text() + task})
    add_keys(tmp_path, "variants: {de: }")
    with watching(tmp_path, *command) as next_build:
        for number in (1, 2, 3):
            assert "src/got.c" in next_build()
            assert byte_at(tmp_path / "build/tiny-de.gb", "_got") == number
            time.sleep(0.4)  # A build that the task's own write had started would begin by now.
            write(tmp_path, {"got.txt": f"const char got = {number + 1};"})


def test_a_save_during_a_build_counts_though_its_name_starts_as_a_tasks_target_does(tmp_path):
    write(tmp_path, {"src/gen/made.c": "", "src/general.c": ""})
    remember_awaited(tmp_path / "build", AwaitedTasks(["make"], [], [tmp_path / "src/gen"]))
    changes = Changes(tmp_path)
    with changes.building():
        write(tmp_path, {"src/gen/made.c": "char a;", "src/general.c": "char b;"})
    waiting = threading.Thread(target=changes.wait, daemon=True)
    waiting.start()
    waiting.join(GIVE_UP_SECONDS)
    assert not waiting.is_alive()


@pytest.fixture
def built(tmp_path):
    write(tmp_path, {"src/a.c": ""})
    remember_awaited(tmp_path / "build", AwaitedTasks(["make"], [tmp_path / "src/a.c"], []))
    return tmp_path


def notices(root, save):
    waiting = threading.Thread(target=Changes(root).wait, daemon=True)
    waiting.start()
    waiting.join(0.3)
    assert waiting.is_alive()
    save(root / "src/a.c")
    waiting.join(GIVE_UP_SECONDS)
    return not waiting.is_alive()


def save_in_place(file):
    file.write_text("char a;")


def save_by_renaming(file):
    file.with_suffix(".tmp").write_text("char a;")
    file.with_suffix(".tmp").replace(file)


@pytest.mark.parametrize("save", [save_in_place, save_by_renaming])
def test_a_save_does_not_wait_for_the_next_survey(built, save, monkeypatch):
    monkeypatch.setattr("cartsmith.cli.shared.changes._SURVEY_SECONDS", 10 * GIVE_UP_SECONDS)
    assert notices(built, save)


def test_a_save_is_noticed_where_the_system_refuses_to_watch(built, monkeypatch):
    def refuse(*folders, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    assert notices(built, save_in_place)


def test_it_sees_the_cure_in_a_file_outside_that_has_never_compiled(tmp_path):
    root = make_tiny(tmp_path / "game")
    write(tmp_path, {"lib/src/more.c": '#include "../more.h"\nint y;', "lib/more.h": "int x\n"})
    add_keys(root, "sources: [src, ../lib/src]")
    with watching(root, "cartsmith", "watch") as next_build:
        assert "more.c:" in next_build()
        write(tmp_path, {"lib/more.h": "int x = 1;\n"})
        assert "Built" in next_build()


def test_a_file_that_every_build_writes_does_not_keep_it_building(tmp_path):
    root = make_tiny(tmp_path)
    dodo = (root / "dodo.py").read_text()
    write(root, {"dodo.py": dodo + "with open('builds.txt', 'a') as log: log.write('.')\n"})
    with watching(root, "cartsmith", "watch") as next_build:
        next_build(), next_build()
        time.sleep(0.6)  # More builds would have come by now.
        replace(root / "include/factor.h", "2", "4")
        assert "src/twice.c" in next_build()
