import json
import random
import shutil
from html.parser import HTMLParser
from pathlib import Path

import lxml.html
import pytest
import transformers

from hf_arheadline.cli.main import main
from hf_arheadline.corpus.preparing import load_prepared
from hf_arheadline.evaluation.metrics import score
from hf_arheadline.evaluation.report import problems_in_arabic
from hf_arheadline.inference.prompting import headline_in

SAVED = Path(__file__).parents[1] / "fixtures" / "models"
BASELINE = "first 15 words"
ROWS = [
    {
        "article": f"قالت البلدية، أمس، إن الحديقة رقم {n} ستفتح في مطلع الربيع بعد عام من العمل",
        "headline": f"افتتاح الحديقة رقم {n} قريبا",
        "source": "الصباح" if n < 4 else "المساء",
    }
    for n in range(12)
]
REFERENCES = [row["headline"] for row in ROWS]


def write_lines(name, lines):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("news.jsonl", map(json.dumps, ROWS))
    write_lines("good/out.txt", REFERENCES)
    write_lines("poor/out.txt", REFERENCES[:4] + ["سعر القمح 99"] * 8)


@pytest.fixture
def evaluate(capsys):
    def run(*arguments):
        assert main(["evaluate", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_baseline_is_always_scored(evaluate):
    articles = [row["article"] for row in ROWS]
    openings = [" ".join(article.split()[:15]) for article in articles]
    result = evaluate("news.jsonl")
    assert result["systems"][BASELINE]["scores"] == score(openings, REFERENCES, articles) | {
        "problems_pct": 0
    }
    assert (result["rows"], list(result["systems"])) == (12, [BASELINE, "starter"])


def test_systems_are_compared_in_pairs_and_by_source(evaluate):
    result = evaluate("news.jsonl", "--predictions", "good/out.txt", "--predictions", "poor/out.txt")
    assert [(pair["system"], pair["against"]) for pair in result["pairs"]] == [
        ("good/out.txt", BASELINE),
        ("poor/out.txt", BASELINE),
        ("poor/out.txt", "good/out.txt"),
    ]
    poor = result["systems"]["poor/out.txt"]
    low, high = poor["intervals"]["rougeL"]
    assert low < poor["scores"]["rougeL"] == 33.33 < high
    assert list(result["sources"].items()) == [("المساء", 8), ("الصباح", 4)]
    assert [scores["rougeL"] for scores in poor["by_source"].values()] == [0, 100]
    gap = result["pairs"][2]["gaps"]["rougeL"]
    assert gap["difference"] == -66.67
    assert gap["interval"] == pytest.approx([low - 100, high - 100])
    assert gap["p_value"] < 0.05


def test_one_file_given_twice_is_two_equal_systems(evaluate):
    result = evaluate("news.jsonl", *["--predictions", "poor/out.txt"] * 2)
    assert list(result["systems"]) == [BASELINE, "poor/out.txt", "poor/out.txt (2)"]
    assert result["pairs"][2]["gaps"]["bleu"] == {"difference": 0, "interval": [0, 0], "p_value": 1}


def test_the_share_of_headlines_with_problems_is_reported(evaluate, capsys):
    write_lines("out.txt", [f"الحديقة رقم {99 if n < 3 else n} ستفتح في مطلع الربيع" for n in range(12)])
    assert (
        evaluate("news.jsonl", "--predictions", "out.txt")["systems"]["out.txt"]["scores"]["problems_pct"]
        == 25
    )
    assert main(["evaluate", "news.jsonl", "--predictions", "out.txt"]) == 0
    assert "problems %" in capsys.readouterr().out


def tuned_copy(local_base, recipe=""):
    config = shutil.copytree(SAVED / "pointer", Path("tuned")) / "config.json"
    origin = {"corpora": [], "local_base": local_base, "rows": 8}
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"origin": origin}))
    Path("tuned/recipe.yaml").write_text(recipe or "{}")


