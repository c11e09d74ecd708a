import os
import time
from types import SimpleNamespace

import pytest

from cartsmith.base.files import stamps

SECOND = 1_000_000_000
LONG_AGO = 1_000_000 * SECOND + 5


@pytest.mark.parametrize(
    ("modified", "changed", "is_trusted"),
    [
        (LONG_AGO, LONG_AGO, os.name != "nt"),
        (LONG_AGO, "now", False),
        (LONG_AGO, "tomorrow", False),
        (LONG_AGO - 5, LONG_AGO, os.name != "nt"),
        (LONG_AGO - 5 + 98 * SECOND, LONG_AGO, False),
        (LONG_AGO, LONG_AGO - 5, False),
    ],
)
def test_only_a_fine_stamp_that_has_settled_is_trusted(monkeypatch, modified, changed, is_trusted):
    now = LONG_AGO + 100 * SECOND
    monkeypatch.setattr(time, "time_ns", lambda: now)
    changed = {"now": now - 1000, "tomorrow": now + 86_400 * SECOND}.get(changed, changed)
    status = SimpleNamespace(st_mtime_ns=modified, st_ctime_ns=changed)
    assert stamps.can_vouch(status) == is_trusted
