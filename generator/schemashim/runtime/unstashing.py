"""Rebuilds a payload from the values that a stash has kept, and applies the edits since."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from .differences import Keys, differences, is_empty, overlap, with_empties_of, with_value
from .errors import ContractError, Unrepresentable
from .hop import Hop
from .merging import Merge, inner_layout
from .paths import split, value_at
from .restoring import restore_final
from .stash_format import Kept
from .values import ABSENT, same


class Unstashing:
    """The edit may be stored already, so no kept value is a reason to reject it."""

    def __init__(self, hop: Hop, data: Any) -> None:
        self._there, self._back, self._data = hop, hop.reversed(), data
        self._layouts = hop.contract.adapters[hop.target, hop.source].layout

    @cached_property
    def _plain(self) -> Any:
        """The conversion without any kept value."""
        return self._there.convert(self._data)

    @cached_property
    def _in_part(self) -> Any:
        return self._there.convert_in_part(self._data)

    def result(self, kept: Kept, seen: Kept) -> Any:
        result, values = self._with_all(kept), dict(kept)
        for keys, base in seen:
            if keys in values:
                result = self._merged_at(result, keys, values[keys], base)
        return self._without_dropped(result, kept)

    def _merged_at(self, result: Any, keys: Keys, old: Any, base: Any) -> Any:
        """Merge one place again, with the list elements that are valid only with kept values."""
        version = self._there.contract.versions[self._there.target]
        merge = Merge(version, self._layouts, is_ordered=False, is_final=True)
        sides = (old, base, value_at(self._in_part, keys))
        with suppress(ContractError):
            merged = merge.run(*(with_value(result, keys, one) for one in sides))
            if self._there.is_valid_result(merged):
                return merged
            return version.require_decoded(self._without_unfit(merged, keys))
        return result

    def _without_unfit(self, data: Any, keys: Keys) -> Any:
        """Leave out the invalid elements of a list, if a plain conversion leaves out as many."""
        elements, plain = value_at(data, keys), value_at(self._plain, keys)
        if not (isinstance(elements, list) and isinstance(plain, list)):
            return data
        is_valid = self._there.is_valid_result
        fit = [one for one in elements if is_valid(with_value(data, keys, [one]))]
        return with_value(data, keys, fit) if len(fit) >= len(plain) else data

    def _with_all(self, kept: Kept) -> Any:
        if not kept or (original := self._original(kept)) is ABSENT:
            return self._plain
        try:
            view = self._back.convert(original)
        except Unrepresentable:  # It lacks what only the source has, and requires.
            return self._with_what_agrees(kept)
        if same(view, self._data):
            return original
        try:
            return self._edited(original, view, kept)
        except Unrepresentable as error:
            # The edit wins over the kept values in its way.
            rest = [one for one in kept if not overlap(one[0], split(error.path))]
            return self._with_all(rest if rest != kept else [])

    def _without_dropped(self, result: Any, kept: Kept) -> Any:
        """What a client has dropped because it looked empty stays away while it looks empty."""
        for keys, value in kept:
            if value is ABSENT and is_empty(value_at(result, keys)):
                less = with_value(result, keys, ABSENT)
                result = less if self._there.is_valid_result(less) else result
        return result

    def _original(self, kept: Kept) -> Any:
        """A valid payload with the kept values, as far as they have a place. Else `ABSENT`."""
        is_whole = not kept[0][0]
        plain = ABSENT if is_whole else self._there.convert_as_far_as_possible(self._data)
        original = plain
        for keys, value in kept:
            original = self._with_kept(original, keys, value)
        if self._there.is_valid_result(original):
            return original
        # An edit can leave a value without a place, as when it switches to another branch.
        original = plain
        for keys, value in kept:
            if self._there.is_valid_result(fuller := self._with_kept(original, keys, value)):
                original = fuller
        return original if self._there.is_valid_result(original) else ABSENT

    def _with_kept(self, data: Any, keys: Keys, value: Any) -> Any:
        """Put a kept value back, and with it each missing parent that the client has not removed.

        Either the client never saw that parent, or what is left of it was too little to be valid.
        """
        fuller, layout = data, self._layouts.get("", {})
        for length, key in enumerate(keys[:-1], 1):
            layout = inner_layout(self._layouts, layout, key)
            if value is not ABSENT and value_at(fuller, keys[:length]) is ABSENT:
                parent = {} if "moved" in layout else value_at(self._in_part, keys[:length])
                if parent is ABSENT:
                    return data
                fuller = with_value(fuller, keys[:length], parent)
        return with_value(fuller, keys, value)

    def _with_what_agrees(self, kept: Kept) -> Any:
        """The conversion, with each kept value that makes no difference in the source version."""
        result = self._plain
        view = self._back.convert_in_part(result)
        for keys, value in kept:
            fuller = self._with_kept(result, keys, value)
            is_valid = self._there.is_valid_result(fuller)
            if is_valid and same(view, self._back.convert_in_part(fuller)):
                result = fuller
        return result

    def _edited(self, original: Any, view: Any, kept: Kept) -> Any:
        """The original, with as many as fit of the edits that were made to its view."""
        data = self._data
        with suppress(Unrepresentable):
            return self._restored(original, view, data)
        # Start from the edits that survive a trip there and back, and then try each of the others.
        edit = data
        with suppress(Unrepresentable):
            edit = self._back.convert(self._plain)
        for keys, value in [*differences(data, edit)]:
            mended = with_value(edit, keys, value)
            if same(value, value_at(view, keys)) and self._back.is_valid_result(mended):
                edit = mended
        result = self._restored(original, view, edit)
        for keys, value in [*differences(data, edit)]:
            if self._back.is_valid_result(mended := with_value(edit, keys, value)):
                with suppress(Unrepresentable):
                    result, edit = self._restored(original, view, mended), mended
        # The trip back can lose what the target holds well.
        plain, seen, unedited = map(self._there.convert_as_far_as_possible, (data, edit, view))
        for keys, value in differences(plain, seen):
            is_edited = not same(value, value_at(unedited, keys))
            mended = with_value(result, keys, value if is_edited else value_at(original, keys))
            if self._there.is_valid_result(mended):
                result = mended
        return self._with_lists_merged(result, plain, view, kept)

    def _with_lists_merged(self, result: Any, plain: Any, view: Any, kept: Kept) -> Any:
        """One unfit element must not cost the others of its list their kept values."""
        values = dict(kept)
        shortened = [
            keys
            for keys, value in differences(self._in_part, plain)
            if isinstance(value, list) and values.get(keys)
        ]
        base = self._there.convert_in_part(view) if shortened else ABSENT
        for keys in shortened:
            result = self._merged_at(result, keys, values[keys], value_at(base, keys))
        return result

    def _restored(self, original: Any, view: Any, edit: Any) -> Any:
        hop = self._there
        try:
            return restore_final(hop.contract, edit, original, hop.source, hop.target, hop.params)
        except Unrepresentable:
            # Clients drop empty lists and objects unasked, so that removes nothing hidden.
            padded = with_empties_of(view, edit)
            if padded is edit or not self._back.is_valid_result(padded):
                raise
            return self._restored(original, view, padded)
