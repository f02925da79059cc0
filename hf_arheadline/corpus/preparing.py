"""From raw rows to a prepared folder. Text waits on disk; memory holds only hashes and dates."""

import tempfile
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..errors import InputError
from ..writing.cleaning import clean_headline, split_sentences, story_sentences
from .boilerplate import BoilerplateCounter
from .dates import parse_dates
from .disk import atomic_folder
from .duplicates import duplicates
from .folder import UNLABELED, Prepared, check_replaceable, is_prepared, load_prepared, write_prepared
from .junk import article_fault, column_titles, junk_reason, without_headline
from .reading import ReadOptions, Row, read_rows
from .splits import SplitOptions, has_dates, leaks_into, order_rows, split_rows
from .statistics import describe, write_statistics
from .storage import Pair, PairsOnDisk
from .stories import Stories
from .swapped import refusing_swapped_columns

__all__ = ["Prepared", "Report", "SplitOptions", "is_prepared", "load_prepared", "prepare"]

_READ_DEFAULTS, _SPLIT_DEFAULTS = ReadOptions(), SplitOptions()
_LEAK = "story stands in another split"


@dataclass
class Report:
    """Every row that was read is counted once, in `dropped` or in `splits`."""

    read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    trimmed: Counter[str] = field(default_factory=Counter)
    splits: dict[str, int] = field(default_factory=dict)
    split_by: str = ""
    statistics: dict[str, Any] | None = None

    def __str__(self) -> str:
        lines = [f"Read {self.read:,} rows"]
        for title, counts in (
            ("Dropped", (+self.dropped).most_common()),
            ("Trimmed from articles", (+self.trimmed).most_common()),
            (f"Kept, split by {self.split_by}" if self.split_by else "Kept", list(self.splits.items())),
        ):
            if counts:
                lines += ["", title, *(f"{count:>10,}  {name}" for name, count in counts)]
        return "\n".join(lines + (describe(self.statistics) if self.statistics else []))


def prepare(
    inputs: Sequence[str],
    output: Path,
    read_options: ReadOptions = _READ_DEFAULTS,
    split_options: SplitOptions = _SPLIT_DEFAULTS,
    validation_inputs: Sequence[str] = (),
    overwrite: bool = False,
    statistics: bool = True,
    keep_unlabeled: bool = False,
) -> Report:
    """Clean, de-duplicate and split `inputs` into the folder `output`.

    With `validation_inputs`, those rows are the validation split, and other rows that tell their stories go.
    With `keep_unlabeled`, articles that have no usable headline are kept apart, for denoising.
    """
    rows = _read(inputs, read_options, need_headline=not keep_unlabeled)
    validation_rows = _read(validation_inputs, read_options, need_headline=True)
    report, output = Report(), Path(output)
    check_replaceable(output, [*inputs, *validation_inputs], overwrite)
    with atomic_folder(output) as folder, tempfile.TemporaryFile(dir=folder) as scratch:
        pairs = PairsOnDisk(scratch)
        boilerplate = _clean_corpus(rows, pairs, folder, report, keep_unlabeled)
        own_rows = np.arange(len(pairs))
        _keep_usable(_in_sentences(validation_rows, report), frozenset(boilerplate), pairs, report)
        given = np.arange(len(own_rows), len(pairs)) if validation_inputs else None
        if not len(own_rows) or (given is not None and not len(given)):
            unusable = validation_inputs if len(own_rows) else inputs
            raise InputError(f"no usable rows in {', '.join(map(str, unusable))}. {report}")

        dates = parse_dates([pair.date for pair in pairs])
        splits = _choose_rows(Stories.of(pairs), dates, own_rows, given, split_options, report)
        report.splits = {name: len(split) for name, split in splits.items()}

        def dated(rows: np.ndarray) -> Iterator[Pair]:
            return (pairs[row]._replace(date=dates[row]) for row in rows)

        notes = {"split_by": report.split_by, "read": report.read, "dropped": dict(+report.dropped)}
        write_prepared(folder, {name: dated(rows) for name, rows in splits.items()}, boilerplate, notes)
        if statistics:
            kept = np.concatenate(list(splits.values()))
            report.statistics = write_statistics(_progress(dated(kept), "Counting", len(kept)), folder)
        check_replaceable(output, [*inputs, *validation_inputs], overwrite)  # it may have changed meanwhile
    return report


