"""`snapshot --new`: keeps the newest version as it was, and starts the next from its code."""

import codecs
import json
import re
from dataclasses import replace
from typing import Any

from ruamel.yaml.nodes import MappingNode

from schemashim.commands.draft.drafting import Draft, draft
from schemashim.commands.draft.editing import Item, with_items
from schemashim.commands.snapshot.targets import Target
from schemashim.commands.snapshot.writing import content_of
from schemashim.compiler.checks.guesses import scalar
from schemashim.output.safe_files import write_all
from schemashim.source.documents import read_text
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Position, Refused, SchemashimError, WrongCall
from schemashim.source.layout import CONTRACT_FILE
from schemashim.source.settings import Settings
from schemashim.source.yaml_values import Typed, YamlReader, entries
from schemashim.testing.snapshots import Taken

_READER = YamlReader(CONTRACT_FILE, "invalid_spec")


def start_version(
    settings: Settings, targets: list[Target], name: str
) -> tuple[Target, Taken, Draft]:
    """Start a version, and return it with its snapshot and draft. A failure changes no file."""
    last = _newest(targets)
    path = last.folder / CONTRACT_FILE
    original, text = (
        path.read_bytes(),
        read_text(WorkingTree(), path, "invalid_spec", last.position),
    )
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise WrongCall(f"{name!r} cannot name a version's file. Use letters, digits, . and -.")
    if name in _data(text)["versions"]:
        raise WrongCall(f"{last.folder.name} has a version {name} already.")
    new = replace(last, file=_file_for(last, name), snapshot=replace(last.snapshot, version=name))
    if new.path.exists():
        raise WrongCall(f"{new.path} exists already. Move it away, or choose another name.")
    text = _with_version(text, last, new)
    text = text.replace("\n", "\r\n") if b"\r\n" in original else text
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    taken = new.take(settings.out)
    write_all({new.path: content_of(taken.document), path: mark + text.encode()})
    try:
        return new, taken, draft(settings.specs, last.folder.name, [], None)
    except BaseException:
        write_all({path: original})
        new.path.unlink()
        raise


def _newest(targets: list[Target]) -> Target:
    newest = [target for target in targets if target.is_newest]
    if not newest:
        raise WrongCall("--new continues from the `code` of the newest version, which has none.")
    if len(newest) > 1:
        raise WrongCall(f"Name the contract: {', '.join(one.folder.name for one in newest)}.")
    if not newest[0].path.exists():
        raise WrongCall(f"There is no {newest[0].path} to keep. Run this without --new first.")
    return newest[0]


def _file_for(last: Target, name: str) -> str:
    """Name the new file after the last: `v1.schema.json` is followed by `v2.schema.json`."""
    folder, slash, file = last.file.rpartition("/")
    before, found, after = file.removesuffix(".json").partition(last.snapshot.version)
    return f"{folder}{slash}{before + name + after if found else name}.json"


def _data(text: str) -> Any:
    reader = YamlReader(CONTRACT_FILE, "invalid_spec")
    return _without_positions(reader.construct(reader.compose(text)))


def _without_positions(value: Any) -> Any:
    """A number knows its line, and would differ from itself once a line is added above it."""
    if isinstance(value, dict):
        return {key: _without_positions(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_without_positions(member) for member in value]
    return replace(value, position=Position(CONTRACT_FILE)) if isinstance(value, Typed) else value


def _with_version(text: str, last: Target, new: Target) -> str:
    """Add the new version in the style of the last, and move `code` to it. Other lines stay."""
    key = "openapi" if last.snapshot.kind == "api" else "schema"
    expected = _data(text)
    versions, name, code = expected["versions"], new.snapshot.version, new.snapshot.code
    kept = {k: value for k, value in versions[last.snapshot.version].items() if k != "code"}
    versions |= {last.snapshot.version: kept, name: {key: new.file, "code": code}}

    root: Any = _READER.compose(text)
    label, node = entries(entries(root)["versions"][1])[last.snapshot.version]  # type: ignore[arg-type]
    assert isinstance(node, MappingNode)
    is_bare = not label.style and re.fullmatch(r"\d{4}-\d\d-\d\d|v\d\w*", name)  # type: ignore[attr-defined]
    head = f"{name if is_bare else json.dumps(name)}:"
    file = new.file if re.fullmatch(r"\w[\w./-]*", new.file) else scalar(new.file)
    members = [f"{key}: {file}", f"code: {json.dumps(code)}"]
    flow = f"{head} {{{', '.join(members)}}}"
    margin = " " * (node.start_mark.column - label.start_mark.column)
    lines = [flow] if node.flow_style else [head, *(margin + member for member in members)]
    try:
        edited = with_items(
            _without_code(text, node), ("versions",), [Item(lines, flow)], in_list=False
        )
        if _data(edited) == expected:
            return edited
    except Refused:
        pass
    raise SchemashimError(
        f"{last.position}: this `code` cannot be moved without changing more, as with a YAML alias."
        f"\n    Remove it, add `{flow}` under `versions`, and run `snapshot` and then `draft`."
    )


def _without_code(text: str, version: MappingNode) -> str:
    """Remove a version's `code` entry, keeping a comment beside it."""
    pairs = version.value
    index = next((i for i, (key, _) in enumerate(pairs) if key.value == "code"), None)
    if index is None:
        return text
    start, end = pairs[index][0].start_mark.index, pairs[index][1].end_mark.index
    before, after = text[:start], text[end:]
    if version.flow_style:
        if index == len(pairs) - 1 and not after.lstrip(" ").startswith(","):
            before = re.sub(r", *\Z", "", before)
        after = re.sub(r"\A *, *", "", after)
    if before.rpartition("\n")[2].strip():
        return before + after
    after = after.lstrip(" ")
    return before.rstrip(" ") + after[1:] if after[:1] in ("\n", "") else before + after
