"""The three-way merge behind `restore`. All three payloads are in the stored version.

`old` is stored. `base` is its view, and `mine` the edited view, each converted back. What `old`
has beyond `base` is hidden from the client. A layout tells how a place shows to the client.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from .emptied import Emptied, emptied, marked, with_emptied, without_emptied
from .errors import Unrepresentable
from .matching import (
    Element,
    arranged,
    doubt,
    omitted_from,
    paired,
    shown_elements,
    with_likely_pairs,
)
from .paths import Place, join
from .spelling import includes
from .validation import resolve
from .values import ABSENT, ARRAY, Object, same
from .version import Version

MOVED = "seems to have moved to another place"


@dataclass(frozen=True)
class MergePosition:
    place: Place
    layout: Object
    pointers: set[str]
    """The subschemas of the stored version that describe the value."""

    def refusal(self, reason: str) -> Unrepresentable:
        return Unrepresentable(f"this has hidden data, and {reason}", join(self.place))


def inner_layout(layouts: dict[str, Object], outer: Object, key: str | int) -> Object:
    name = outer.get("fields", {}).get(key, outer.get("each"))
    return outer if outer.get("hooked") else layouts.get(name, {})


class Merge:
    def __init__(
        self, version: Version[Any], layouts: dict[str, Object], is_ordered: bool, is_final: bool
    ) -> None:
        """With `is_ordered`, a hop nearer to the client may have put a map's keys in order.

        With `is_final`, it is too late to reject an unclear edit, so it gets its likeliest reading.
        """
        self._is_final = is_final
        self._version = version
        self._layouts = layouts
        self._root = layouts.get(version.type, {})
        self._is_ordered = is_ordered
        self.minds_order = is_ordered or any("ordered" in one for one in layouts.values())
        self.losses: list[MergePosition] = []
        """Where the edit removed a value with hidden data."""
        self._has_emptied = False
        self._result: Any = None
        self._removed: dict[Hashable, MergePosition] = {}
        self._added: set[Hashable] = set()

    def run(self, old: Any, base: Any, mine: Any, fuller: Any = None) -> Any:
        """`fuller` is `mine` with the parents that were emptied on the hop before."""
        if fuller is not None:
            mine, self._has_emptied = marked(mine, fuller), True
        self._result = self._merged(old, base, mine, MergePosition((), self._root, {""}))
        for name, at in self._removed.items():
            if name in self._added and not self._is_final:
                raise at.refusal(MOVED)
        return self._plain(self._result)

    def padded(self) -> Any:
        """Return a valid form of the result that still has the emptied parents, or None."""
        forms = with_emptied(self._result) if self._has_emptied else []
        return next((one for one in forms if self._version.part("").is_valid(one)), None)

    def _plain(self, value: Any) -> Any:
        return without_emptied(value) if self._has_emptied else value

    def agree(self, one: Any, other: Any) -> bool:
        one, other = self._visible(one, self._root), self._visible(other, self._root)
        return includes(one, other) and includes(other, one)

    def _layout(self, outer: Object, key: str | int) -> Object:
        return inner_layout(self._layouts, outer, key)

    def _visible(self, value: Any, layout: Object) -> Any:
        """Remove hidden fields, whose defaults may depend on what the client has edited."""
        if layout and isinstance(value, dict):
            keys = value.keys() - layout.get("hidden", ())
            return {key: self._visible(value[key], self._layout(layout, key)) for key in keys}
        if layout and isinstance(value, ARRAY):
            return [self._visible(one, self._layout(layout, 0)) for one in value]
        return value

    def _applied(self, pointers: set[str], value: Any) -> set[str]:
        """Add the subschemas that apply to this value through `$ref`, unions and conditions."""
        waiting, found = [*pointers], set()
        for at in waiting:  # The list grows.
            node = resolve(self._version.schema, at)
            if at in found or not isinstance(node, dict):
                continue
            found.add(at)
            waiting += [node["$ref"][1:]] if "$ref" in node else []
            for keyword in ("allOf", "anyOf", "oneOf"):
                parts = (f"{at}/{keyword}/{n}" for n in range(len(node.get(keyword, ()))))
                waiting += (one for one in parts if keyword == "allOf" or self._fits(value, one))
            if "if" in node:
                keyword = "then" if self._fits(value, f"{at}/if") else "else"
                if keyword in node:
                    waiting.append(f"{at}/{keyword}")
        return found

    def _fits(self, value: Any, pointer: str) -> bool:
        return self._version.part(pointer).is_valid(self._plain(value))

    def _declaring(self, applied: set[str], key: str) -> set[str]:
        step = key.replace("~", "~0").replace("/", "~1")
        nodes = ((at, resolve(self._version.schema, at)) for at in applied)
        return {
            f"{at}/properties/{step}" for at, node in nodes if key in node.get("properties", ())
        }

    def _inside(self, at: MergePosition, applied: set[str], key: str | int) -> MergePosition:
        keyword = "additionalProperties" if isinstance(key, str) else "items"
        pointers = (isinstance(key, str) and self._declaring(applied, key)) or {
            f"{one}/{keyword}" for one in applied if keyword in resolve(self._version.schema, one)
        }
        return MergePosition((*at.place, key), self._layout(at.layout, key), pointers)

    def _merged(self, old: Any, base: Any, mine: Any, at: MergePosition) -> Any:
        if isinstance(mine, Emptied) or (mine is ABSENT and self._is_unseen(base, at.layout)):
            if isinstance(old, dict) and isinstance(base, dict):
                # The client never saw this parent, and so has only removed the fields that it saw.
                self._has_emptied = True
                members = mine if isinstance(mine, Emptied) else {}
                return emptied(self._object(old, base, members, at), old)
            mine = ABSENT
        minds_order = self._is_ordered or (self.minds_order and at.layout)
        has_order = minds_order and isinstance(old, (dict, *ARRAY))
        if same(base, mine) and not (has_order and repr(base) != repr(mine)):
            return old
        if isinstance(old, dict) and isinstance(mine, dict):
            return self._object(old, base if isinstance(base, dict) else {}, mine, at)
        if isinstance(old, ARRAY) and isinstance(mine, ARRAY):
            return self._array(old, base if isinstance(base, ARRAY) else [], mine, at)
        self._note_replacement(old, base, mine, at)
        return mine

    def _is_unseen(self, base: Any, layout: Object) -> bool:
        """Whether this is an object whose fields the client sees elsewhere."""
        keys = base.keys() - layout.get("hidden", ()) if isinstance(base, dict) else set()
        return bool(keys) and keys <= {*layout.get("moved", ())}

    def _note_replacement(self, old: Any, base: Any, mine: Any, at: MergePosition) -> None:
        self._added.update(self._names(mine, at.layout))
        if isinstance(old, (dict, *ARRAY)) and not includes(base, old):
            if self._visible(base, at.layout) in ({}, []):
                raise at.refusal("looked empty to the client that removed it")
            if at.layout.get("sole") and len(old) > 1:
                raise at.refusal("the client that removed it saw only one element")
            self._note_loss(old, base, at.layout, at)

    def _note_loss(
        self, old: Any, base: Any, layout: Object, at: MergePosition, key: str | None = None
    ) -> None:
        self.losses.append(at)
        self._removed |= dict.fromkeys(self._names(base, layout, key, old), at)

    def _names(
        self, value: Any, layout: Object, key: str | None = None, old: Any = ABSENT
    ) -> Iterator[Hashable]:
        """Yield the identities by which a value and its parts are recognized after a move.

        Parts to which the stored value `old` adds no hidden data are left out.
        """
        if not isinstance(value, (dict, *ARRAY)) or (old is not ABSENT and includes(value, old)):
            return
        yield from Element.of(self._visible(value, layout), key).names
        if isinstance(value, dict):
            for name in value.keys() - layout.get("hidden", ()):
                own = old.get(name, {}) if isinstance(old, dict) else ABSENT
                yield from self._names(value[name], self._layout(layout, name), None, own)
        else:
            is_parallel = isinstance(old, ARRAY) and len(old) == len(value)
            for index, one in enumerate(value):
                own = old[index] if is_parallel else ABSENT
                yield from self._names(one, self._layout(layout, 0), layout.get("key"), own)

    def _object(self, old: Object, base: Object, mine: Object, at: MergePosition) -> Object:
        before, result = self._applied(at.pointers, old), {}
        is_reordered = self._is_ordered and [*mine] != [one for one in base | mine if one in mine]
        for key in (mine | old) if is_reordered or at.layout.get("ordered") else (old | mine):
            own = [one.get(key, ABSENT) for one in (old, base, mine)]
            is_hidden = key in at.layout.get("hidden", ()) or (
                key in at.layout.get("hidden_at_times", ()) and not same(own[0], own[1])
            )
            if is_hidden and (key in old or key in base):
                result[key] = own[0]
            else:
                result[key] = self._merged(own[0], own[1], own[2], self._inside(at, before, key))
        result = {key: value for key, value in result.items() if value is not ABSENT}
        after = self._applied(at.pointers, result) | self._applied(at.pointers, mine)
        for key in [*result] if before != after else ():
            was, now = self._declaring(before, key), self._declaring(after, key)
            is_shared = was <= now if isinstance(result[key], (dict, *ARRAY)) else was & now
            if was == now or (was and is_shared) or includes(mine.get(key, ABSENT), result[key]):
                continue
            if now or key in mine:
                raise self._inside(at, before, key).refusal("the edit switches to another branch")
            del result[key]  # The key belongs to the old branch.
        return result

    def _array(self, old: Any, base: Any, mine: Any, at: MergePosition) -> list[Any]:
        if "flat" not in at.layout or len(old) < 2 or not len(base) == len(mine) == 1:
            return [value for _, value in self._elements(old, omitted_from(old), base, mine, at)]
        # The client saw one flat list. A new element joins the group of the one before it.
        key, at = at.layout["flat"], self._inside(at, self._applied(at.pointers, old), 0)
        at = self._inside(at, self._applied(at.pointers, old[0]), key) if key else at
        *lists, base, mine = (one.get(key, []) if key else one for one in [*old, *base, *mine])
        owners = [number for number, one in enumerate(lists) for _ in one]
        flat = [element for one in lists for element in one]
        omitted = [is_omitted for one in lists for is_omitted in omitted_from(one)]
        groups: list[list[Any]] = [[] for _ in old]
        owner = 0
        for origin, value in self._elements(flat, omitted, base, mine, at):
            owner = owner if origin is None else owners[origin]
            groups[owner].append(value)
        return [
            group if not key else one | {key: group} if group or key in one else one
            for one, group in zip(old, groups, strict=True)
        ]

    def _elements(
        self, old: Any, omitted: list[bool], base: Any, mine: Any, at: MergePosition
    ) -> list[tuple[int | None, Any]]:
        """Return the merged elements, each with its stored index, or None if it is new."""
        applied = self._applied(at.pointers, old)
        shown = shown_elements(old, omitted, base, "hooked" in at.layout, at.refusal)
        pairs = self._paired([old[index] for index in shown], base, mine, at)
        return arranged(
            old,
            shown,
            pairs,
            mine,
            lambda index, seen: self._merged(
                old[index], base[seen], mine[pairs[seen]], self._inside(at, applied, index)
            ),
        )

    def _paired(self, old: list[Any], base: Any, mine: Any, at: MergePosition) -> dict[int, int]:
        if at.layout.get("sole") and len(base) == len(mine) == 1:
            return {0: 0} if old else {}
        key, layout = at.layout.get("key"), self._layout(at.layout, 0)
        seen, edited = (
            [Element.of(self._visible(one, layout), key) for one in side]
            for side in (base[: len(old)], mine)
        )
        hiding = {index for index, one in enumerate(old) if not includes(base[index], one)}
        pairs = paired(seen, edited)
        if self._is_final:
            pairs = with_likely_pairs(seen, edited, pairs)
        elif reason := doubt(old, seen, edited, pairs, hiding):
            raise at.refusal(reason)
        for index in hiding - pairs.keys():
            self._note_loss(old[index], base[index], layout, at, key)
        for index in {*range(len(mine))} - {*pairs.values()}:
            self._added.update(self._names(mine[index], layout, key))
        return pairs
