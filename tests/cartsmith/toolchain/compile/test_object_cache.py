import os
import random

import pytest

from cartsmith.toolchain.compile.object_cache import Cache


def entries(cache):
    return [path for path in cache.folder.rglob("*") if path.is_file()]


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache", "1")


def test_an_entry_comes_back_whole_and_only_by_its_key(cache):
    cache.put(cache.key(b"a", b"b"), b"one", b"", b"\0three")
    assert cache.get(cache.key(b"a", b"b")) == [b"one", b"", b"\0three"]
    assert cache.get(cache.key(b"ab", b"")) is None
    assert cache.get(Cache(cache.folder, "2").key(b"a", b"b")) is None


def test_any_damage_is_a_miss(cache):
    key = cache.key("x")
    cache.put(key, b"the object")
    [path] = entries(cache)
    good = path.read_bytes()
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(len(good))]
    for bad in (*flipped, *(good[:size] for size in range(len(good))), good + b"\0"):
        path.write_bytes(bad)
        assert cache.get(key) is None
    cache.put(key, b"again")
    assert cache.get(key) == [b"again"]


def test_an_entry_under_another_name_is_a_miss(cache):
    ours, other = "aa" + "0" * 62, "aa" + "1" * 62
    cache.put(ours, b"ours")
    entries(cache)[0].rename(cache.folder / "aa" / other)
    assert cache.get(other) is None


def test_a_cache_that_cannot_be_written_is_always_empty(cache):
    cache.folder.write_text("a file is in the way")
    cache.put(cache.key("x"), b"x")
    assert cache.get(cache.key("x")) is None


def test_it_stays_within_its_limit(tmp_path):
    cache, rng = Cache(tmp_path, "1", limit=256 * 1000), random.Random(0)
    for number in range(1500):
        cache.put(cache.key(number), rng.randbytes(rng.choice((300, 400, 2000))))
    assert cache.limit / 2 < sum(path.stat().st_size for path in entries(cache)) <= cache.limit


def test_the_least_recently_used_goes_first_and_a_strangers_file_never(tmp_path):
    cache, rng = Cache(tmp_path, "1", limit=256 * 1000), random.Random(0)
    used, unused, new = ("aa" + digit * 62 for digit in "012")
    for age, key in enumerate((used, unused)):
        cache.put(key, rng.randbytes(400))
        os.utime(tmp_path / "aa" / key, (age, age))
    (tmp_path / "aa/notes.txt").write_bytes(bytes(5000))
    cache.get(used)
    cache.put(new, rng.randbytes(400))
    assert {path.name for path in entries(cache)} == {used, new, "notes.txt"}
