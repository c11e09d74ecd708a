"""The tasks of `./doit`: cartsmith's, which follow from gb/cart.yaml, and this game's own."""

from importlib.util import find_spec

from cartsmith.tasks import DOIT_CONFIG, python_task, task_cartsmith

__all__ = ["DOIT_CONFIG", "task_cartsmith"]

BUILT = ["build", "host"]


def task_test() -> object:
    on_all_cores = ["-n", "auto", "--dist", "worksteal"] if find_spec("xdist") else []
    doc = "run the tests; further arguments go to pytest"
    return python_task("test", "-m", "pytest", *on_all_cores, doc=doc, task_dep=BUILT)


def task_bench() -> object:
    doc = "run the benchmarks, or those named; `bench --help` lists them"
    return python_task("bench", "-m", "bench", doc=doc, task_dep=BUILT)


def task_soak() -> object:
    doc = "compare model, core and ROM on random games; takes --minutes and --seed"
    return python_task("soak", "-m", "tests.soak", doc=doc, task_dep=BUILT)


def task_mutate() -> object:
    doc = "plant bugs in gb/core, one at a time, and count those that the tests catch"
    return python_task("mutate", "-m", "tests.mutation.runner", doc=doc, task_dep=["host"])


def task_machine() -> object:
    doc = "build the watchdog's WebAssembly from its C; --check only compares"
    return python_task("machine", "-m", "cartsmith.emulator.watchdog.machine", doc=doc)


def task_pictures() -> object:
    doc = "record the README's screenshots and animation from the ROM"
    return python_task(
        "pictures", "-m", "minesweeper.cartridge.pictures", doc=doc, task_dep=["build"]
    )
