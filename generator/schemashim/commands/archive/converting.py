"""Converts one batch of records. It runs in the worker processes."""

import base64
import gzip
import json
import re
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import jiter

from schemashim.commands.archive.reading import Batch
from schemashim.core.paths import lookup
from schemashim.core.values import ABSENT
from schemashim.output.importing import GeneratedPackage
from schemashim.source.findings import WrongCall

_TEXT_OR_LONG_NUMBER = re.compile(
    rb'"(?:[^"\\]|\\.)*+"?|(?<![\d.eE+])([1-9]\d{4000,}+)(?:\.(\d+))?(?:[eE]([-+]?\d{1,9}))?'
)
_DECIMAL_HINT = " (here, a hook gets a Decimal in place of a float)"


@dataclass(frozen=True)
class Job:
    package: GeneratedPackage
    contract: str
    to: str
    source: str | None
    params: dict[str, Any]
    keeps_rejects: bool
    compresses: tuple[bool, bool]
    """Whether the output, and the rejects, are gzipped."""


@dataclass
class Converted:
    output: bytes = b""
    rejects: bytes = b""
    written: int = 0
    rejected: int = 0
    fault: str | None = None
    """Why the run must stop."""


def convert_batch(job: Job, batch: Batch) -> Converted:
    with redirect_stdout(sys.stderr):  # What a hook prints is no record.
        return _converted(job, batch)


def _converted(job: Job, batch: Batch) -> Converted:
    package = job.package
    contract, decode = package.contract(job.contract), package.runtime("decoding").decode
    contract_error = package.runtime("errors").ContractError
    package.runtime("convert.numbers").EXACT_RESULTS.set(True)
    field = contract.version_field
    written, rejects, fault = [], [], None
    records = [batch.text] if batch.is_document else batch.text.split(b"\n")
    for line, record in enumerate(records, batch.first_line):
        if not record or record.isspace():
            continue
        try:
            try:
                data = decode(record, "decimal")
            except contract_error:
                data = decode(_with_long_numbers_respelt(record), "decimal")
            is_marked = job.source and field and lookup(data, field) is not ABSENT
            version = contract.identify(data, None if is_marked else job.source)
            result = contract.convert(version.check_data(data), version.name, job.to, job.params)
            written.append(jiter.to_json(result))
        except contract_error as error:
            if isinstance(error, package.runtime("errors").MissingParameter):
                raise WrongCall(f"{batch.file}:{line}: {error}. Give it with --param.") from None
            if not job.keeps_rejects:
                hint = _DECIMAL_HINT if isinstance(error.__context__, TypeError) else ""
                fault = f"{batch.file}:{line}: {error.code}: {error}{hint}"
                break
            rejects.append(_reject(batch.file, line, record, error))
    output, kept = (_packed(*pair) for pair in zip((written, rejects), job.compresses, strict=True))
    return Converted(output, kept, len(written), len(rejects), fault)


def _with_long_numbers_respelt(record: bytes) -> bytes:
    """jiter reads 4,300 digits before the point, and any number of them after it."""

    def respelt(match: re.Match[bytes]) -> bytes:
        whole, fraction, exponent = match.groups(b"")
        return (
            b"0.%b%be%d" % (whole, fraction, len(whole) + int(exponent or 0)) if whole else match[0]
        )

    return _TEXT_OR_LONG_NUMBER.sub(respelt, record)


def _reject(file: str, line: int, record: bytes, error: Any) -> bytes:
    reject = {
        "file": file,
        "line": line,
        "code": error.code,
        "path": error.path,
        "reason": error.detail,
    }
    try:
        reject["record"] = record.removesuffix(b"\r").decode()
    except UnicodeDecodeError:
        reject["record_base64"] = base64.b64encode(record).decode()
    return json.dumps(reject).encode()


def _packed(lines: list[bytes], compress: bool) -> bytes:
    text = b"\n".join([*lines, b""])
    # A gzip file may be many members in a row, so each worker compresses its own.
    return gzip.compress(text, compresslevel=6, mtime=0) if compress and text else text
