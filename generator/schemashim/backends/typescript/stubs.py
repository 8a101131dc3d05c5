"""Consumer stubs: what each consumer does with a payload, as code."""

from schemashim.backends.templates import fill
from schemashim.backends.typescript.parsers import CONVERSIONS
from schemashim.backends.typescript.syntax import (
    Code,
    Imports,
    block,
    call,
    camel_case,
    comment,
    literal,
    member,
    namespace,
    property_name,
    string,
)
from schemashim.backends.typescript.types import annotation, digits_in, digits_type
from schemashim.ir.program import Consumer, Fact, Program
from schemashim.runtime.paths import EACH, split
from schemashim.source.names import pascal_case


class Stubs:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._names = namespace("payload", "data", "schemas")
        self._imports = Imports(self._names, depth=1)
        self.functions = {
            one.name: self._names.claim(camel_case(one.name)) for one in program.consumers
        }

    def module(self) -> str:
        statements = [part for one in self._program.consumers for part in self._stub(one)]
        return fill(
            "typescript/module.ts",
            program=self._program,
            summary=comment(
                "A stub for each consumer: it accepts what that consumer does, "
                "and gives the facts it needs."
            ),
            imports=self._imports.lines,
            statements=statements or ["export {};"],
        )

    def _stub(self, consumer: Consumer) -> list[str]:
        version, function = self._program.versions[consumer.reads], self.functions[consumer.name]
        name = version.identifier.upper()
        judge = own = self._imports.name("./versions", name)
        if consumer.reader_schema:
            schema = self._imports.name("./schemas", f"{name}_{consumer.reader_schema.upper()}")
            own = f"{own}.reader({schema})"
        elif version.retired:
            own += ".reader()"
        if consumer.type:
            own += f".ofType({string(consumer.type)})"
        constants = []
        if own != judge:
            judge = self._names.claim(f"{function}Judge")
            constants.append(f"const {judge} = {own};")
        facts = {fact: version.facts[fact] for fact in consumer.needs}
        result = self._names.claim(f"{pascal_case(function)}Facts")
        fields = (f"{property_name(key)}: {_annotation(fact)};" for key, fact in facts.items())
        data = f"{judge}.check(payload)"
        data = f"{judge}.withOriginals({data})" if version.copies else data
        values = literal({key: self._value(fact) for key, fact in facts.items()})
        body = [f"const data = {data};" if facts else f"{data};", f"return {values};"]
        return [
            *constants,
            block(f"export interface {result}", fields),
            block(f"export function {function}(payload: unknown): {result}", body),
        ]

    def _value(self, fact: Fact) -> Code:
        steps = split(fact.path)
        digits = [CONVERSIONS[_digits(fact)]] if fact.digits else []
        if fact.always and EACH not in steps and not digits:
            return Code(member("data", *map(str, steps)))
        read = self._imports.name("facts", "readFact")
        return call(read, Code("data"), fact.path, *map(Code, digits))


def _digits(fact: Fact) -> str:
    return next(map(digits_type, digits_in(fact.outline)), "bigint")


def _annotation(fact: Fact) -> str:
    is_list = EACH in split(fact.path)
    outline = {"type": "array", "items": fact.outline} if is_list else fact.outline
    spelt = annotation(outline, lambda _: "{ [key: string]: unknown }", parsed=fact.digits)
    return spelt if fact.always or is_list else f"{spelt} | undefined"
