"""A record is written in place, so a kill may leave any part of it."""

from pathlib import Path

from cartsmith.engine.state.records import NO_RECORD, Record, open_record, read_record

CLAIM = Record(outputs={"a.o": ""})
OLD = Record({"flags": "1"}, {"a.c": "old", "a.h": "h" * 200}, outputs={"a.o": "2"})
NEW = Record({"flags": "1"}, {"a.c": "new"}, outputs={"a.o": "3"})


def run_step(path, result):
    with open_record(str(path)) as file:
        file.replace(CLAIM)
        file.follow_with(result)
        return file.before


def test_a_shorter_record_leaves_nothing_of_the_last(tmp_path):
    path = tmp_path / "steps/a.record"
    assert [run_step(path, each) for each in (OLD, NEW, OLD)] == [NO_RECORD, OLD, NEW]


def test_one_that_is_cut_short_is_the_claim_or_nothing(tmp_path):
    path = Path(tmp_path, "a.record")
    run_step(path, NEW)
    whole, seen = path.read_bytes(), []
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        if (record := read_record(str(path))) not in seen[-1:]:
            seen.append(record)
    assert seen == [NO_RECORD, CLAIM, NEW]
