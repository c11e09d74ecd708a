import subprocess
import threading

import pytest

from tests.cartsmith.project.tiny import make_tiny, replace, rom_of, roms_in, start
from tests.files import write

GIVE_UP_SECONDS = 120


@pytest.mark.parametrize("front_end", [[], ["--doit"]])
def test_it_rebuilds_on_each_save_and_survives_errors(tmp_path, front_end):
    root = make_tiny(tmp_path / "game")
    (root / "include").rename(tmp_path / "beside")
    replace(root / "cart.yaml", "[include]", "[../besides]")
    with start("cartsmith", "watch", *front_end, cwd=root, stderr=subprocess.STDOUT) as watcher:
        watchdog = threading.Timer(GIVE_UP_SECONDS, watcher.kill)
        watchdog.start()

        def next_build():
            output = ""
            while not output.endswith("waiting for a change.\n"):
                line = watcher.stdout.readline()
                assert line, output
                output += line
            return output

        try:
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
        finally:
            watchdog.cancel()
            watcher.kill()
