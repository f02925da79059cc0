"""Faults in a user's file, with a fixed name for each cause so that a page can translate them."""

from typing import Literal

from ..errors import InputError

Cause = Literal[
    "damaged",
    "encoding",
    "garbled_text",
    "no_article",
    "no_article_column",
    "no_column",
    "several_stories",
    "several_tables",
    "too_large",
    "uneven_row",
    "unknown_kind",
]


class FileError(InputError):
    def __init__(self, message: str, cause: Cause = "damaged", **choices: list[str]) -> None:
        """`choices` are what the user may pick from: `columns` or `tables`."""
        super().__init__(message)
        self.cause, self.choices = cause, choices


def over_limit(where: str, limit: int, unit: str) -> FileError:
    return FileError(f"{where}: over the limit of {limit:,} {unit}", "too_large")