def _read(inputs: Sequence[str], options: ReadOptions, need_headline: bool) -> Iterator[Row]:
    """A wrong path is refused at once, and rows are read when they are asked for."""
    each = [refusing_swapped_columns(read_rows([name], options, need_headline), name) for name in inputs]
    return chain.from_iterable(each)


def _clean_corpus(
    rows: Iterable[Row], pairs: PairsOnDisk, folder: Path, report: Report, keep_unlabeled: bool
) -> list[str]:
    """Learn the boilerplate in one pass and remove it in a second, as `clean_article` would."""
    counter = BoilerplateCounter()
    with tempfile.TemporaryFile(dir=folder) as scratch:
        waiting = PairsOnDisk(scratch)
        for pair in _progress(_in_sentences(rows, report), "Reading"):
            counter.add(list(story_sentences(pair.article.splitlines(), ())), pair.headline)
            waiting.append(pair)
        boilerplate = counter.boilerplate()
        found = _progress(waiting, "Cleaning", len(waiting))
        _keep_usable(found, frozenset(boilerplate), pairs, report, keep_unlabeled)
    return boilerplate


def _in_sentences(rows: Iterable[Row], report: Report) -> Iterator[Pair]:
    for row in rows:
        report.read += 1
        article = "\n".join(split_sentences(row.article))
        yield Pair(article, clean_headline(row.headline), clean_headline(row.source), row.date)


def _keep_usable(
    found: Iterable[Pair],
    boilerplate: Container[str],
    pairs: PairsOnDisk,
    report: Report,
    keep_unlabeled: bool = False,
) -> None:
    for pair in found:
        sentences = pair.article.splitlines()
        story = list(story_sentences(sentences, boilerplate))
        report.trimmed["byline, address or boilerplate"] += story != sentences
        if pair.headline and (body := without_headline(story, pair.headline)) != story:
            report.trimmed["headline at the top"] += 1
            story = list(story_sentences(body, boilerplate))  # the byline may have stood under it
        pair = pair._replace(article=" ".join(story))
        if not (reason := junk_reason(pair)):
            pairs.append(pair)
        elif keep_unlabeled and not article_fault(pair.article):
            pairs.append(pair._replace(headline=""))
        else:
            report.dropped[reason] += 1


def _choose_rows(
    stories: Stories,
    dates: list[str],
    rows: np.ndarray,
    given_validation: np.ndarray | None,
    options: SplitOptions,
    report: Report,
) -> dict[str, np.ndarray]:
    has_headline = np.array([bool(stories.pairs[row].headline) for row in rows])
    rows, unlabeled = rows[has_headline], rows[~has_headline]
    splits = {"train": rows} | ({} if given_validation is None else {"validation": given_validation})
    if len(rows):
        by_date = has_dates(dates, rows)
        report.split_by = "date" if by_date else f"seed {options.seed}"
        if by_date:  # of two copies, the first published stays
            rows = np.array(sorted(rows, key=dates.__getitem__))
        rows = order_rows(stories, _distinct(stories, rows, report), dates if by_date else None, options.seed)
        splits = split_rows(stories, rows, options, given_validation)
        report.dropped[_LEAK] = len(np.setdiff1d(rows, np.concatenate(list(splits.values()))))
    if len(unlabeled):
        is_copy = stories.repeats_earlier(np.concatenate([splits["train"], unlabeled]))[-len(unlabeled) :]
        report.dropped["unlabeled copy of another article"] = int(is_copy.sum())
        unlabeled = unlabeled[~is_copy]
        leaks = leaks_into(stories, unlabeled, [split for name, split in splits.items() if name != "train"])
        report.dropped[_LEAK] += int(leaks.sum())
        if not leaks.all():
            splits[UNLABELED] = unlabeled[~leaks]
    return splits


def _distinct(stories: Stories, rows: np.ndarray, report: Report) -> np.ndarray:
    """Leave out copies of earlier rows, and rows under a column's title."""
    copies = dict(duplicates(stories, rows))
    rows = rows[~np.isin(rows, list(copies))]
    titles = list(column_titles(stories, rows))
    report.dropped.update(copies.values())
    report.dropped["recurring column title"] = len(titles)
    if len(titles) == len(rows):
        raise InputError(f"no usable rows. {report}")
    return rows[~np.isin(rows, titles)]


def _progress(pairs: Iterable[Pair], title: str, total: int | None = None) -> Iterable[Pair]:
    return tqdm(pairs, title, total, unit=" rows", leave=False, disable=None)
