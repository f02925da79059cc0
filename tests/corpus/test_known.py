"""Small, made-up files in the publishers' layouts."""

import io
import json
import logging
import random
import tarfile
import zipfile

import pytest
from huggingface_hub import constants

from hf_arheadline.corpus.known import cache, holding_out
from hf_arheadline.corpus.known.catalog import CORPORA, known_corpus
from hf_arheadline.corpus.preparing import SplitOptions, prepare
from hf_arheadline.corpus.reading import ReadOptions, read_rows
from hf_arheadline.errors import InputError


def text(seed, count=40):
    generator = random.Random(f"{seed} {count}")
    return " ".join("".join(generator.choices("بتثجحخدذرزسشصضطظ", k=5)) for _ in range(count))


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def saudi_day(day):
    def row(url, **fields):
        own = {"title": text(url, 5), "content": text(url), "date_extracted": f"{day} 02:51:32"}
        return {"source": "okaz", "url": url, "author": "", **own, **fields}

    rows = [row(day)]
    if day >= "2015-08-09":
        rows += [
            row(f"{day} again"),
            row(f"{day} same headline", title=text("2015-07-21", 5)),
            row(f"{day} same story", content=text("2015-08-09") + " انتهى"),
            row(f"{day} short", content=text(day, 10)),
        ]
    return zipped({f"{day}.json": json.dumps(rows)})


def ant_repository(name, *articles):
    members = {f"{name}-master/README.md": "<TEXT>a sample</TEXT>"}
    for source, day in articles:
        members[f"{name}-master/{source}/sport/XX-sport-1-{day}.txt"] = (
            f"<DOC>\r\n<URL>{day}</URL> \r\n<SRC>{source}</SRC>\r\n<TITLE>{text(day, 5)}</TITLE>\r\n"
            f"<ABSTRACT>\r\nملخص\r\n</ABSTRACT>\r\n<TEXT>\r\n{text(day)}\r\nأ & ب < ج\r\n</TEXT>\r\n</DOC>"
        )
    return zipped(members)


def xlsum_archive():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for split in ("test", "train", "val"):
            row = {"id": "1", "url": split, "title": text(split, 5), "summary": "ملخص", "text": text(split)}
            member = tarfile.TarInfo(f"./arabic_{split}.jsonl")
            member.size = len(line := json.dumps(row).encode() + b"\n")
            archive.addfile(member, io.BytesIO(line))
    return packed.getvalue()


XLSUM = "/xlsum/arabic_XLSum_v2.0.tar.bz2"


@pytest.fixture(autouse=True)
def publishers(site, tmp_path, monkeypatch):
    monkeypatch.setenv(cache.MIRROR, site.url)
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    site.pages |= {f"/saudinewsnet/{name}": saudi_day(name[:10]) for name in CORPORA["saudinewsnet"].files}
    days = ("20180809", "20180810", "20180831", "20180930", "20181001")
    site.pages["/ant/antcorpus.data.zip"] = ant_repository("antcorpus.data", ("Jawhara FM", "20170120"))
    site.pages["/ant/antcorpus.multisource.data.zip"] = ant_repository(
        "antcorpus.multisource.data",
        *(("BBC", day) for day in days),
        ("CNN", "20160101"),
        ("France24", "20180301"),
    )
    site.pages[XLSUM] = xlsum_archive()


def urls(source):
    return [row.fields["url"] for row in read_rows([source], ReadOptions(encoding="cp1256"))]


def test_saudinewsnet_is_split_by_day_without_retold_stories(site):
    train = urls("saudinewsnet")
    assert (len(train), train[0], train[-1]) == (15, "2015-07-21", "2015-08-08")
    assert sorted(urls("saudinewsnet:validation")) == ["2015-08-09", "2015-08-09 again"]
    assert sorted(urls("inparallel/saudinewsnet:test")) == ["2015-08-10", "2015-08-10 again"]
    assert len(site.asked) == 17


def test_all_of_saudinewsnet_has_every_row_to_the_last_day():
    rows = urls("saudinewsnet:all")
    assert (len(rows), rows[0], rows[-1]) == (15 + 3 * 5, "2015-07-21", "2015-08-11 short")
    assert urls("saudinewsnet")[-1] == "2015-08-08"


def test_ant_is_split_by_date(monkeypatch):
    monkeypatch.setattr(holding_out, "MOST_ROWS", 1)
    assert urls("ant:train") == ["20160101", "20170120", "20180809"]
    assert urls("ant:validation") in (["20180810"], ["20180831"])
    [row] = read_rows(["ant:test"])
    assert (row.article, row.source, row.date) == (f"{text('20180930')}\nأ & ب < ج", "BBC", "2018-09-30")


def test_xlsum_keeps_its_own_splits():
    names = ("xlsum", "xlsum:validation", "csebuetnlp/xlsum:arabic:test")
    assert [urls(name) for name in names] == [["train"], ["val"], ["test"]]
    assert next(read_rows(["xlsum"])).headline == text("train", 5)


def test_prepare_takes_names_and_shows_the_terms(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(cache.logger, "handlers", [caplog.handler])
    with caplog.at_level(logging.INFO, cache.logger.name):
        report = prepare(
            ["saudinewsnet", "ant"],
            tmp_path / "out",
            split_options=SplitOptions(test_size=0),
            validation_inputs=["saudinewsnet:validation"],
            statistics=False,
        )
    assert report.splits == {"train": 18, "validation": 2}
    assert all(CORPORA[name].terms in caplog.text for name in ("saudinewsnet", "ant"))


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, {}, ""), "cannot download .*404.*save it yourself"),
        ((200, {"Content-Length": "999"}, "BZh"), "cannot download .*cut short"),
        ("<html>Sign in to use this network</html>", "not as published"),
    ],
)
def test_a_failed_download_is_not_kept(site, reply, message):
    site.pages[XLSUM] = [reply, xlsum_archive()]
    with pytest.raises(InputError, match=message):
        urls("xlsum")
    assert urls("xlsum") == ["train"]


def test_offline_mode_asks_nobody(monkeypatch):
    monkeypatch.delenv(cache.MIRROR)
    monkeypatch.setattr(cache, "urlopen", None)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="github.com/antcorpus.*HF_HUB_OFFLINE"):
        urls("ant")


def test_a_path_comes_before_a_name_and_a_wrong_split_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="choose ant:train, ant:validation, ant:test"):
        read_rows(["ant:dev"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ant").mkdir()
    assert (known_corpus("ant"), known_corpus("ant:test")) == (None, CORPORA["ant"])
