"""People's IDs: who is repeated, and which rows of two files belong together. No message prints one."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.limits import check_shape
from reportgen.data.numeric import MISSING_MARKS
from reportgen.data.table import Column
from reportgen.errors import InputError
from reportgen.records import Ints

ABSENT = -1


def id_text(column: Column) -> pa.Array:
    """Null where a row has no ID."""
    text = column.text
    if column.stored is not None:
        whole = (column.stored == np.rint(column.stored)) & (np.abs(column.stored) < 2**62)
        integers = pa.array(np.where(whole, column.stored, 0).astype(np.int64)).cast(pa.string())
        numbers = integers if whole.all() else pc.if_else(whole, integers, pa.array(column.stored).cast(pa.string()))
        text = pc.if_else(np.isnan(column.stored), text, numbers)
    return pc.if_else(pc.is_in(pc.utf8_lower(text), pa.array(MISSING_MARKS)), None, text)


def identify(column: Column) -> Ints:
    """A number for each row's person. Each row without an ID is a person of its own."""
    encoded = id_text(column).dictionary_encode()
    person = np.array(encoded.indices.fill_null(ABSENT))
    person[person == ABSENT] = len(encoded.dictionary) + np.arange(encoded.null_count)
    return person


def refuse_repeats(column: Column, person: Ints) -> None:
    sizes = np.bincount(person)
    if len(rows := np.flatnonzero(sizes[person] > 1)):
        first, second = column.rows[person == person[rows[0]]][:2]
        others = f", and {more:,} more are repeated too" if (more := int((sizes > 1).sum()) - 1) else ""
        raise InputError(
            f"{column.place}: rows {first} and {second} are the same person{others}. Remove the extra rows, "
            'choose among them with a `filter`, or add repeats = "average" to the study.'
        )


def pair(own: Column, other: Column) -> tuple[Ints, Ints]:
    """The positions of each pair of rows with the same ID. A row of `own` with no match is paired with ABSENT."""
    exact = [id_text(own), id_text(other)]
    # Spreadsheets drop leading zeros and people change case. That is forgiven unless it would merge two IDs.
    loose = [pc.replace_substring_regex(pc.utf8_lower(ids), r"^0*(\d+)(\.0+)?$", r"\1") for ids in exact]
    safe = all(pc.count_distinct(a) == pc.count_distinct(b) for a, b in zip(exact, loose, strict=True))
    encoded = pa.concat_arrays(loose if safe else exact).dictionary_encode()
    ours, theirs = np.split(np.asarray(encoded.indices.fill_null(ABSENT)), [len(own.rows)])
    matches = np.append(np.bincount(theirs[theirs != ABSENT], minlength=len(encoded.dictionary)), 0)[ours]
    if not matches.any():
        raise InputError(f"No ID in {other.place} matches one in {own.place}. Check that both hold the same IDs.")
    check_shape(f"{own.origin.name}, once joined,", rows=int(np.maximum(matches, 1).sum()))
    right = pd.DataFrame({"id": theirs}).reset_index(names="other")[theirs != ABSENT]
    pairs = pd.DataFrame({"id": ours}).reset_index(names="own").merge(right, how="left")
    return pairs["own"].to_numpy(), pairs["other"].fillna(ABSENT).to_numpy(np.intp)
