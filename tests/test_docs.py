"""The manual's links lead somewhere, and its quick commands run as they are written."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
import xlsxwriter

from hf_arheadline.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("model_cards/*.md"))]
# These need a network, or do not end, and have tests of their own.
NOT_RUN = re.compile(r"arheadline (serve|collect|publish \S+ \w)")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.fixture
def newsroom(tmp_path, monkeypatch, sample):
    """A folder with the files that the pages speak of."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "sample", "sample")
    shutil.copy("sample/article.txt", ".")
    with xlsxwriter.Workbook("archive.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [("الخبر", "العنوان"), *((r["article"], r["headline"]) for r in sample[:40])]
        ):
            sheet.write_row(number, 0, row)
    with Path("today.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["article"], *([row["article"]] for row in sample[-3:])])


@pytest.mark.parametrize("name", ["README.md", "docs/quickstart-ar.md"])
def test_the_commands_run_in_order(newsroom, name, capsys):
    lines = "".join(blocks(ROOT / name, "sh")).splitlines()
    commands = [line for line in lines if line.startswith("arheadline") and not NOT_RUN.match(line)]
    assert len(commands) >= 5
    for command in commands:
        assert main(shlex.split(command, comments=True)[1:]) == 0, command
    assert re.search("[ء-ي]", capsys.readouterr().out)


def test_the_readme_shows_what_the_starter_writes(newsroom, capsys):
    assert main(["generate", "sample/article.txt"]) == 0
    headline = capsys.readouterr().out.strip()
    assert f"**{headline}**" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/generation.md"])
def test_the_python_examples_run(newsroom, name):
    names = {"article": Path("article.txt").read_text("utf-8")}
    exec(blocks(ROOT / name, "python")[0], names)
    assert names["summarizer"](names["article"])[0]["summary_text"]
