"""Reasons, encodings and trusted keys, which give the same rows the same answers in lists, Polars and DuckDB."""

import base64
import subprocess
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tughra
from tughra import verify_many

OURS, STRANGER = (tughra.SigningKey.from_seed(bytes([number]) * 32) for number in (1, 2))
PUBLIC, TEXT = bytes(OURS.verifying_key), r"pay 5 € \x41"
MESSAGE = TEXT.encode()
ROWS = [
    (PUBLIC, MESSAGE, OURS.sign(MESSAGE), None),
    (PUBLIC, b"changed", OURS.sign(MESSAGE), "mismatch"),
    (bytes(STRANGER.verifying_key), MESSAGE, STRANGER.sign(MESSAGE), None),
    (None, MESSAGE, OURS.sign(MESSAGE), "missing_field"),
    (PUBLIC, None, OURS.sign(b""), "missing_field"),
    (PUBLIC, MESSAGE, None, "missing_field"),
    (PUBLIC[1:], MESSAGE, OURS.sign(MESSAGE), "key_length"),
    (PUBLIC, MESSAGE, OURS.sign(MESSAGE)[1:], "signature_length"),
    (PUBLIC, MESSAGE, OURS.sign(MESSAGE)[:32] + b"\xff" * 32, "s_out_of_range"),
]
*COLUMNS, REASONS = map(list, zip(*ROWS, strict=True))


def base58(data):
    number, digits = int.from_bytes(data, "big"), ""
    while number:
        number, digit = divmod(number, 58)
        digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"[digit] + digits
    return "1" * (len(data) - len(data.lstrip(b"\0"))) + digits


ENCODERS = {"hex": bytes.hex, "base64": lambda data: base64.b64encode(data).decode(), "base58": base58}


def in_lists(columns, **options):
    return verify_many(*columns, **options)


def in_arrow(columns, **options):
    result = verify_many(*map(pa.array, columns), **options)
    result.validate(full=True)
    return result.to_pylist()


def in_pandas(columns, **options):
    return verify_many(*map(pd.Series, columns), **options).tolist()


def in_polars(columns, **options):
    frame = pl.DataFrame(dict(zip("kms", columns, strict=True))).lazy()
    return frame.select(tughra.polars.verify("k", pl.col("m"), "s", **options)).collect().to_series().to_list()


def in_duckdb(columns, reasons=False, **options):
    connection = duckdb.connect()
    connection.register("records", pa.table(list(columns), list("kms")))
    tughra.duckdb.register(connection, **options)
    query = "select tughra_reason(k, m, s) from records" if reasons else "select tughra_verify(k, m, s) from records"
    return [cell for (cell,) in connection.sql(query).fetchall()]


@pytest.fixture(params=[in_lists, in_arrow, in_pandas, in_polars, in_duckdb])
def verify(request):
    return request.param


def test_each_row_has_its_reason_and_no_verdict_is_null(verify):
    assert verify(COLUMNS, reasons=True) == REASONS
    assert verify(COLUMNS) == [reason is None for reason in REASONS]
    assert verify([[None]] * 3) == [False]


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize(("index", "option"), list(enumerate(["key", "message", "signature"])))
def test_a_column_of_text_is_decoded_and_a_bad_cell_is_false(verify, encoding, index, option):
    columns = [[*column, column[0]] for column in COLUMNS]
    columns[index] = [*(cell and ENCODERS[encoding](cell) for cell in COLUMNS[index]), "not ¿ encoded"]
    assert verify(columns, reasons=True, **{f"{option}_encoding": encoding}) == [*REASONS, "bad_encoding"]


def test_a_row_signed_again_by_a_stranger_is_untrusted(verify):
    columns = [column[:3] for column in COLUMNS]
    assert verify(columns, reasons=True, trusted=OURS.verifying_key) == [None, "mismatch", "untrusted_key"]
    assert verify(columns, trusted=[STRANGER.verifying_key]) == [False, False, True]


