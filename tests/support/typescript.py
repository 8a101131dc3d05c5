"""A project's package in both languages, and the same calls made in each."""

import json
import operator
import re
from dataclasses import dataclass, field
from decimal import Decimal

from pydantic import BaseModel, RootModel

from schemashim.backends.typescript.package import folder_name
from schemashim.runtime.values import ABSENT, same
from schemashim.source.layout import module_name
from schemashim.testing.sampler import Sampler
from tests.support.node import FOLDER, link_node_modules

PROGRAMS = FOLDER / "node_modules" / ".bin"
INEXACT = re.compile(r"2\^53|a double")
ODD_KEYS = ["__proto__", "constructor", "toString", "", "a.b", "A", "a", "c", "m", "other", "7"]
ODD_VALUES = [None, True, 0, -1, 1.5, "", "x", "😀😀", "15.00", [], {}, [None], {"a": 1}]


@dataclass
class Call:
    contract: str
    function: str
    payload: object
    """JSON text, or data that is given as its text."""
    options: dict = field(default_factory=dict)

    @property
    def text(self):
        is_text = isinstance(self.payload, str)
        return self.payload if is_text else json.dumps(self.payload, separators=(",", ":"))


class Bilingual:
    """The TypeScript package is in `web`."""

    def __init__(self, project):
        done = project.run("generate", "--typescript", "web")
        assert done.status == 0, done.said
        link_node_modules(project)
        self.project, self.python = project, project.package()

    def tool(self, name, *arguments):
        return self.project.spawn(PROGRAMS / name, *arguments)

    def script(self, source, *node_options, stdin=""):
        """What a TypeScript program prints."""
        self.project.write("script.ts", source.encode())
        options = ["--bundle", "--format=esm", "--platform=node", "--packages=external"]
        built = self.tool("esbuild", "script.ts", *options, "--outfile=script.mjs")
        assert built.status == 0, built.said
        done = self.project.spawn("node", *node_options, "script.mjs", stdin=stdin)
        assert done.status == 0, done.stderr[-3000:]
        return done.stdout

    def in_typescript(self, calls):
        """In one process with the validator's compiled code, and in one that allows no `eval`."""
        names = sorted({call.contract for call in calls})
        source = "\n".join(
            [
                'import "ata-validator/codegen";',
                f"import {{ answer }} from {json.dumps(str(FOLDER / 'answer.js'))};",
                *(f'import * as c{n} from "./web/{folder_name(one)}/index.js";' for n, one in enumerate(names)),
                f"answer([{', '.join(f'c{n}' for n in range(len(names)))}]);",
            ]
        )  # fmt: skip
        asked = json.dumps(
            [[names.index(c.contract), c.function, c.text, c.options] for c in calls]
        )
        compiled = json.loads(self.script(source, stdin=asked))
        strict = self.project.spawn("node", "--disallow-code-generation-from-strings", "script.mjs", stdin=asked)  # fmt: skip
        assert strict.status == 0, strict.stderr[-3000:]
        for call, one, other in zip(calls, compiled, strict.json, strict=True):
            assert (one.get("error"), one.get("result")) == (other.get("error"), other.get("result")), call  # fmt: skip
        return [
            one if "error" in one else {"result": json.loads(one["result"], object_hook=_bigint)}
            for one in compiled
        ]

    def outcomes(self, calls):
        """Those of TypeScript, as `outcome_of` gives them."""
        return [
            one["result"] if "result" in one else f"{one['error']} at {one['path'] or 'the top'}"
            for one in self.in_typescript(calls)
        ]

    def contract(self, name):
        return getattr(self.python, module_name(name))

    def in_python(self, call):
        function = operator.attrgetter(call.function)(self.contract(call.contract))
        options = {key: value for key, value in call.options.items() if key != "params"}
        try:
            return {"result": _plain(function(call.text, **options, **call.options.get("params", {})))}  # fmt: skip
        except self.python.ContractError as error:
            return {"error": error.code, "path": error.path}

    def differences(self, calls):
        """The calls with another result or error code, each with both outcomes."""
        outcomes = zip(calls, map(self.in_python, calls), self.in_typescript(calls), strict=True)
        return [
            (call, python, typescript)
            for call, python, typescript in outcomes
            if python.get("error") != typescript.get("error")
            or not same(python.get("result"), typescript.get("result"))
        ]

    def assert_same(self, calls):
        """TypeScript may differ only by rejecting a number that it cannot hold."""
        differences = self.differences(calls)
        wrong = [one for one in differences if not INEXACT.search(one[2].get("detail", ""))]
        assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(
            f"{one!s:.1500}" for one in wrong[:5]
        )
        assert len(differences) <= len(calls) // 10
        print(f"{len(calls)} calls, of which TypeScript alone rejects {len(differences)}")

    def drawn_calls(self, name, rng, count, params=None):
        """Valid payloads of each version, and spoilt ones, to be parsed and adapted to each other."""
        contract = self.contract(name)
        for source in contract.VERSIONS:
            sampler = Sampler(contract.json_schema(source), rng.randrange(1000), search=False)
            for valid in sampler.samples(count):
                for data in (valid, spoilt(rng, valid)):
                    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
                    yield Call(name, "parse", text, {"source": source})
                    yield Call(name, "check", text)
                    for to in sorted(set(contract.VERSIONS) - {source}):
                        yield Call(name, "adapt", text, {"to": to, "source": source, "params": params or {}})  # fmt: skip

    def drawn_calls_of_api(self, name, rng, count):
        """The same for each component and message."""
        contract = self.contract(name)
        for source in contract.VERSIONS:
            schema = contract.CONTRACT.version(source).schema
            sampler = Sampler(schema, rng.randrange(1000))
            for kind, node in [*schema["properties"].items()] * count:
                valid, options = (
                    sampler.sample(rng.random(), [node]),
                    {"source": source, "type": kind},
                )
                for text in () if valid is ABSENT else map(json.dumps, (valid, spoilt(rng, valid))):
                    yield Call(name, "parse", text, options)
                    for to in sorted(set(contract.VERSIONS) - {source}):
                        yield Call(name, "adapt", text, options | {"to": to})


def spoilt(rng, data):
    """A copy with one odd key, one odd value or one key less."""
    if not (data and isinstance(data, dict | list)):
        return rng.choice(ODD_VALUES)
    copy, place = data.copy(), rng.choice([*data] if isinstance(data, dict) else range(len(data)))
    chance = rng.random()
    if chance < 0.3 and isinstance(data, dict):
        copy[rng.choice(ODD_KEYS)] = rng.choice(ODD_VALUES)
    elif chance < 0.4:
        del copy[place]
    else:
        copy[place] = spoilt(rng, data[place])
    return copy


def _bigint(members):
    return int(members["$bigint"]) if members.keys() == {"$bigint"} else members


def _plain(value):
    """A model as the data that its attributes hold."""
    if isinstance(value, RootModel):
        return _plain(value.root)
    if isinstance(value, BaseModel):
        own = {name if one.alias is None else one.alias: getattr(value, name) for name, one in type(value).model_fields.items()}  # fmt: skip
        value = {key: one for key, one in own.items() if one is not ABSENT} | value.model_extra
    if isinstance(value, dict):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    return float(value) if isinstance(value, Decimal) else value
