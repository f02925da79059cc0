import io

import pytest
import sentencepiece

from hf_arheadline.errors import InputError
from hf_arheadline.text.assembly import with_padding_last
from hf_arheadline.text.sentencepieces import from_sentencepiece, train_sentencepiece
from hf_arheadline.text.words import train_words

UNSEEN = "وزير: «نعم» بـ5% 😀 Zürich"


def test_words_lose_their_diacritics_and_punctuation_is_split_off():
    tokenizer = train_words(["قالَ الوزير: نعم، نعم.", "قال الوزير: لا، نعم."], 100)
    assert tokenizer.tokenize("قَالَ الوزير: لا.") == ["▁قال", "▁الوزير", ":", "<unk>", "."]
    assert len(train_words(["أ أ أ ب ب ج ج"], 5)) == 5


@pytest.mark.parametrize("kind", ["bpe", "unigram"])
def test_a_users_model_file_splits_words_as_sentencepiece_does(sample, kind):
    saved, texts = io.BytesIO(), [row["article"] for row in sample]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=saved, model_type=kind, vocab_size=600, minloglevel=2
    )
    theirs = sentencepiece.SentencePieceProcessor(model_proto=saved.getvalue())
    ours = from_sentencepiece(saved.getvalue())
    for tokenizer in (ours, with_padding_last(ours)):
        for text in texts[:5]:
            assert tokenizer.tokenize(text) == theirs.encode(text, out_type=str)
        assert tokenizer.decode(tokenizer(UNSEEN).input_ids, skip_special_tokens=True) == UNSEEN
    assert (ours.pad_token_id, ours.eos_token_id, tokenizer.pad_token_id) == (0, 2, len(ours) - 1)


def test_sentencepiece_trains_on_normalised_text(sample):
    tokenizer = train_sentencepiece((row["article"].replace("ز", "زَ") for row in sample), 1000)
    assert len(tokenizer) == 1000 and tokenizer.tokenize("وَزَارَة") == ["▁وزارة"]


@pytest.mark.parametrize("content", [b"", b'{"a": 1}'])
def test_another_file_is_refused(content):
    with pytest.raises(InputError, match="SentencePiece"):
        from_sentencepiece(content)
