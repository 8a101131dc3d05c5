"""Converts one batch of records. It runs in the worker processes."""

import base64
import gzip
import json
import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any, NamedTuple

import jiter

from schemashim.commands.archive.reading import Batch
from schemashim.output.importing import GeneratedPackage
from schemashim.runtime.paths import lookup
from schemashim.runtime.values import ABSENT
from schemashim.source.findings import WrongCall

_TEXT_OR_LONG_NUMBER = re.compile(
    rb'"(?:[^"\\]|\\.)*+"?|(?<![\d.eE+])([1-9]\d{4000,}+)(?:\.(\d+))?(?:[eE]([-+]?\d{1,9}))?'
)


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
    splits_arrays: bool
    """Whether a top-level array is a list of payloads. True if no payload can be an array."""
    type_name: str | None = None
    """For an API, the payloads' type, by its name in the `source` version."""


class _Record(NamedTuple):
    line: int
    element: int | None
    text: bytes
    data: Any
    """The decoded record, or the error if the text is not JSON."""


@dataclass
class Converted:
    output: bytes = b""
    rejects: bytes = b""
    read: int = 0
    written: int = 0
    rejected: int = 0
    fault: str | None = None
    """The error that stops the run, if there is one."""


def convert_batch(job: Job, batch: Batch) -> Converted:
    with redirect_stdout(sys.stderr):  # Keep a hook's prints out of the output.
        return _converted(job, batch)


def _converted(job: Job, batch: Batch) -> Converted:
    package = job.package
    contract, errors = package.contract(job.contract), package.runtime("errors")
    contract = contract.of_type(job.type_name or "", job.source or "")
    fields, encode = contract.version_fields, package.runtime("decoding").encode
    written, rejects, fault = [], [], None
    read = 0
    for record in _records(job, batch):
        read += 1
        try:
            if isinstance(data := record.data, errors.ContractError):
                raise data
            is_marked = job.source and any(lookup(data, field) is not ABSENT for field in fields)
            version = contract.identify(data, None if is_marked else job.source)
            version.require_decoded(data)
            in_place = not job.keeps_rejects
            results = contract.convert_all(data, version.name, job.to, job.params, in_place)
            written += [encode(one) for one in results]  # A record is written whole or not at all.
        except errors.ContractError as error:
            place = f"{batch.file}:{record.line}"
            place += "" if record.element is None else f": element {record.element}"
            if isinstance(error, errors.MissingParameter):
                raise WrongCall(f"{place}: {error}. Give it with --param.") from None
            if not job.keeps_rejects:
                fault = f"{place}: {error.code}: {error}"
                break
            rejects.append(_reject(batch.file, record, error))
    output, kept = (_packed(*pair) for pair in zip((written, rejects), job.compresses, strict=True))
    return Converted(output, kept, read, len(written), len(rejects), fault)


def _records(job: Job, batch: Batch) -> Iterator[_Record]:
    decode = job.package.runtime("decoding").decode
    invalid_json = job.package.runtime("errors").InvalidJson
    texts = [batch.text] if batch.is_document else batch.text.split(b"\n")
    for line, text in enumerate(texts, batch.first_line):
        if not text or text.isspace():
            continue
        try:
            # A `Decimal` for every fraction keeps stored numbers as they are spelt.
            data = decode(text, "decimal")
        except invalid_json:
            try:
                data = decode(_with_long_numbers_respelt(text), "decimal")
            except invalid_json as error:
                data = error
        if job.splits_arrays and type(data) is list:
            yield from (_Record(line, index, text, member) for index, member in enumerate(data))
        else:
            yield _Record(line, None, text, data)


def _with_long_numbers_respelt(record: bytes) -> bytes:
    """Rewrite very long numbers as `0.123e4`. jiter reads only 4,300 digits before the point."""

    def respelt(match: re.Match[bytes]) -> bytes:
        whole, fraction, exponent = match.groups(b"")
        return (
            b"0.%b%be%d" % (whole, fraction, len(whole) + int(exponent or 0)) if whole else match[0]
        )

    return _TEXT_OR_LONG_NUMBER.sub(respelt, record)


def _reject(file: str, record: _Record, error: Any) -> bytes:
    text = record.text if record.element is None else jiter.to_json(record.data)
    reject = {
        "file": file,
        "line": record.line,
        **({} if record.element is None else {"element": record.element}),
        "code": error.code,
        "path": error.path,
        "reason": error.detail,
    }
    try:
        reject["record"] = text.removesuffix(b"\r").decode()
    except UnicodeDecodeError:
        reject["record_base64"] = base64.b64encode(text).decode()
    return json.dumps(reject).encode()


def _packed(lines: list[bytes], compress: bool) -> bytes:
    text = b"\n".join([*lines, b""])
    # A gzip file may be many members in a row, so each worker compresses its own.
    return gzip.compress(text, compresslevel=6, mtime=0) if compress and text else text
