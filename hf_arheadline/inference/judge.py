"""The learnt judge: a few layers that read a headline against the starter's encoding of its article."""

from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from ..modeling.articles import ArticleTokenizer
from ..search.onnx_search import MASKED, OnnxSearch
from ..search.sessions import Sessions
from ..writing.interfaces import Article, Verdict

MOST_TOKENS = 32  # of a headline, with the tokens that start and end it
USABLE, BROKEN, FALSE, BESIDE_THE_POINT, WRONG_TOKEN = range(5)  # its outputs


def judge_file(folder: Path, name: str | None) -> Path | None:
    """An export has its own copy. Any other descendant of the starter uses the one in the package."""
    if name is None:
        return None
    paths = (place / Path(name).name for place in (folder, Path(__file__).parents[1] / "starter"))
    return next(filter(Path.is_file, paths), None)


class OnnxJudge:
    """See `interfaces.Judge`."""

    def __init__(self, tokens: ArticleTokenizer, search: OnnxSearch, graph: Sessions) -> None:
        self.tokens, self.search, self.graph = tokens, search, graph

    @classmethod
    def of(cls, tokens: ArticleTokenizer, search: OnnxSearch | None) -> "OnnxJudge | None":
        return cls(tokens, search, search.judge) if search and search.judge else None

    def __call__(self, article: Article, headlines: Sequence[str]) -> list[Verdict]:
        if self.tokens not in article.encodings:  # another model has read the article
            article.encodings.update(self.tokens.read(article.sentences).encodings)
        source = article.encodings[self.tokens]
        states = self.search.encode(source, article.encodings)[0]
        words = [
            [self.tokens.encode(word, article) for word in text.split()[:MOST_TOKENS]] for text in headlines
        ]
        rows = [[source[0], *list(chain(*some))[: MOST_TOKENS - 2], source[-1]] for some in words]
        # The headlines stand in one row, in which each sees only itself.
        owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        places = [place for row in rows for place in range(len(row))]
        copied = [mark for row in rows for mark in _copied(row, source)]
        others = (owners[:, None] != owners) * MASKED
        inputs = (np.array([values]) for values in (list(chain(*rows)), places, copied))
        outputs = self.graph(*inputs, others[None, None], states)[0][0]  # (tokens, 5)
        return [_verdict(outputs[owners == row], words[row]) for row in range(len(rows))]


def _copied(row: list[int], source: list[int]) -> list[int]:
    """For each token: 1 if the article has it, and 2 if it has it behind the same token too."""
    tokens, pairs = set(source), set(pairwise(source))
    return [(pair[1] in tokens) + (pair in pairs) for pair in pairwise([-1, *row])]


def _verdict(outputs: np.ndarray, words: list[list[int]]) -> Verdict:
    logits = outputs[:, :WRONG_TOKEN].mean(0)
    probs = np.exp(logits - np.logaddexp.reduce(logits))
    wrong = np.exp(-np.logaddexp(0, -outputs[1:-1, WRONG_TOKEN]))
    ends = np.cumsum([0, *map(len, words)])
    by_word = [float(wrong[start:end].max(initial=0)) for start, end in pairwise(ends)]
    return Verdict(float(probs[USABLE]), float(probs[FALSE]), by_word)