def test_trusted_keys_in_each_form(tmp_path):
    columns, other = [column[:3] for column in COLUMNS], tughra.SigningKey.generate().verifying_key
    (tmp_path / "keys").write_bytes(other.export("openssh") + OURS.verifying_key.export("openssh"))
    for trusted in [
        PUBLIC,
        {PUBLIC},
        [other, PUBLIC.hex()],
        tmp_path / "keys",
        pa.array([PUBLIC]),
        pl.Series([PUBLIC]),
    ]:
        assert verify_many(*columns, trusted=trusted) == [True, False, False]
    columns[0] = list(map(base58, columns[0]))
    for trusted in [base58(PUBLIC), [PUBLIC], tmp_path / "keys"]:
        assert verify_many(*columns, trusted=trusted, key_encoding="base58") == [True, False, False]
    assert verify_many(STRANGER.verifying_key, *columns[1:], trusted=PUBLIC) == [False] * 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"trusted": []}, "is empty|no key is trusted"),
        ({"rule": "lax"}, "rule: "),
        ({"key_encoding": "rot13"}, "base58"),
    ],
)
def test_a_mistaken_option_is_refused_before_any_row(verify, options, cause):
    with pytest.raises(ValueError, match=cause):
        verify(COLUMNS, **options)


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_polars_takes_literals_and_one_key_and_keeps_the_other_columns(engine):
    frame = pl.DataFrame({"message": [TEXT, "changed", None], "signature": [OURS.sign(MESSAGE)] * 3}).lazy()
    for key in [pl.lit(PUBLIC), PUBLIC, OURS.verifying_key]:
        valid = tughra.polars.verify(key)
        assert frame.with_columns(valid).collect(engine=engine)["valid"].to_list() == [True, False, False]
        assert frame.filter(~valid).collect(engine=engine)["message"].to_list() == ["changed", None]
        assert frame.clear().with_columns(valid).collect(engine=engine).shape == (0, 3)
    assert frame.with_columns(tughra.polars.verify(PUBLIC, reasons=True)).collect_schema()["reason"] == pl.String


def test_duckdb_takes_text_blobs_and_constants():
    connection = duckdb.connect()
    tughra.duckdb.register(connection, rule="zip215", trusted=STRANGER.verifying_key)
    tughra.duckdb.register(connection)
    tughra.duckdb.register(connection, prefix="theirs", trusted=STRANGER.verifying_key)
    for message in (TEXT, MESSAGE):
        query = "select tughra_verify($1, $2, $3), theirs_reason($1, $2, $3), tughra_verify($1, $2, null)"
        row = connection.execute(query, [PUBLIC, message, OURS.sign(MESSAGE)]).fetchone()
        assert row == (True, "untrusted_key", False)
    query = "select count(*) from range(5000) where not tughra_verify($1, case when range % 2 = 0 then $2 end, $3)"
    assert connection.execute(query, [PUBLIC, TEXT, OURS.sign(MESSAGE)]).fetchone() == (2500,)
    with pytest.raises(duckdb.Error, match="unless you give key_encoding"):
        connection.execute("select tughra_verify('00', 'm', null)").fetchall()


def test_importing_the_package_imports_no_table_library():
    program = (
        "import sys, tughra; tughra.polars.verify, tughra.duckdb.register; "
        "print({'duckdb', 'numpy', 'pandas', 'polars', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_duckdb_loses_no_row_of_a_column_that_has_only_nulls():
    connection = duckdb.connect()
    tughra.duckdb.register(connection)
    connection.execute("create table unsigned as select $1 as key, 'm' as message, null as signature", [PUBLIC])
    query = (
        "select tughra_reason(key, message, signature) from unsigned where not tughra_verify(key, message, signature)"
    )
    assert connection.execute(query).fetchall() == [("missing_field",)]
