"""What the word judge is told about each word of a headline. Its weights are learnt for exactly these."""

from typing import NamedTuple

import numpy as np

from ..writing.alignment import Alignment
from ..writing.interfaces import Verdict
from ..writing.meanings import Word
from ..writing.rules.naming import has_other_spelling, is_name_like
from ..writing.rules.roles import is_named
from ..writing.tracing import places_of_forms

PARTS = ("past", "present", "noun or past", "noun", "unknown", "number", "particle", "sign")
SENSES = ("converse", "opposite", "stage", "name", "unit", "detail", "portfolio", "synonym")
ATTENTION_SHARPNESS = 15  # multiplies cosines


class Encoded(NamedTuple):
    ids: np.ndarray  # (tokens,), with those that start and end the text
    states: np.ndarray  # (tokens, width)


class ModelView(NamedTuple):
    """What the starter makes of a headline and of the passage that is most like it."""

    passage: Encoded
    headline: Encoded
    spans: np.ndarray  # (tokens, 2): each token's characters in the headline
    predictions: np.ndarray  # (tokens - 1, 5), of each token after the first: see `prediction_features`
    verdict: Verdict


def prediction_features(probs: np.ndarray, headline: np.ndarray, passage: np.ndarray) -> np.ndarray:
    """How likely each token was, how sure the decoder was, and what it would rather have written."""
    log_probs = np.log(probs + 1e-9)  # (tokens - 1, vocabulary)
    columns = (
        log_probs[np.arange(len(probs)), headline[1:]],
        probs.max(1),
        -(probs * log_probs).sum(1),
        probs[:, np.setdiff1d(passage, headline)].sum(1),  # a word that the headline has left out
        probs[:, np.unique(headline)].sum(1),  # its own words, as in another order
    )
    return np.stack(columns, 1)


def word_features(pair: Alignment, view: ModelView) -> tuple[np.ndarray, np.ndarray]:
    """Numbers (words, features), and states (words, 2, width): a word's own, and the passage's nearest."""
    headline, passage, forms = view.headline, view.passage, places_of_forms(pair)
    cosines = _cosines(headline.states, passage.states)  # (tokens, passage's tokens)
    centred = _cosines(*(text.states - text.states.mean(0) for text in (headline, passage)))
    is_unused = ~np.isin(passage.ids, headline.ids)
    numbers, vectors = [], []
    for index, (start, end) in enumerate(pair.headline.spans):
        tokens = ((view.spans[:, 0] < end) & (view.spans[:, 1] > start)).nonzero()[0]
        tokens = tokens if len(tokens) else np.array([len(headline.ids) - 2])  # past what the model reads
        likeness = centred[tokens].mean(0)  # (passage's tokens,)
        nearest, attention = likeness.argmax(), np.exp(ATTENTION_SHARPNESS * likeness)
        similarities = [
            *(
                row.max(initial=0)
                for one in (likeness, cosines[tokens].mean(0))
                for row in (one, one[is_unused])
            ),
            centred[tokens].max(1).min(),
            is_unused[nearest],
            np.log1p(nearest),
            np.isin(headline.ids[tokens], passage.ids).mean(),
        ]
        numbers.append(
            [
                *_kind(pair.headline[index]),
                bool(forms[index]),
                *_grounds(pair, index),
                *_order(pair, index),
                *similarities,
                *_likelihoods(view.predictions, tokens),
                *_judged(view.verdict, len(pair.headline.text[: start + 1].split()) - 1),
            ]
        )
        vectors.append([headline.states[tokens].mean(0), attention @ passage.states / attention.sum()])
    return np.array(numbers, np.float32), np.array(vectors, np.float32)


def _cosines(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    return ones @ others.T / np.outer(np.linalg.norm(ones, axis=1), np.linalg.norm(others, axis=1))


def _kind(word: Word) -> list[float]:
    senses = {sense.kind for sense in word.senses}
    marks = [word.is_definite, word.place, word.clitics, word.is_action, is_name_like(word), is_named(word)]
    return [*(word.part == part for part in PARTS), *(kind in senses for kind in SENSES), *map(bool, marks)]


def _grounds(pair: Alignment, index: int) -> list[float]:
    """Whether the article has the word, how early, and how near to the headline's other words."""
    word, places, source = pair.headline[index], pair.matches[index], pair.source(index)
    if source is None:
        return [bool(word.keys), bool(word.keys) and has_other_spelling(pair.article, word), 0, 0, 0, 0, 0]
    is_copied = any(pair.article.tokens[place] == pair.headline.tokens[index] for place in places)
    fit = [pair.support(index, source), pair.is_central(source)]
    return [0, 0, is_copied, np.log1p(len(places)), np.log1p(places[0]), *fit]


def _order(pair: Alignment, index: int) -> list[float]:
    """The word's place, and whether the words around it stand on the same side of it in the article."""
    headline, matches, source = pair.headline, pair.matches, pair.source(index)
    place = [
        index == 0,
        index == len(headline) - 1,
        index / len(headline),
        ":" in headline.tokens[index + 1 :],
    ]
    features: list[float] = list(place)
    for side, others in ((-1, range(index - 1, -1, -1)), (1, range(index + 1, len(headline)))):
        found = [other for other in others if matches[other]]
        if source is None or not found:
            features += [0] * 6
            continue
        gaps = [
            side * (there - here)
            for here in matches[index]
            for there in matches[found[0]]
            if there != here and there in pair.article.sentence(here)
        ]
        features += [
            1 / abs(found[0] - index),
            not gaps,
            max((1 / gap for gap in gaps if gap > 0), default=0),
            max((-1 / gap for gap in gaps if gap < 0), default=0),
            sum(side * ((pair.source(other) or 0) - source) < 0 for other in found),
            sum(side * (matches[one][0] - matches[index][0]) < 0 for one in found if is_named(headline[one])),
        ]
    return features


def _likelihoods(predictions: np.ndarray, tokens: np.ndarray) -> list[float]:
    """Of the word's first token, of its least likely one and of the token after it, and in all."""
    own = predictions[tokens - 1]
    totals = (own[:, 0].sum(), len(own), predictions[:, 0].mean())
    return [*own[0], *own[own[:, 0].argmin()], *predictions[tokens[-1]], *totals]


def _judged(verdict: Verdict, word: int) -> np.ndarray:
    """The judge's logits."""
    probs = np.array([verdict.usable, verdict.false, verdict.wrong_words[: word + 1][-1]])
    return np.log((probs + 1e-4) / (1 - probs + 1e-4))