def test_a_fine_tuned_model_is_set_against_its_base(evaluate, capsys):
    tuned_copy("folder", "model_name_or_path: base")
    assert list(evaluate("news.jsonl", "--model", "tuned")["systems"]) == [BASELINE, "tuned"]
    shutil.copytree(SAVED / "copynet", "base")
    for also, base in (([], "base"), (["--model", "./base"], "./base")):
        result = evaluate("news.jsonl", "--model", "tuned", *also)
        assert (list(result["systems"]), result["bases"]) == ([BASELINE, base, "tuned"], {"tuned": base})
        assert (result["pairs"][-1]["system"], result["pairs"][-1]["against"]) == ("tuned", base)
    assert main(["evaluate", "news.jsonl", "--model", "tuned"]) == 0
    assert "minus base (its base)" in capsys.readouterr().out


def test_the_starter_of_a_pointer_model_is_the_tiny_one(evaluate):
    tuned_copy("starter")
    assert evaluate("news.jsonl", "--model", "tuned", "--device", "cpu")["bases"] == {"tuned": "starter-tiny"}


def test_a_decoder_only_model_is_prompted(evaluate, monkeypatch, capsys):
    tokenizer = transformers.AutoTokenizer.from_pretrained(SAVED / "pointer")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=len(tokenizer), **sizes))
    for part in (model, tokenizer):
        part.save_pretrained("llm")
    write_lines("news.jsonl", map(json.dumps, ROWS[:2]))
    assert main(["evaluate", "news.jsonl", "--model", "llm"]) == 1
    assert "no chat template" in capsys.readouterr().err

    tokenizer.chat_template = "{{ messages[0].content }}"
    tokenizer.save_pretrained("llm")
    asked, generate = [], type(model).generate

    def answer(self, input_ids, **settings):
        asked.append(tokenizer.decode(input_ids[0]))
        script = [*tokenizer(REFERENCES[0], add_special_tokens=False).input_ids, tokenizer.eos_token_id]
        settings["prefix_allowed_tokens_fn"] = lambda _, ids: [script[len(ids) - input_ids.shape[1]]]
        return generate(self, input_ids, **settings)

    monkeypatch.setattr(type(model), "generate", answer)
    result = evaluate("news.jsonl", "--model", "llm", "--prompt", "لخص {article}")
    assert asked == [f"لخص {row['article']}" for row in ROWS[:2]]
    assert result["systems"]["llm"]["scores"]["rouge1"] == 90  # 5 words of 5, and 4 of 5


@pytest.mark.parametrize(
    "answer, headline",
    [
        ("إليك عنوانا:\n\n**«أمطار غزيرة»**\nوهو قصير.", "أمطار غزيرة"),
        ("<think>\nso\n</think>\n## العنوان: الوزير: لا زيادة", "الوزير: لا زيادة"),
        ('"الهلال" يهزم "النصر"', '"الهلال" يهزم "النصر"'),
        (" ", ""),
    ],
)
def test_the_headline_is_taken_from_a_chatty_answer(answer, headline):
    assert headline_in(answer) == headline


def test_the_seed_decides_the_result(evaluate):
    arguments = ["news.jsonl", "--predictions", "poor/out.txt"]
    assert evaluate(*arguments) == evaluate(*arguments)
    assert evaluate(*arguments)["pairs"] != evaluate(*arguments, "--seed", "1")["pairs"]


def test_the_tables_show_scores_tests_and_sources(capsys):
    assert main(["evaluate", "news.jsonl", "--predictions", "good/out.txt"]) == 0
    output = capsys.readouterr().out
    assert ["good/out.txt", *["100.00"] * 5] in [line.split() for line in output.splitlines()]
    for expected in ("[100.0, 100.0]", f"minus {BASELINE}", "+100.00*", "الصباح"):
        assert expected in output


def test_rows_without_a_headline_stay_in_with_a_warning(capsys):
    write_lines("news.jsonl", map(json.dumps, ROWS[:9] + [{"article": "نص", "headline": None}] * 3))
    assert main(["evaluate", "news.jsonl", "--predictions", "good/out.txt", "--json"]) == 0
    output, warnings = capsys.readouterr()
    result = json.loads(output)
    assert result["systems"]["good/out.txt"]["scores"]["rouge1"] == 75
    assert result["sources"]["(no source)"] == 3
    assert "3 of 12 rows have no headline" in warnings


def test_reading_flags_apply_and_sources_are_optional(evaluate):
    Path("news.csv").write_bytes("a,b\nأمطار غزيرة,أمطار غزيرة\n".encode("cp1256"))
    result = evaluate("news.csv", "--article_column", "a", "--headline_column", "b", "--encoding", "cp1256")
    assert result["systems"][BASELINE]["scores"]["rougeL"] == 100
    assert result["sources"] == {}


