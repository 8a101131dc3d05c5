"""Tells whether two fields say opposite things, as `is_public` and `is_private` do."""

from schemashim.compiler.checks.words import description, key_of, words
from schemashim.compiler.linking.faults import FieldShape

# Each word on the right denies the first word on its left.
_DENIALS = [
    ("enable enabled enables on", "disable disabled disables off"),
    ("allow allowed allows permit permitted", "deny denied denies block blocked forbid forbidden"),
    ("include included includes", "exclude excluded excludes omit omitted skip skipped ignore"),
    ("show shown shows visible", "hide hidden hides invisible suppress"),
    ("public", "private"),
    ("required mandatory", "optional"),
    ("open opened", "closed"),
    ("online", "offline"),
    ("accept accepted", "reject rejected"),
    ("success succeeded successful ok passed", "failure failed"),
    ("present", "absent missing"),
    ("internal", "external"),
    ("ascending asc", "descending desc"),
    ("sync synchronous", "async asynchronous"),
    ("writable writeable editable", "readonly"),
    ("strict", "lenient"),
    ("allowlist whitelist", "denylist blocklist blacklist"),
    ("true", "false"),
]
_SENSES = {
    word: (positive.split()[0], is_denial)
    for positive, negative in _DENIALS
    for is_denial, group in ((False, positive), (True, negative))
    for word in group.split()
}
_SWITCHES = {"enable", "allow", "include", "show"}
"""Beside another word they only turn it on, so `enable_cache` is `cache`."""
_NEGATIONS = {"no", "not", "non", "never", "without", "dont", "cannot"}
_FILLERS = {"is", "are", "has", "have", "can", "should", "do", "does", "use", "with", "flag"}
_PREFIXES = ("un", "in", "im", "dis", "non", "no", "not", "de")
# No converter joins these, since neither follows from the other.
_ENDS = [
    ("min minimum lower lowest", "max maximum upper highest"),
    ("start started begin first from since", "end ended stop finished last to until"),
    ("before previous prev", "after next"),
    ("source src sender", "target destination dst dest recipient"),
    ("input inbound ingress request", "output outbound egress response"),
    ("read", "write"),
    ("created", "updated deleted"),
    ("net", "gross"),
]


def sense(name: list[str], other: list[str]) -> tuple[list[str], bool]:
    """What a flag is about, and whether it denies that. `inactive` does so beside `active`."""
    stem, is_denial = [], False
    for word in " ".join(name).replace("read only", "readonly").split():
        bare = next((one for one in other if word in (f"{p}{one}" for p in _PREFIXES)), None)
        if bare and word not in _SENSES:
            word, is_denial = bare, not is_denial
        if word in _NEGATIONS:
            is_denial = not is_denial
        elif word not in _FILLERS:
            positive, denies = _SENSES.get(word, (word, False))
            stem.append(positive)
            is_denial ^= denies
    return [word for word in stem if word not in _SWITCHES] or stem, is_denial


def is_flag(field: FieldShape) -> bool:
    return field.shape.kinds - {"null"} == {"boolean"}


def are_opposite(old: FieldShape, new: FieldShape) -> bool:
    """Whether one flag denies what the other says, by their names or else their descriptions."""
    before, after = words(key_of(old)), words(key_of(new))
    if sense(before, after)[1] != sense(after, before)[1]:
        return True
    before, after = words(description(old.shape)), words(description(new.shape))
    # Only one word may be added or swapped. An added "do not use" denies nothing about the value.
    if abs(len(before) - len(after)) > 1:
        return False
    (ours, we_deny), (theirs, they_deny) = sense(before, after), sense(after, before)
    return bool(ours) and ours == theirs and we_deny != they_deny


def are_contrary(old: FieldShape, new: FieldShape) -> bool:
    """Whether they cannot be one field, like `min_age` and `max_age`, or two opposite lists."""
    before, after = ({*words(key_of(one))} for one in (old, new))
    ours, theirs = before - after, after - before
    pairs = _ENDS if is_flag(old) or is_flag(new) else _ENDS + _DENIALS
    for one, other in ((ours, theirs), (theirs, ours)):
        if any(one & {*left.split()} and other & {*right.split()} for left, right in pairs):
            return True
    if is_flag(old) or is_flag(new):
        return False
    # In `order_no`, `no` is a number.
    is_negated = bool((ours | theirs) & (_NEGATIONS - {"no"}))
    return is_negated or any(
        f"{prefix}{word}" in other
        for one, other in ((ours, theirs), (theirs, ours))
        for word in one
        for prefix in _PREFIXES
    )
