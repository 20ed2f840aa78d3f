"""Finds which of a file's columns hold the item, the rater, the answer and the system."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from evalsite.errors import InputError, suggestion
from evalsite.tables.reading import Table, TableFile
from evalsite.tables.text import comma_list
from hits.channels.mturk import results

SLOT = "{n}"
USUAL = {
    "item": r"(item|task|question|unit|example|sample|instance|sentence)([ _-]?id)?|id",
    "rater": r"_?(rater|worker|annotator|judge|coder|participant|user)([ _-]?id)?",
    "label": r"label|answer|rating|response|judge?ment|score|vote|annotation",
}
ONE_RATERS = re.compile(r"(rater|worker|annotator|judge|coder|observer)[ _-]?(\d+|[a-z])|r\d+")
OUR_EXPORT = {"batch", "item", "rater", "text", "answer"}


@dataclass(frozen=True)
class Options:
    """As they were typed."""

    item: str = ""
    rater: str = ""
    label: str = ""
    system: str = ""
    positive: str = ""
    abstain: str = ""
    order: str = ""
    by: Sequence[str] = ()


@dataclass(frozen=True)
class Slot:
    """One rating in each row."""

    item: list[str]
    label: str
    rater: str
    system: str
    facets: list[str]
    number: str = ""
    """Part of the item's name, where the item's columns do not tell slots apart."""
    own_rater: bool = False
    """Whether the label's column is itself the rater."""


@dataclass(frozen=True)
class Reading:
    table: Table
    header: list[str]
    slots: list[Slot]
    question: str
    notes: list[str] = field(default_factory=list)

    @property
    def is_our_export(self) -> bool:
        return set(self.header) >= OUR_EXPORT and self.slots[0].label == "answer"


def names(text: str, header: Sequence[str] = ()) -> list[str]:
    text = text.strip().casefold()
    return [text] if text and text in header else comma_list(text)


def slot_numbers(name: str, header: Sequence[str]) -> list[str]:
    pattern = r"(\d+)".join(map(re.escape, name.split(SLOT)))
    found = (re.fullmatch(pattern, column) for column in header) if SLOT in name else ()
    return sorted({match[1] for match in found if match}, key=int)


def find_table(path: Path, options: Options) -> Table:
    given = names(",".join([options.item, options.rater, options.label, options.system]))
    usual = re.compile("|".join([*USUAL.values(), ONE_RATERS.pattern, r"hitid|answer\..+"]))

    def is_header(cells: list[str]) -> bool:
        named = any(name in cells or slot_numbers(name, cells) for name in given)
        return sum(map(bool, cells)) > 1 and (named or any(map(usual.fullmatch, cells)))

    file = TableFile(path)
    table = file.with_header(is_header) or file.with_header(lambda cells: sum(map(bool, cells)) > 1)
    if not table:
        raise InputError(f"{path}: found no table with a header. It starts: {file.first_row()}.")
    return table


def full_header(table: Table) -> list[str]:
    """With the fields that are packed into `Answer.taskAnswers`."""
    if results.PACKED not in table.header:
        return table.header
    return list(
        dict.fromkeys(name for _, row in islice(results.rows(table), 10_000) for name in row)
    )


def choose(path: Path, flag: str, found: list[str], header: Sequence[str]) -> str:
    if flag in found or len(found) == 1:
        return flag if flag in found else found[0]
    candidates = found or [name for name in header if name]
    patterns = [re.sub(r"\d+", SLOT, name, count=1) for name in candidates]
    shown = [
        pattern if patterns.count(pattern) > 2 else column
        for column, pattern in zip(candidates, patterns, strict=True)
    ]
    hint = ""
    if flag == "label":
        hint += " For one column per rater, give --label all of them, with commas."
    if SLOT in "".join(shown):
        hint += f" {SLOT} stands for the slot number."
    raise InputError(
        f"{path}: it is unclear which column holds the {flag}. Pass --{flag} with one of: "
        f"{', '.join(list(dict.fromkeys(shown))[:60])}.{hint}"
    )


def plan_reading(path: Path, options: Options) -> Reading:
    table = results.with_usual_status(find_table(path, options))
    header = full_header(table)

    def usual(flag: str) -> list[str]:
        return [name for name in header if re.fullmatch(USUAL[flag], name)]

    labels = names(options.label, header)
    raters = names(options.rater, header)
    items, notes = names(options.item, header), []
    answers = [name for name in header if name.startswith("answer.")]
    if not labels and len(raters) > 1:
        labels, raters = raters, []
    elif not labels and not raters and len(wide := list(filter(ONE_RATERS.fullmatch, header))) > 1:
        labels = wide
    labels = labels or [choose(path, "label", answers or usual("label"), header)]
    is_wide = len(labels) > 1
    if len(raters) > 1 or (raters and is_wide):
        raise InputError("--rater takes one column, and none if --label lists one for each rater.")
    if not raters and not is_wide:
        found = ["workerid"] if "workerid" in header else usual("rater")
        raters = [choose(path, "rater", found, header)] if found else []
        if not found:
            notes.append("No column seems to name the raters. If one does, pass --rater.")
    by_hit = not items and "hitid" in header
    if not items and not is_wide:
        items = ["hitid"] if by_hit else [choose(path, "item", usual("item"), header)]
    if not options.system and "system" in header:
        notes.append("All items are taken as one system. To tell them apart, pass --system system.")
    system = options.system.strip().casefold()
    facets = [name.casefold() for name in options.by]
    whole = Slot(items, labels[0], "".join(raters), system, facets)
    slots = [replace(whole, label=label, rater=label, own_rater=True) for label in labels]
    slots = slots if is_wide else [whole]
    slots = [one for slot in slots for one in numbered(path, slot, header, by_hit)]
    for slot in slots:
        for name in filter(None, [*slot.item, slot.label, slot.rater, slot.system, *slot.facets]):
            if name not in header:
                known = suggestion(name, [column for column in header if column][:100])
                raise InputError(f"{path}: there is no column '{name}'. {known}")
    question = "ratings" if is_wide else labels[0].removeprefix("answer.").replace(SLOT, "")
    return Reading(table, header, slots, question or "ratings", notes)


def numbered(path: Path, slot: Slot, header: Sequence[str], by_hit: bool) -> list[Slot]:
    numbers = slot_numbers(slot.label, header)
    if numbers and not by_hit and SLOT not in "".join([*slot.item, slot.system, slot.rater]):
        raise InputError(
            f"{path}: this --item would merge the {len(numbers)} slots of each row into one item. "
            f"Put {SLOT} in one of its columns or, on an MTurk file, leave it out. If the slots "
            "are raters, give --label their columns, with commas."
        )

    def filled(number: str) -> Slot:
        def fill(name: str) -> str:
            return name.replace(SLOT, number)

        items = list(map(fill, slot.item))
        facets = list(map(fill, slot.facets))
        texts = fill(slot.label), fill(slot.rater), fill(slot.system)
        return Slot(items, *texts, facets, number if by_hit else "", slot.own_rater)

    return list(map(filled, numbers)) or [slot]