def test_a_prepared_folder_is_scored_on_its_test_split_unless_told(evaluate, capsys):
    generator = random.Random(0)

    def text(words):
        return " ".join("".join(generator.choices("بتجدرسعفقلمن", k=5)) for _ in range(words))

    write_lines("raw.jsonl", [json.dumps({"article": text(80), "headline": text(6)}) for _ in range(30)])
    assert (
        main(["prepare", "raw.jsonl", "--output", "corpus", "--test_size", "5", "--validation_size", "3"])
        == 0
    )
    capsys.readouterr()
    write_lines("right.txt", load_prepared(Path("corpus")).splits["test"]["headline"])
    result = evaluate("corpus", "--predictions", "right.txt")
    assert (result["rows"], result["systems"]["right.txt"]["scores"]["bleu"]) == (5, 100)
    assert evaluate("corpus", "--split", "validation")["rows"] == 3

    assert main(["prepare", "raw.jsonl", "--output", "untested", "--test_size", "0"]) == 0
    assert main(["evaluate", "untested"]) == 1
    assert "no test split; choose train or validation" in capsys.readouterr().err


def test_the_report_is_right_to_left_and_keeps_text_as_text(evaluate):
    markup = "<script>x</script>"
    write_lines("news.jsonl", [json.dumps(dict.fromkeys(ROWS[0], f"{key} {markup}")) for key in "ab"])
    write_lines("&lt;.txt", [markup, "<img> 99"])
    evaluate("news.jsonl", "--predictions", "&lt;.txt", "--html", "reports/report.html")

    tags, texts, parser = {}, [], HTMLParser()
    parser.handle_starttag, parser.handle_data = tags.__setitem__, texts.append
    parser.feed(Path("reports/report.html").read_text(encoding="utf-8"))
    assert ("dir", "rtl") in tags["html"]
    assert not tags.keys() & {"script", "img", "link"}
    assert {markup, f"a {markup}", "&lt;.txt"} <= set(texts)
    assert problems_in_arabic("<img> 99", f"b {markup}")[0] in texts


def test_the_report_plots_attention_and_copying(evaluate):
    write_lines("news.jsonl", map(json.dumps, ROWS[:1]))
    models = ["starter-tiny", *(str(SAVED / name) for name in ("seq2seq", "copynet", "bert2bert"))]
    evaluate("news.jsonl", *(f"--model={model}" for model in models), "--html", "report.html")
    maps = lxml.html.parse("report.html").xpath("//table[@class='map']")
    assert len(maps) == 2 + 0 + 2 + 1
    article = [cell.text_content() for cell in maps[1].xpath("thead//span")]
    assert article == ROWS[0]["article"].split()
    (garden,) = maps[1].xpath("tr[th='الحديقة']")
    copying = [float(cell.get("title")) for cell in garden.xpath("td")]
    assert article[copying.index(max(copying))] == "الحديقة"


def test_a_report_is_replaced_only_on_request(evaluate, capsys):
    write_lines("report.html", ["mine"])
    assert main(["evaluate", "news.jsonl", "--html", "report.html"]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert Path("report.html").read_text() == "mine\n"
    evaluate("news.jsonl", "--html", "report.html", "--overwrite")
    assert Path("report.html").read_bytes().startswith(b"<!DOCTYPE html>")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "news.jsonl --model ./absent --predictions short.txt",
            "short.txt has 11 headline(s), but the data has 12",
        ),
        ("news.jsonl --predictions absent.txt", "absent.txt: no such file"),
        ("absent.jsonl", "no such file"),
        ("empty.jsonl", "no headlines to score against"),
        ("news.jsonl --split validation", "--split needs"),
        ("news.jsonl --html news.jsonl --overwrite", "ends in .html"),
        ("news.jsonl --prompt headline", "must hold {article}"),
        ("news.jsonl --seed -1", "--seed"),
    ],
)
def test_bad_input_gets_one_line_before_any_model_runs(capsys, arguments, message):
    write_lines("short.txt", REFERENCES[1:])
    write_lines("empty.jsonl", ['{"article": "خبر", "headline": ""}'])
    assert main(["evaluate", *arguments.split()]) == 1
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert message in errors
