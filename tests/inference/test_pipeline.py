import subprocess
import sys

import pytest
from datasets import Dataset
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from hf_arheadline.modeling import articles as articles_module
from hf_arheadline.modeling.articles import QuickTokenizer
from hf_arheadline.modeling.configuration import PointerConfig
from hf_arheadline.writing.cleaning import clean_article, sentence_hash


@pytest.fixture
def articles(sample):
    return [row["article"] for row in sample[:5]]


def texts(results):
    return [result["summary_text"] for result in results]


def test_results_are_flat_unless_each_of_several_articles_has_several(summarizer, articles):
    (one,) = summarizer(articles[0])
    assert list(one) == ["summary_text"]
    assert summarizer(articles[:1]) == [one] == summarizer(articles, truncation=True)[:1]
    assert summarizer([]) == []
    several = summarizer(articles[0], num_return_sequences=3)
    assert several[0] == one and len(set(texts(several))) == 3
    nested = summarizer(articles[:2], num_return_sequences=3)
    assert len(nested) == 2 and nested[0] == several


def test_an_iterator_is_read_a_batch_at_a_time(summarizer, articles):
    waiting = iter(articles)
    assert next(summarizer(waiting, batch_size=2)) == summarizer(articles[0])
    assert list(waiting) == articles[2:]


def test_it_takes_a_data_sets_column_in_both_usual_ways(summarizer, articles):
    rows, expected = Dataset.from_dict({"text": articles}), summarizer(articles)
    assert summarizer(rows["text"]) == expected
    assert list(summarizer(KeyDataset(rows, "text"))) == [[result] for result in expected]


def test_settings_apply_from_the_call_and_from_the_constructor(trained, summarizer, articles):
    short = pipeline("summarization", model=str(trained), max_length=4, return_tensors=True, guards=False)
    assert len(short(articles[0])[0]["summary_token_ids"]) == 4
    assert len(short(articles[0], max_length=5)[0]["summary_token_ids"]) == 5
    assert len(summarizer(articles[0], min_length=30, return_tensors=True)[0]["summary_token_ids"]) > 30


def test_a_row_gets_the_same_headline_alone_and_in_a_batch(summarizer, articles):
    mixed = [*articles, articles[0][:40]]
    assert summarizer(mixed) == [summarizer(article)[0] for article in mixed]


def test_raw_text_is_cleaned_as_in_training(summarizer, articles):
    promotion = "حمل تطبيقنا الآن لتصلك آخر الأخبار."
    summarizer.model.config.boilerplate = [sentence_hash(promotion)]
    cleaning = pipeline("summarization", model=summarizer.model, tokenizer=summarizer.tokenizer)
    marked = "#" + articles[0].replace("ا", "اَ").replace(" ", "&nbsp;", 3)
    assert cleaning(f"<p>الرياض - وكالات:</p>\n{promotion}\n{marked}") == cleaning(articles[0])


def test_an_article_of_any_length_is_taken(summarizer, articles):
    top = " ".join(articles)
    assert summarizer(top + " كلمة" * 1_000_000) == summarizer(top)


def test_no_headline_is_invented_for_an_input_without_arabic(summarizer, articles):
    results = texts(summarizer(["", articles[0], "Plain English.", " \n"]))
    assert results == ["", *texts(summarizer(articles[0])), "", ""]


def test_mojibake_gets_no_headline(summarizer, articles):
    assert texts(summarizer(articles[0].encode().decode("cp1256"))) == [""]


@pytest.mark.parametrize("wrong", [None, 5, b"bytes", [None], {"text": "نص"}])
def test_what_is_not_text_is_refused(summarizer, wrong):
    with pytest.raises(TypeError, match="article"):
        summarizer(wrong)


def test_a_saved_pipeline_loads_without_trust(summarizer, articles, tmp_path):
    summarizer.save_pretrained(tmp_path)
    assert pipeline("summarization", model=str(tmp_path))(articles) == summarizer(articles)


def test_remembered_words_give_the_tokenizers_own_ids(summarizer, sample, monkeypatch):
    monkeypatch.setattr(articles_module, "MAX_REMEMBERED_WORDS", 200)
    quick = QuickTokenizer(summarizer.tokenizer, PointerConfig(context_length=70))
    for article in [
        *(row["article"] for row in sample),
        'بـ"س" </s> 😀 ▁ x:ص',
        '«قال»، (نعم). "لا":.. «',
        "",
    ]:
        assert (
            quick.read([article]).ids
            == summarizer.tokenizer(article, truncation=True, max_length=70).input_ids
        )
    assert len(quick.words) < len(quick.words.whole_words) + 300
    for article in (row["article"] for row in sample):
        assert quick.read_raw(article).ids == quick.read([clean_article(article)]).ids


def test_importing_the_package_is_what_brings_the_task_back():
    program = (
        "from transformers import pipelines\n"
        "assert 'summarization' in pipelines.REMOVED_TASKS\n"
        "import hf_arheadline\n"
        "print(pipelines.check_task('summarization')[1]['impl'].__name__)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "PublishablePipeline"
    )
