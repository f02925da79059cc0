import json
import random
from itertools import combinations

import datasets
import psutil
import pytest

from hf_arheadline.corpus.preparing import SplitOptions, is_prepared, load_prepared, prepare
from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.errors import InputError
from hf_arheadline.writing.cleaning import clean_article

ALL_TRAIN = SplitOptions(0, 0)


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


def text(seed, count):
    generator = random.Random(str(seed))
    return " ".join("".join(generator.choices("بتثجحخدذرزسشصضطظ", k=5)) for _ in range(count))


def story(number, **fields):
    return {"article": text(number, 60), "headline": text(f"headline {number}", 6), **fields}


def save(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


@pytest.fixture
def run(tmp_path):
    def run(rows, options=ALL_TRAIN, **keywords):
        output, inputs = tmp_path / "out", [save(tmp_path / "in.jsonl", rows)]
        report = prepare(inputs, output, split_options=options, overwrite=True, statistics=False, **keywords)
        splits = {
            file.stem: [row.fields for row in read_rows([str(file)])] for file in output.glob("*.parquet")
        }
        assert report.read == sum(report.dropped.values()) + sum(map(len, splits.values()))
        return report, splits

    return run


def headlines(rows):
    return [row["headline"] for row in rows]


def same_story(one, other):
    leads = [row["article"].split()[:80] for row in (one, other)]
    a, b = ({tuple(lead[start : start + 5]) for start in range(len(lead) - 4)} for lead in leads)
    return one["headline"] == other["headline"] or 2 * len(a & b) > min(len(a), len(b))


def test_junk_is_dropped_with_its_reason(run):
    junk = [
        story(1, article=" <p></p> "),
        story(2, headline=None),
        story(3, article="one two three four five six seven eight nine"),
        story(4, article="نص قصير"),
        story(5, headline="كاريكاتير"),
        *(story(number, headline="صورة الأسبوع") for number in (6, 7, 8)),
    ]
    report, splits = run([story(0), *junk])
    assert headlines(splits["train"]) == headlines([story(0)])
    assert +report.dropped == {
        "empty article or headline": 2,
        "no Arabic": 1,
        "article under 8 words": 1,
        "headline under 2 or over 60 words": 1,
        "recurring column title": 3,
    }


def test_copies_go_and_the_first_published_stays(run):
    first = story(0, date="2024-01-01")
    article = first["article"]
    copies = [
        story(0, article=f"الصباح - جدة: {article}", date="2024-01-02"),
        story(0, article=article.replace(article.split()[30], "كلمة"), date="2024-01-03"),
        story(0, article=f"{article} كلمة أخيرة", headline=f"{first['headline']} اليوم", date="2024-01-04"),
    ]
    report, splits = run([*copies, first])
    assert [row["date"] for row in splits["train"]] == ["2024-01-01"]
    assert +report.dropped == {"exact duplicate": 1, "near duplicate": 2}


def test_similar_rows_that_teach_something_stay(run):
    template = text("template", 70)
    markets = [
        {"article": f"أغلق المؤشر عند {n} نقطة {template}", "headline": "المؤشر يغلق"} for n in (71, 72, 73)
    ]
    greetings = [
        {
            "article": f"هنأ الملك رئيس {land} {text('greeting', 70)}",
            "headline": f"الملك يهنئ رئيس {land} بالعيد",
        }
        for land in ("تونس", "مصر")
    ]
    wire = [story(0), story(1, article=story(0)["article"] + " كلمة")]
    assert run([*markets, *greetings, *wire])[0].splits == {"train": 7}


@pytest.mark.parametrize("between", ["\n", ". ", " - ", "\nالصباح - جدة\n", " الصباح - جدة: "])
def test_a_headline_at_the_top_is_removed(run, between):
    row = story(0)
    _, splits = run([story(0, article=row["headline"] + between + row["article"])])
    assert splits["train"][0]["article"] == row["article"]


def test_a_lead_that_opens_with_the_headlines_words_is_kept(run):
    article = f"{story(0)['headline']} {text(0, 20)}"
    assert run([story(0, article=article)])[1]["train"][0]["article"] == article


def test_new_text_is_cleaned_as_the_corpus_was(run, tmp_path):
    rows = [story(n, article=f"الصباح - جدة\n{text(n, 30)}. حمل تطبيقنا الآن.") for n in range(13)]
    run(rows[:12])
    prepared = load_prepared(tmp_path / "out")
    assert list(prepared.splits["train"]["article"]) == [f"{text(n, 30)}." for n in range(12)]
    assert clean_article(rows[12]["article"], prepared.boilerplate) == f"{text(12, 30)}."


def test_the_latest_rows_are_held_out(run):
    rows = [story(day, date=f"{day}/1/2024" if day % 2 else f"2024-01-{day:02}") for day in range(1, 21)]
    _, splits = run([*rows[::-1], story(0)], SplitOptions())
    assert [row["date"] for row in splits["test"]] == ["2024-01-20", "2024-01-19"]
    assert [row["date"] for row in splits["validation"]] == ["2024-01-18", "2024-01-17"]
    assert len(splits["train"]) == 17


def test_without_dates_the_seed_decides(run):
    rows = [story(number) for number in range(50)]
    first, again, other = (run(rows, SplitOptions(0.2, 5, seed))[1] for seed in (1, 1, 2))
    assert {name: len(split) for name, split in first.items()} == {"train": 35, "validation": 10, "test": 5}
    assert first == again != other


@pytest.mark.parametrize("dated", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_no_story_stands_in_two_splits(run, seed, dated):
    generator = random.Random(seed)
    rows = [story(number) for number in range(70)]
    for number in range(70, 120):
        old = generator.choice(rows)
        opening = " ".join(old["article"].split()[: generator.randint(10, 60)])
        retold = {"article": f"{opening} {text(number, generator.randint(0, 30))}"}
        rows.append(story(number, **generator.choice([retold, retold, {"headline": old["headline"]}])))
    for row in rows:
        row["date"] = f"2024-01-{generator.randint(1, 28):02}" if dated else ""
    _, splits = run(rows, SplitOptions(8, 8, seed))
    assert len(splits) == 3
    for one, other in combinations(splits.values(), 2):
        assert not any(same_story(a, b) for a in one for b in other)


def test_given_validation_rows_push_their_stories_out_of_training(run, tmp_path):
    validation = [story(0), story(1), story(2)]
    leaks = [
        story(3, headline=validation[0]["headline"]),
        story(4, article=text(1, 15)),  # the opening of a validation article
        story(5, article=f"{text(2, 40)} {text(5, 40)}"),
    ]
    _, splits = run([story(6), *leaks], validation_inputs=[save(tmp_path / "validation.jsonl", validation)])
    assert headlines(splits["validation"]) == headlines(validation)
    assert headlines(splits["train"]) == headlines([story(6)])


def test_a_reprint_under_a_new_lead_does_not_leak(run):
    body = text("wire", 300)
    rows = [story(day, date=f"2024-01-{day:02}") for day in range(1, 11)]
    for row in (rows[0], rows[7], rows[9]):
        row["article"] = f"{text(row['date'], 90)} {body}"
    _, splits = run(rows, SplitOptions(2, 2))
    assert headlines(splits["test"]) == headlines(rows[8:])
    assert headlines(splits["validation"]) == headlines(rows[5:7])
    assert headlines(splits["train"]) == headlines(rows[1:5])


@pytest.mark.parametrize(("right", "swapped"), [(0, 3), (150, 60)])
def test_swapped_columns_stop_the_run(run, right, swapped):
    rows = [story(n, article=text(n, 9), headline=text(n, 40)) for n in range(swapped)]
    with pytest.raises(InputError, match="in.jsonl: the article and headline columns look swapped"):
        run([*map(story, range(right)), *rows, *map(story, range(right))])


def test_articles_without_a_headline_are_kept_apart_and_do_not_leak(run, tmp_path):
    labeled = [story(day, date=f"2024-01-0{day}") for day in range(1, 6)]
    unlabeled = [story(10, headline=""), story(11, headline="كاريكاتير")]
    copies = [story(number, headline="") for number in (1, 5, 10)]
    _, splits = run([*unlabeled, *copies, *labeled], SplitOptions(1, 1), keep_unlabeled=True)
    assert [len(splits[name]) for name in ("train", "validation", "test", "unlabeled")] == [3, 1, 1, 2]
    prepared = load_prepared(tmp_path / "out")
    assert list(prepared.unlabeled["article"]) == [text(10, 60), text(11, 60)]
    assert list(prepared.splits) == list(datasets.load_dataset(str(tmp_path / "out")))

    run([{"article": text(0, 60)}], SplitOptions(), keep_unlabeled=True)
    prepared = load_prepared(tmp_path / "out")
    assert (len(prepared.unlabeled), len(prepared.splits["train"])) == (1, 0)
    run([story(0), *unlabeled])
    assert load_prepared(tmp_path / "out").unlabeled is None


def test_loaded_rows_hold_no_named_file(run, tmp_path):
    run([story(0), story(1)])
    rows = load_prepared(tmp_path / "out").splits["train"].map(lambda row: {"size": len(row["article"])})
    assert rows.cache_files == []
    assert not [file for file in psutil.Process().open_files() if file.path.startswith(str(tmp_path))]
    (tmp_path / "out" / "train.parquet").write_bytes(b"cut short")
    assert list(rows["size"]) == [359, 359]
    with pytest.raises(InputError, match="train.parquet: missing or damaged"):
        load_prepared(tmp_path / "out")


@pytest.mark.parametrize("count", [3, 4])
def test_a_trial_with_a_few_rows_gets_every_split(tmp_path, count):
    (path := tmp_path / "in.jsonl").write_text("\n".join(json.dumps(story(n)) for n in range(count)))
    assert prepare([str(path)], tmp_path / "out").splits == {"train": count - 2, "validation": 1, "test": 1}


def test_too_few_rows_leave_nothing_behind(run, tmp_path):
    with pytest.raises(InputError, match="too few rows"):
        run([story(0), story(1)], SplitOptions())
    with pytest.raises(InputError, match="(?s)no usable rows.*no Arabic"):
        run([story(0, headline="in English")])
    assert [file.name for file in tmp_path.iterdir()] == ["in.jsonl"]


@pytest.mark.parametrize("size", [-1, 1.5, float("nan"), float("inf")])
def test_sizes_are_shares_or_counts(size):
    with pytest.raises(InputError, match="test_size"):
        SplitOptions(test_size=size)


def test_the_folder_opens_with_plain_datasets(tmp_path):
    output = tmp_path / "out"
    prepare([save(tmp_path / "in.jsonl", map(story, range(20)))], output)
    plain, prepared = datasets.load_dataset(str(output)), load_prepared(output)
    assert plain.num_rows == prepared.splits.num_rows == {"train": 16, "validation": 2, "test": 2}
    assert plain["test"].column_names == ["article", "headline", "source", "date"]
    assert str(tmp_path) not in (output / "arheadline.json").read_text()


def test_the_fingerprint_and_the_rows_follow_the_content(tmp_path):
    def prepared(name, numbers):
        inputs = [save(tmp_path / name, map(story, numbers))]
        prepare(inputs, tmp_path / "out [1]", split_options=ALL_TRAIN, overwrite=True, statistics=False)
        return load_prepared(tmp_path / "out [1]")

    first, moved, changed = (
        prepared("a.jsonl", [0, 1]),
        prepared("b.json", [0, 1]),
        prepared("a.jsonl", [0, 2]),
    )
    assert first.fingerprint == moved.fingerprint != changed.fingerprint
    assert changed.splits["train"][1]["article"] == text(2, 60)


def test_a_newer_format_is_refused(run, tmp_path):
    run([story(0)])
    (tmp_path / "out" / "arheadline.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="format version 2.*upgrade"):
        load_prepared(tmp_path / "out")


def test_only_our_own_folder_is_replaced_and_only_by_a_whole_one(run, tmp_path):
    output = tmp_path / "out"
    run([story(0)])
    before = {file.name: file.read_bytes() for file in output.iterdir()}
    with pytest.raises(InputError, match="--overwrite"):
        prepare([str(tmp_path / "in.jsonl")], output)
    with pytest.raises(InputError, match="holds an input"):
        prepare([str(output / "train.parquet")], output, overwrite=True)
    with pytest.raises(InputError, match="no usable rows"):
        run([])
    (output / "notes.md").write_bytes(b"mine")
    with pytest.raises(InputError, match="notes.md"):
        run([story(1)])
    assert {file.name: file.read_bytes() for file in output.iterdir()} == {**before, "notes.md": b"mine"}
    assert is_prepared(output) and not is_prepared(tmp_path)
