"""Runs the test vectors that the TypeScript package's tests run too."""

import json
from dataclasses import dataclass
from types import ModuleType

from schemashim.runtime.contract import Contract
from schemashim.runtime.errors import ContractError
from schemashim.runtime.facts import present
from schemashim.runtime.values import Object


@dataclass(frozen=True)
class Answers:
    contract: Contract
    consumers: ModuleType
    stubs: Object
    """Each consumer's function, and the attributes of its facts."""

    def of(self, vector: Object, call: Object) -> Object:
        """The call with the `result` or `error` that this package gives."""
        asked = {key: value for key, value in call.items() if key not in ("result", "error")}
        try:
            return asked | self._answer(vector, call)
        except ContractError as error:
            return asked | {"error": error.code}

    def _answer(self, vector: Object, call: Object) -> Object:
        text, source = json.dumps(vector["payload"]), vector["source"]
        if call["call"] == "read":
            stub = self.stubs[call["consumer"]]
            facts = getattr(self.consumers, stub["python"])(text)
            found = {fact: getattr(facts, name) for fact, name in stub["facts"].items()}
            return {"result": present(found)}
        contract = self.contract.of_type(vector.get("type", ""), source)
        if call["call"] == "check":
            contract.read(text, source)
            return {}
        return {"result": contract.adapt(text, call["to"], source, vector.get("params", {}))}
