"""Whom to credit for each corpus that an origin can name, and on what terms."""

from collections.abc import Iterable

from ..corpus.known.catalog import CORPORA, KnownCorpus

_PRESS_REPOSITORIES = (
    "hadialshaer/DataScience-NewsAnalytics",
    "HydrMhmad731/Data-Sience-Project",
    "HafsaZahran1/Hespress-Classification",
    "vulca1n/arabic-news-articles-clustering",
    "ShehabSadek/Arabic_News_Categorization",
    "Nasreddine/arabic_news_papers_for_llms",
    "chiraz/Crime-trends-from-news-articles",
    "x-man-s-prog/qatar-news-bot",
)
# The starter learnt from these too. The package does not download them.
_OF_THE_STARTER = (
    KnownCorpus(
        name="github-press",
        title="Arabic press articles in eight GitHub repositories",
        homepage="",
        credit=", ".join(f"[{name}](https://github.com/{name})" for name in _PRESS_REPOSITORIES),
        terms="The first states MIT in its README, and the others state no licence. None has a licence from "
        "the publishers, whose work the articles and headlines are.",
        license="other",
        hub_id=None,
        files={},
    ),
    KnownCorpus(
        name="sanad",
        title="A part of SANAD (Al Khaleej articles without headlines)",
        homepage="https://github.com/AMansou/Arabic-News-Classification",
        credit="O. Einea, A. Elnagar and R. Al Debsi, 2019",
        terms="SANAD is listed as CC BY 4.0, and this copy states no licence. The articles are their "
        "publisher's work.",
        license="other",
        hub_id=None,
        files={},
    ),
)
CREDITS = CORPORA | {corpus.name: corpus for corpus in _OF_THE_STARTER}


def corpora_of(names: Iterable[str]) -> list[KnownCorpus]:
    return [CREDITS[name] for name in names if name in CREDITS]
