import gzip
import json
import os
import signal
import threading
import time
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tughra
from tughra import bulk

OURS, STRANGER = (tughra.SigningKey.from_seed(bytes([number]) * 32) for number in (1, 2))


def record(id, key=OURS, body="pay 5"):
    signature = key.sign(b"7.pay 5").hex()
    return json.dumps({"n": id, "who": bytes(key.verifying_key).hex(), "at": 7, "body": body, "sig": signature}) + "\n"


FIELDS = {"public_key": "who", "signature": "sig", "message": "{at}.{body}", "id": "n"}
FLAGS = [part for name, value in FIELDS.items() for part in ("--" + name.replace("_", "-"), value)]
RECORDS = record("a") + record("b\u2028", body="pay 6") + record(3, STRANGER) + "{cut\n" + record("e")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("records").write_text(RECORDS)
    Path("ours.pub").write_bytes(OURS.verifying_key.export())


def test_the_summary_and_the_failures_are_the_commands(command):
    Path("more.gz").write_bytes(gzip.compress(RECORDS.encode()))
    summary = bulk.verify(["records", Path("more.gz")], keys=Path("ours.pub"), **FIELDS)
    assert not summary
    assert (summary.valid, summary.invalid, summary.untrusted, summary.unreadable, summary.signers) == (4, 2, 2, 2, 1)
    assert [(it["line"], it["id"], it["class"], it["code"]) for it in summary.failures[:3]] == [
        (2, "b\u2028", "invalid", "mismatch"),
        (3, 3, "untrusted", "untrusted_key"),
        (4, None, "unreadable", "bad_json"),
    ]
    theirs = command("bulk", "verify", "-k", "ours.pub", "--json", *FLAGS, "records", "more.gz")
    assert summary.failures == list(map(json.loads, theirs.stdout.split("\n")[:-1]))
    assert str(summary) in theirs.stderr

    bounded = bulk.verify("records", any_key=True, max_failures=1, **FIELDS)
    assert (bounded.valid, bounded.signers, bounded.unreadable, len(bounded.failures)) == (3, 2, 1, 1)


def test_any_id_can_be_listed():
    ids = ["1e" + "9" * 30, "[" * 5000 + "]" * 5000, '{\n"error": 17.99999999999999999}']
    Path("array").write_text("[" + ",".join(record("?", body="").replace('"?"', id) for id in ids) + "]")
    failures = bulk.verify("array", any_key=True, **FIELDS).failures
    assert [it["id"] for it in failures] == [*ids[:2], {"error": Decimal("17.99999999999999999")}]


@pytest.mark.parametrize("output", ["failures", "valid", "all"])
def test_the_output_file_is_the_commands(output, command):
    summary = bulk.verify("records", OURS.verifying_key, output=output, output_file="-", **FIELDS)
    command("bulk", "verify", "-k", "ours.pub", "--output", output, "-o", "theirs", *FLAGS, "records")
    assert Path("-").read_text() == Path("theirs").read_text() != ""
    assert len(summary.failures) == 3


def test_what_is_signed_verifies():
    pq.write_table(pa.table({"at": [7, 8, 9], "body": ["pay 5", None, "pay 7"]}), "plain.parquet")
    fields = {"message": "{at}.{body}", "signature": "sig", "key_id": "kid"}
    signed = bulk.sign("plain.parquet", OURS, "signed.parquet", **fields)
    assert not signed and signed.valid == 2 and [it["line"] for it in signed.failures] == [2]
    assert str(signed) == "2 signed, 1 failed"
    assert pq.read_table("signed.parquet")["at"].to_pylist() == [7, 9]
    summary = bulk.verify("signed.parquet", [STRANGER.verifying_key, OURS.verifying_key], **fields)
    assert summary and summary.valid == 2 and summary.failures == []


def test_a_job_that_cannot_be_done_raises_and_leaves_no_file():
    Path("cut.gz").write_bytes(gzip.compress(RECORDS.encode() * 100)[:-9])
    Path("empty").touch()
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    for error, cause, options in [
        (ValueError, "keys=.*any_key=True", {"keys": None}),
        (ValueError, "not both", {"any_key": True}),
        (ValueError, "keys is empty", {"keys": []}),
        (ValueError, "paths is empty", {"paths": []}),
        (ValueError, "no records", {"paths": "empty"}),
        (ValueError, "^message: ", {"message": "{at|rot13}"}),
        (ValueError, "name none", {"layout": "solana"}),
        (ValueError, "cut short or damaged", {"paths": "cut.gz"}),
        (ValueError, "fields that are needed", {"signature": "absent"}),
        (ValueError, "is an input", {"output_file": "records"}),
        (ValueError, "is an input", {"output_file": "ours.pub"}),
        (ValueError, "needs an output_file", {"output": "valid", "output_file": None}),
        (FileNotFoundError, "absent", {"paths": ["records", "absent"]}),
    ]:
        with pytest.raises(error, match=cause):
            bulk.verify(**{"paths": "records", "keys": Path("ours.pub"), "output_file": "out", **FIELDS, **options})
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


def test_other_threads_run_meanwhile_and_a_signal_stops_the_job():
    """The pipe is fed by a thread of Python's, and never ends."""
    os.mkfifo("pipe")
    written = []

    def feed():
        with open("pipe", "wb", buffering=0) as pipe, pytest.raises(BrokenPipeError):
            while True:
                written.append(pipe.write(record("a").encode() * 1000))
                if len(written) == 5:
                    signalled.append(time.monotonic())
                    signal.raise_signal(signal.SIGUSR1)

    signalled, feeder = [], threading.Thread(target=feed, daemon=True)
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            feeder.start()
            bulk.verify("pipe", any_key=True, output="valid", output_file="out", **FIELDS)
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert time.monotonic() - signalled[0] < 2
    feeder.join(30)
    assert not feeder.is_alive(), "the job went on reading"
    assert sorted(os.listdir()) == ["ours.pub", "pipe", "records"]


def signed_table(**columns):
    return pa.table({"message": ["m"], "signature": [OURS.sign(b"m")], **columns})


def keep_valid():
    return bulk.verify("in.parquet", keys=Path("ours.pub"), output="valid", output_file="out.parquet")


def test_kept_rows_of_parquet_have_their_values_and_types():
    pq.write_table(signed_table(day=pa.array([86_400_000], pa.date64())), "in.parquet")
    assert keep_valid()
    assert pq.read_table("out.parquet") == pq.read_table("in.parquet")

    table = signed_table()
    columns = "uuid() AS u, '[1]'::JSON AS j, '01:02:03Z'::TIMETZ AS t, 1.5::DECIMAL(30, 2) AS d, [{'u': uuid()}] AS n"
    duckdb.from_arrow(table).select(f"*, {columns}").write_parquet("in.parquet")
    assert keep_valid()
    before, after = duckdb.read_parquet("in.parquet"), duckdb.read_parquet("out.parquet")
    assert (after.types, after.to_arrow_table()) == (before.types, before.to_arrow_table())

    duckdb.from_arrow(table).select("*, INTERVAL 1 MONTH AS wait").write_parquet("in.parquet")
    with pytest.raises(ValueError, match="the column wait"):
        keep_valid()


@pytest.mark.parametrize(("unit", "time"), [("us", 253_402_214_400_000_001), ("ns", 1_700_000_000_000_000_001)])
def test_sparks_times_are_kept_exactly(unit, time):
    table = signed_table(until=pa.array([time], pa.timestamp(unit)))
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert keep_valid()
    assert pq.read_table("out.parquet")["until"] == table["until"]
