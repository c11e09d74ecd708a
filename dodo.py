"""The tasks of `./doit`: cartsmith's, which follow from gb/cart.yaml, and this game's own."""

from importlib.util import find_spec

from cartsmith.tasks import DOIT_CONFIG, python_task, task_cartsmith

__all__ = ["DOIT_CONFIG", "task_cartsmith"]


def task_test() -> object:
    on_all_cores = ["-n", "auto"] if find_spec("xdist") else []
    doc = "run the tests; further arguments go to pytest"
    return python_task("test", "-m", "pytest", *on_all_cores, doc=doc, task_dep=["build", "host"])
