"""The page in headless Chromium."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from hf_arheadline.corpus.reading import read_rows

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
expect.set_options(timeout=30_000)
TWO_LINES = "افتتاح متحف للعلوم\nالدخول مجاني للطلاب"
MUSEUM = "افتتاح متحف يضم 150 تجربة\nوتستقبل قاعاته الزوار كل يوم"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails on a script's error, a breach of the policy, or a request to elsewhere."""
    faults = []

    def visit(server, path="/", **options):
        permissions = ["clipboard-read", "clipboard-write"]
        page = browser.new_context(permissions=permissions, reduced_motion="reduce", **options).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.clock.install()
        page.goto(server.url + path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


def expect_headlines(page, texts, within="#headlines"):
    expect(page.locator(f"{within} .marks")).to_have_text(texts)
    assert page.locator(f"{within} .field").evaluate_all("all => all.map(field => field.value)") == texts


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.press("#article", "Control+A")
    page.keyboard.press("Control+V")


def suggest(page, article):
    page.fill("#article", article)
    page.keyboard.press("Control+Enter")


def test_the_sample_gets_the_models_headlines(visit, server, starter):
    page = visit(server)
    page.get_by_role("button", name="جرّب مثالًا").click()
    expect(page.locator("#highlights mark").first).to_be_attached()
    results = starter(page.input_value("#article"), num_suggestions=5)
    expect_headlines(page, [result["summary_text"] for result in results])


def test_a_headline_is_checked_while_it_is_edited_and_the_edit_is_not_lost(visit, echo):
    page = visit(echo, "/?lang=en")
    suggest(page, MUSEUM)
    row = page.locator("#headlines .headline").first
    row.locator(".field").fill("افتتاح متحف يضم 250 تجربة")
    expect(row.locator("mark.problem").first).to_have_text("250")
    english = row.locator("li.problem").inner_text()
    page.click("#language")
    expect(row.locator("li.problem")).not_to_have_text(english)
    assert not re.search("[a-z]", row.locator("li.problem").inner_text())

    page.get_by_label("خبري").check()
    expect_headlines(page, ["افتتاح متحف يضم 250 تجربة", *MUSEUM.split("\n")])
    row.locator(".restore").click()
    expect(row.locator(".field")).to_have_value(MUSEUM.split("\n")[0])
    expect(row.locator(".problem")).to_have_count(0)

    page.fill("#own .field", "متحف يضم\n150 تجربة\n")
    expect(page.locator("#own .sound")).to_be_visible()
    page.fill("#article", MUSEUM.replace("150", "90"))
    expect(page.locator("#own mark.problem").first).to_have_text("150")


def test_the_set_for_publishing_and_the_kept_headlines(visit, echo, tmp_path):
    page = visit(echo, "/?lang=en")
    suggest(page, TWO_LINES)
    page.locator("#headlines .copy").first.click()  # before it is turned on
    expect(page.locator("#headlines .copy").first).to_contain_text("Copied")
    assert page.evaluate("localStorage.length") == 0
    page.check("#keep")
    page.locator("#headlines .copy").last.click()
    expect(page.locator("#kept-count")).to_have_text("1 headline")

    suggest(page, MUSEUM)
    expect_headlines(page, MUSEUM.split("\n"))
    page.click("#write-set")
    expect_headlines(page, [f"{word} افتتاح متحف يضم 150 تجربة" for word in ("تنبيه", "بحث")], "#set")
    page.locator("#headlines .copy").first.click()
    page.locator(".field").first.fill("متحف جديد يضم 150 تجربة")
    for key in ("Control+A", "Control+C"):
        page.keyboard.press(key)
    page.locator("#set .copy").first.click()
    with page.expect_download() as download:
        page.click("#download-kept")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    rows = [(row.article, row.headline) for row in read_rows([str(path)])]
    assert rows == [(TWO_LINES, "الدخول مجاني للطلاب"), (MUSEUM, "متحف جديد يضم 150 تجربة")]
    page.once("dialog", lambda question: question.accept())
    page.click("#delete-kept")
    assert "متحف" not in json.dumps(page.evaluate("({...localStorage})"), ensure_ascii=False)


def test_the_work_stays_in_its_tab_alone(visit, echo):
    page = visit(echo, "/?lang=en")
    page.get_by_label("Quotation").check()
    page.get_by_label("Max. words").fill("7")
    suggest(page, TWO_LINES)
    page.locator("#headlines .field").first.fill("متحف للعلوم")
    for leave in (page.reload, lambda: (page.get_by_role("link", name="API").click(), page.go_back())):
        leave()
        expect(page.locator("#article")).to_have_value(TWO_LINES)
        expect(page.get_by_label("Quotation")).to_be_checked()
        expect(page.get_by_label("Max. words")).to_have_value("7")
        expect_headlines(page, ["متحف للعلوم", "الدخول مجاني للطلاب"])
        expect(page.locator("#status")).to_have_text("2 suggestions")
    (other := page.context.new_page()).goto(echo.url)
    expect(other.locator("#article")).to_be_empty()


def test_a_refusal_is_in_sight_on_a_phone(visit, echo):
    page = visit(echo, viewport={"width": 390, "height": 720})
    paste(page, "Only English here.")
    expect(page.locator("#error")).to_contain_text("ألصق الخبر بالعربية")
    expect(page.locator("#error")).to_be_in_viewport(ratio=1)


def test_pasting_choosing_and_copying_by_keyboard(visit, echo):
    page = visit(echo)
    paste(page, TWO_LINES)
    expect(page.locator("#highlights mark")).to_have_text(["افتتاح", "متحف", "للعلوم"])
    page.get_by_role("radio", name="افتتاح متحف للعلوم").press("ArrowDown")
    expect(page.locator("#highlights mark")).to_have_text(["الدخول", "مجاني", "للطلاب"])
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#headlines .copy").last).to_contain_text("نُسخ")
    assert page.evaluate("navigator.clipboard.readText()") == "الدخول مجاني للطلاب"

    page.press("#article", "x")
    expect(page.locator("#status")).to_contain_text("تغيّر الخبر")
    edited = page.input_value("#article")
    page.click("#clear")
    expect(page.locator("#headlines")).to_be_hidden()
    page.keyboard.press("Control+Z")
    expect(page.locator("#article")).to_have_value(edited)


def test_controls_and_their_faults(visit, echo):
    page = visit(echo, "/?lang=en")
    page.click("#suggest")
    expect(page.locator("#error")).to_contain_text("Paste an article")
    page.get_by_label("Max. words").fill("1")
    suggest(page, TWO_LINES)
    expect(page.locator("#error")).to_contain_text("from 2 to 100")
    expect(page.get_by_label("Max. words")).to_be_focused()
    page.get_by_label("Max. words").fill("٣")
    page.get_by_label("Starts with").fill("افتتاح متحف للعلوم")
    page.click("#suggest")
    expect(page.locator("#error")).to_contain_text("conflict")
    page.get_by_label("Starts with").fill("")
    page.get_by_label("Must include").fill("متحف")
    page.get_by_label("Question").check()
    suggest(page, "تعذر افتتاح المتحف\nربما يفتتح متحف")
    notes = page.locator("#headlines .notes")
    expect(notes).to_have_text([re.compile("that style.*that word"), re.compile("^Doubtful")])
    asked = {"num_suggestions": 5, "max_words": 3, "style": "question", "required_word": "متحف"}
    assert echo.pipeline.calls[-1][1] == asked


def test_the_language_switch_reaches_every_text_and_survives_a_reload(visit, echo):
    page = visit(echo)
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    suggest(page, TWO_LINES)
    expect(page.locator(".length").first).to_have_text("3 كلمات · 18 حرفًا")
    page.get_by_role("button", name="English").click()
    expect(page.locator(".length").first).to_have_text("3 words · 18 characters")
    page.click("#clear")
    page.reload()
    expect(page.locator("html")).to_have_attribute("dir", "ltr")
    assert re.findall("[ء-ي]+", page.inner_text("body")) == ["العربية"]


def test_markup_stays_text_and_fits_a_phone(visit, echo):
    page = visit(echo, viewport={"width": 320, "height": 640})
    lines = ['😀 <img src=x onerror="document.title=1"> خبر &amp;', "</textarea><b>" + "ب" * 200]
    suggest(page, "\n".join(lines) + "\n\tنص  طويل، long text (123). " * 40 + "\n")
    expect(page.locator(".marks").first).to_have_text(lines[0])
    assert page.locator("main img, main b").count() == 0
    assert page.text_content("#highlights") == page.input_value("#article")
    expect(page.locator(".excerpt mark").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    # The highlights lie under their words only while the field and its copy break their lines alike.
    page.evaluate("document.getElementById('article').style.height = 0")
    field, copy = (
        page.locator(name).evaluate("box => box.scrollHeight") for name in ("#article", "#highlights")
    )
    assert abs(field - copy) < 10


def csv_file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_two_files_come_back_with_their_progress_and_the_rows_to_look_at(visit, echo):
    page = visit(echo, "/?lang=en")
    page.get_by_label("Quotation").check()
    rows = ["افتتاح متحف جديد للعلوم"] * 40
    rows[1], rows[4], rows[35] = (
        "تعذر افتتاح المتحف اليوم",
        "ربما يفتتح المتحف غدا",
        "انتظر افتتاح المتحف غدا",
    )
    files = [csv_file("<b>أخبار.csv", "\n".join(["الخبر", *rows])), csv_file("b.csv", f"article\n{rows[0]}")]
    page.set_input_files("#file", files)
    first, second = page.locator(".job").first, page.locator(".job").last
    expect(first.locator(".status")).to_have_text("Written: 32 of 40")
    expect(first.locator(".column")).to_have_value("الخبر")
    expect(second.locator(".status")).to_contain_text("Waiting")
    echo.pipeline.go.set()
    expect(first.locator("li")).to_have_text(
        [re.compile("that style.*Rows: .3.$"), re.compile("Doubtful.*6")]
    )
    expect(first.locator(".status")).not_to_contain_text("Ready")
    expect(second.locator(".status")).to_contain_text("Ready")
    with page.expect_download() as download:
        first.locator(".download").click()
    assert download.value.suggested_filename.endswith("أخبار-headlines.csv")
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert [line.split(",")[:2] for line in lines[1:]] == [[row, row] for row in rows]

    page.get_by_label("Plain").check()
    expect(second.locator(".status")).to_contain_text("before the controls changed")
    second.get_by_role("button", name="Write again").click()
    expect(second.locator(".status")).to_contain_text("Ready")
    assert echo.pipeline.calls[-1][1] == {"style": "plain"}


def test_a_files_column_is_chosen_on_the_page_and_its_work_can_be_cancelled(visit, echo):
    page = visit(echo)
    page.set_input_files(
        "#file", csv_file("a.csv", "أول,ثان\nافتتاح متحف جديد للعلوم,انتظر افتتاح المتحف غدا")
    )
    expect(page.locator(".job .error")).to_contain_text("اختره من القائمة")
    assert not re.search("[a-z]", page.inner_text(".job .error"))
    page.select_option(".column", "أول")
    expect(page.locator(".job .status")).to_contain_text("جاهز")
    page.select_option(".column", "ثان")
    echo.wait_for_requests(1)
    page.click(".job .close")
    expect(page.locator("#choose")).to_be_focused()
    echo.wait_for_requests(0)


def test_a_busy_or_lost_server_is_explained(visit, echo):
    page = visit(echo, "/?lang=en")
    echo.engine.slow.requests.maximum = 0
    suggest(page, TWO_LINES)
    expect(page.locator("#error")).to_contain_text("busy")
    page.context.set_offline(True)
    page.click("#suggest")
    expect(page.locator("#error")).to_contain_text("cannot be reached")


def test_a_frozen_server_is_given_up_and_the_headlines_stay(visit, echo):
    page = visit(echo, "/?lang=en")
    suggest(page, TWO_LINES)
    expect_headlines(page, TWO_LINES.split("\n"))
    suggest(page, f"{TWO_LINES} انتظر")
    expect(page.locator("#status")).to_have_text("Writing…")
    page.clock.fast_forward(21_000)
    expect(page.locator("#error")).to_contain_text("did not answer")
    expect(page.locator("#status")).to_contain_text("changed")
    expect(page.locator("#headlines .field").first).to_be_visible()
    echo.wait_for_requests(0)


def test_the_page_asks_for_the_key_once(visit, guarded):
    page = visit(guarded, "/?lang=en")
    suggest(page, TWO_LINES)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#error")).to_contain_text("needs an API key")
    page.click("#suggest")
    for key in ("مفتاح", " right-key "):
        expect(page.locator("#wrong-key")).to_be_visible(visible=key != "مفتاح")
        page.fill("#key", key)
        page.keyboard.press("Enter")
    expect_headlines(page, TWO_LINES.split("\n"))
    page.reload()
    expect(page.locator("#highlights mark").first).to_be_attached()


def test_the_api_page_works_without_a_network(visit, echo):
    page = visit(echo, "/docs")
    page.locator(".opblock-summary").first.click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("summary_text")
