"""The page in headless Chromium. `DESK_SCREENSHOT=docs/desk.png` also saves the picture for the docs."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
expect.set_options(timeout=30_000)
TWO_LINES = "افتتاح متحف للعلوم\nالدخول مجاني للطلاب"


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
        page = browser.new_page(permissions=permissions, reduced_motion="reduce", **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.goto(server.url + path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


def suggest(page, article):
    page.fill("#article", article)
    page.keyboard.press("Control+Enter")


def test_the_sample_gets_headlines_from_the_starter(visit, server):
    picture = os.environ.get("DESK_SCREENSHOT")
    page = visit(server, viewport={"width": 1280, "height": 860}, device_scale_factor=1.5 if picture else 1)
    page.get_by_role("button", name="جرّب مثالًا").click()
    expect(page.locator("#lights mark").first).to_be_attached()
    desk = server.call("/desk", {"inputs": page.input_value("#article")}).json["headlines"]
    assert len(desk) > 1
    expect(page.locator(".text")).to_have_text([headline["summary_text"] for headline in desk])
    marked = [piece["text"] for headline in desk for piece in headline["pieces"] if piece["new"]]
    assert page.locator(".text mark").all_text_contents() == marked
    if picture:
        page.mouse.move(0, 0)
        page.screenshot(path=picture, full_page=True)


def test_pasting_choosing_and_copying_by_keyboard(visit, echo):
    page = visit(echo)
    page.evaluate("text => navigator.clipboard.writeText(text)", TWO_LINES)
    page.press("#article", "Control+V")
    expect(page.locator("#lights mark")).to_have_text(["افتتاح", "متحف", "للعلوم"])
    page.get_by_role("radio", name="افتتاح متحف للعلوم").press("ArrowDown")
    expect(page.locator("#lights mark")).to_have_text(["الدخول", "مجاني", "للطلاب"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".copy").last).to_contain_text("نُسخ")
    assert page.evaluate("navigator.clipboard.readText()") == "الدخول مجاني للطلاب"

    page.press("#article", "x")
    page.locator(".headline").first.click()
    expect(page.locator("#status")).to_contain_text("تغيّر الخبر")
    expect(page.locator("#lights mark")).to_have_count(0)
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
    expect(page.locator(".facts").first).to_contain_text("that style")
    asked = {"num_suggestions": 5, "max_words": 3, "style": "question", "required_word": "متحف"}
    assert echo.pipeline.calls[-1][1] == asked


def test_the_language_switch_reaches_every_text_and_survives_a_reload(visit, echo):
    page = visit(echo)
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    suggest(page, TWO_LINES)
    expect(page.locator(".facts").first).to_have_text("3 كلمات · 18 حرفًا")
    page.get_by_role("button", name="English").click()
    expect(page.locator(".facts").first).to_have_text("3 words · 18 characters")
    page.reload()
    expect(page.locator("html")).to_have_attribute("dir", "ltr")
    assert re.findall("[ء-ي]+", page.inner_text("body")) == ["العربية"]


def test_markup_stays_text_and_fits_a_phone(visit, echo):
    page = visit(echo, viewport={"width": 320, "height": 640})
    lines = ['😀 <img src=x onerror="document.title=1"> خبر &amp;', "</textarea><b>" + "ب" * 200]
    suggest(page, "\n".join(lines) + "\n\tنص  طويل، long text (123). " * 40 + "\n")
    expect(page.locator(".text").first).to_have_text(lines[0])
    assert page.locator("main img, main b").count() == 0
    assert page.text_content("#lights") == page.input_value("#article")
    expect(page.locator(".excerpt mark").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    # The lights lie under their words only while the field and its copy break their lines alike.
    page.evaluate("document.getElementById('article').style.height = 0")
    field, copy = (page.locator(name).evaluate("box => box.scrollHeight") for name in ("#article", "#lights"))
    assert abs(field - copy) < 10


def test_a_file_goes_in_and_comes_back(visit, echo, tmp_path):
    page, path = visit(echo, "/?lang=en"), tmp_path / "<b>أخبار.csv"
    path.write_text("a,b\n1,2\n")
    page.set_input_files("#file", path)
    expect(page.locator("#file-error")).to_contain_text("<b>أخبار.csv")
    path.write_text("article\nانتظر\n", "utf-8")
    page.set_input_files("#file", path)
    page.click("#cancel")
    expect(page.locator("#choose")).to_be_focused()
    echo.pipeline.go.set()
    page.set_input_files("#file", path)
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename.endswith("أخبار-headlines.csv")
    assert download.value.path().read_text("utf-8-sig").split() == [
        "article,generated_headline",
        "انتظر,انتظر",
    ]


def test_a_busy_or_lost_server_is_explained(visit, echo):
    page = visit(echo, "/?lang=en")
    echo.engine.slow.requests.maximum = 0
    suggest(page, TWO_LINES)
    expect(page.locator("#error")).to_contain_text("busy")
    page.context.set_offline(True)
    page.click("#suggest")
    expect(page.locator("#error")).to_contain_text("cannot be reached")


def test_the_api_page_works_without_a_network(visit, echo):
    page = visit(echo, "/docs")
    page.locator(".opblock-summary").first.click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("summary_text")
