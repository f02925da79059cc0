import json

import pytest

from hf_arheadline.cli.prepare import main
from hf_arheadline.errors import InputError

ARCHIVE = """القصة;title;source
فاز الفريق الأول على ضيفه في مباراة أمس.;فاز الفريق;الصباح
فاز الفريق الأول على ضيفه في مباراة أمس.;فاز الفريق;المساء
وصل القطار الجديد إلى المحطة في موعده صباح يوم أمس.;وصل القطار الجديد;الصباح
"""


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "news.csv").write_bytes(ARCHIVE.encode("cp1256"))
    return [str(tmp_path / "news.csv"), "--output", str(tmp_path / "out"), "--test_size", "0"]


def test_prepare_reports_and_describes_the_corpus(arguments, tmp_path, capsys):
    main([*arguments, "--article_column", "القصة", "--validation_size", "1"])
    report = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"Read 3 rows", "1 exact duplicate", "1 train", "1 validation", "2 الصباح"} <= set(report)
    statistics = json.loads((tmp_path / "out" / "statistics.json").read_bytes())
    assert (statistics["words"], statistics["distinct_words"]) == (8 + 2 + 10 + 3, 8 + 10 - 2)
    assert (statistics["article_words"]["mean"], statistics["headline_words"]["mean"]) == (9, 2.5)
    assert (tmp_path / "out" / "word_frequencies.png").read_bytes().startswith(b"\x89PNG")


def test_an_unusual_column_asks_for_its_flag(arguments, tmp_path):
    with pytest.raises(InputError, match="'القصة'.*--article_column"):
        main(arguments)
    assert not (tmp_path / "out").exists()
