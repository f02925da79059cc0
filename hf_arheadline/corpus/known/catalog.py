"""The known corpora: where they are published, whom to credit, and on what terms."""

from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError

SPLITS = ("train", "validation", "test")
ALL = "all"


@dataclass(frozen=True)
class KnownCorpus:
    name: str
    title: str
    homepage: str
    credit: str
    terms: str
    license: str  # as the Hub spells it in a card's metadata
    hub_id: str | None
    files: dict[str, str]  # the name in the cache, and the publisher's address
    later_files: tuple[str, ...] = ()  # those after the test split's day, which only the split `all` has

    @property
    def binds_models(self) -> bool:
        """Whether its licence is share-alike, and so also that of a model that learns from it."""
        return "-sa-" in self.license

    @property
    def splits(self) -> tuple[str, ...]:
        return (*SPLITS, ALL) if self.later_files else SPLITS


_SAUDI_DAYS = [f"07-{day}" for day in (*range(21, 28), 31)] + [
    f"08-{day:02}" for day in (1, 2, 3, 4, 6, 7, 8, 9, 10, 11)
]
_XLSUM = "arabic_XLSum_v2.0.tar.bz2"

CORPORA = {
    corpus.name: corpus
    for corpus in (
        KnownCorpus(
            name="saudinewsnet",
            title="SaudiNewsNet",
            homepage="https://github.com/inparallel/SaudiNewsNet",
            credit="M. Alhagri, 2015",
            terms="CC BY-NC-SA 4.0, for research only. The articles are their publishers' work.",
            license="cc-by-nc-sa-4.0",
            hub_id="inparallel/saudinewsnet",
            files={
                name: f"https://raw.githubusercontent.com/inparallel/SaudiNewsNet/master/dataset/{name}"
                for name in (f"2015-{day}.zip" for day in _SAUDI_DAYS)
            },
            later_files=("2015-08-11.zip",),
        ),
        KnownCorpus(
            name="ant",
            title="ANT Corpus",
            homepage="https://github.com/antcorpus",
            credit="A. Chouigui, O. Ben Khiroun and B. Elayeb (AICCSA 2017; AJSE 2021)",
            terms="By using it, you agree to cite one of its makers' papers or its home page. "
            "antcorpus.data has an Apache-2.0 licence file, and antcorpus.multisource.data only the badge. "
            "The articles are their publishers' work.",
            license="other",
            hub_id=None,
            files={
                f"{name}.zip": f"https://github.com/antcorpus/{name}/archive/HEAD.zip"
                for name in ("antcorpus.data", "antcorpus.multisource.data")
            },
        ),
        KnownCorpus(
            name="xlsum",
            title="XL-Sum (Arabic)",
            homepage="https://github.com/csebuetnlp/xl-sum",
            credit="T. Hasan and others (Findings of ACL-IJCNLP 2021)",
            terms="CC BY-NC-SA 4.0, for non-commercial research only. The articles are the BBC's work.",
            license="cc-by-nc-sa-4.0",
            hub_id="csebuetnlp/xlsum",
            files={_XLSUM: f"https://huggingface.co/datasets/csebuetnlp/xlsum/resolve/main/data/{_XLSUM}"},
        ),
    )
}


def known_corpus(source: str) -> KnownCorpus | None:
    """The corpus that a data argument names, as `ant` or `ant:test` do. A path of that name comes first."""
    name = source.partition(":")[0].lower()
    found = [corpus for corpus in CORPORA.values() if name in (corpus.name, corpus.hub_id)]
    return found[0] if found and not Path(source).exists() else None


def split_named(source: str) -> str:
    """As with a Hub id, the default split is train. XL-Sum's Hub id may name its config too."""
    name, _, split = source.lower().partition(":")
    if name.endswith("xlsum"):
        split = split.removeprefix("arabic").removeprefix(":")
    splits = corpus.splits if (corpus := known_corpus(source)) else SPLITS
    if split and split not in splits:
        raise InputError(f"{source}: no such split; choose {', '.join(f'{name}:{each}' for each in splits)}")
    return split or "train"
