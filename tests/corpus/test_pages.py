"""The pages here are model-written."""

import io
import json
from pathlib import Path

import pytest

from hf_arheadline.corpus.dates import date_in
from hf_arheadline.corpus.pages.article import find_article, parse_page
from hf_arheadline.corpus.reading import ReadOptions, read_rows
from hf_arheadline.errors import InputError

HEADLINE = "البلدية تفتتح حديقة جديدة في الحي الشرقي"
STORY = [
    "افتتحت البلدية صباح أمس حديقة عامة جديدة في الحي الشرقي، بعد عامين من العمل، بحضور عدد من السكان.",
    "وقال مدير المشروع إن الحديقة تضم ملاعب للأطفال ومسارا للمشي، وإنها تفتح أبوابها كل يوم حتى المساء.",
    "وأضاف أن البلدية ستبدأ في الخريف إنشاء حديقتين أخريين، إحداهما قرب السوق القديم والأخرى على الساحل.",
]
OTHER = "أعلنت شركة النقل أن القطار السريع سيبدأ رحلاته بين المدينتين في مطلع الصيف المقبل بأسعار مخفضة."
H1, TITLE = f"<h1>{HEADLINE}</h1>", f"<title>{HEADLINE} - الصباح</title>"
P = [f"<p>{paragraph}</p>" for paragraph in STORY]
BODY = "".join(P)
MENU = (
    "<ul>"
    + "".join(f"<li><a href='/{name}'>{name}</a></li>" for name in ("رياضة", "اقتصاد", "ثقافة"))
    + "</ul>"
)
LINK = "<a href='/train'>القطار السريع يبدأ رحلاته في الصيف</a>"
TEASER = f"<div><h4>{LINK}</h4><p>{OTHER}</p></div>"


def page(body=H1 + BODY, head=TITLE):
    return f"<!doctype html><html><head>{head}</head><body>{MENU}{body}<footer>{OTHER}</footer></body></html>"


def found(html, url=""):
    return find_article(parse_page(html.encode()), url)


LAYOUTS = {
    "bare": H1 + BODY,
    "line breaks": f"<div>{H1}<div class='txt'>{'<br><br>'.join(STORY)}</div></div>",
    "divisions": f"<div>{H1}<div>{''.join(f'<div>{text}</div>' for text in STORY)}</div></div>",
    "table": f"<table><tr><td>{MENU}</td><td>{H1}{BODY}</td></tr></table>",
    "table of breaks": f"<table><tr><td class='title'>{HEADLINE}<tr><td>{'<br>'.join(STORY)}</table>",
    "form": f"<form><div class='sidebar-right'><article>{H1}{BODY}</article></div></form>",
    "headline repeated": f"<article>{H1}<p><b>{HEADLINE}.</b></p>{BODY}</article>",
    "logo in h1": f"<h1>الصباح</h1><article><h2>{HEADLINE}</h2>{BODY}</article>",
    "lead apart": f"{H1}<div class='story__lead'>{P[0]}</div><div itemprop='articleBody'>{P[1]}{P[2]}</div>",
    "pointers": f"<article>{H1}{P[0]}<p>اقرأ أيضاً: {LINK}</p>{P[1]}<p>{LINK}</p>{P[2]}</article>",
    "teasers": f"<article>{H1}{BODY}<h3>من القسم نفسه</h3>{TEASER * 2}</article>",
    "comments": f"<article>{H1}{BODY}<div id='commentsList'><p>{OTHER}</p></div></article>",
    "date and caption": f"<article>{H1}<p>الأحد 3 مارس 2024</p><p class='wp-caption-text'>{OTHER}</p>{BODY}",
    "notices": f"<article>{H1}{BODY}<p>تابعوا آخر أخبار الصباح أولا بأول</p><p>جميع الحقوق محفوظة</p>",
    "linked words": H1
    + BODY.replace("<p>", "<p><a href='/x'>").replace(" في ", "</a> في ").replace(" إن ", "</a> إن "),
    "shared story": f"{H1}<div class='text js-share-selection'>{BODY}</div>",
    "next story": f"<article>{H1}{BODY}</article><article><h1>القطار يصل</h1>{f'<p>{OTHER}</p>' * 5}",
    "pointer in a paragraph": f"{H1}<p>{STORY[0]} <b>اقرأ أيضاً: {LINK}</b></p>{P[1]}{P[2]}",
    "misleading name": f"{H1}<div class='entry comments-open'>{BODY}</div>",
    "bare lead": f"<article>{H1}{STORY[0]}{P[1]}{P[2]}</article>",
    "stray end": f"</body></html>{H1}&#8;{BODY}",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_story_and_nothing_else(name):
    article = found(page(LAYOUTS[name]))
    assert (article.headline, article.article.splitlines()) == (HEADLINE, STORY)


@pytest.mark.parametrize("box", ["<article>{}</article>", "<div>{}</div>", "{}"])
@pytest.mark.parametrize("heading", ["<h2><a>{}</a></h2>", "<h3><a href='#part'>{}</a></h3>"])
def test_bare_text_after_a_heading_is_kept(box, heading):
    heading = heading.format("ملاعب جديدة لأطفال الحي")
    second = STORY[1].replace("مدير", "<b>مدير</b>")
    lines = found(
        page(box.format(f"{H1}{STORY[0]}{heading}{second}{heading}{STORY[2]}"))
    ).article.splitlines()
    assert [line for line in lines if line not in heading] == STORY


@pytest.mark.parametrize(
    ("headline", "opening"),
    [
        ("عذراً، الصفحة المطلوبة غير موجودة!", OTHER),
        ("خطأ 404 - لم يتم العثور على الصفحة", OTHER),
        ("404", OTHER),
        ("Page not found", OTHER),
        ("لم يتم العثور على نتائج", OTHER),
        ("لم يُعثر على الصفحة", OTHER),
        ("عذرا، هذا الخبر تم حذفه", OTHER),
        ("لا توجد صفحة بهذا العنوان", OTHER),
        ("خطأ 500: خطأ في الخادم", OTHER),
        (
            "يبدو أنك ضللت الطريق",
            "نأسف، الصفحة التي تبحث عنها لم تعد متاحة أو تم نقلها إلى عنوان آخر في الموقع.",
        ),
    ],
)
def test_an_error_page_is_no_story(headline, opening):
    with pytest.raises(InputError, match="error page"):
        found(page(f"<h1>{headline}</h1><p>{opening}</p>", f"<title>{headline} - الصباح</title>"))


@pytest.mark.parametrize(
    "headline",
    ["404 إصابات جديدة بالحصبة", "«الصفحة غير موجودة» تستقبل زوار موقع الوزارة", "لم يتم العثور على الطفل"],
)
def test_a_story_may_use_the_words_of_an_error_page(headline):
    assert found(page(f"<h1>{headline}</h1>{BODY}", f"<title>{headline}</title>")).headline == headline


@pytest.mark.parametrize(
    ("tag", "shown", "day"),
    [
        ("2023-10-07T22:30:00Z", "8 تشرين 1 2023 01:30", "2023-10-08"),
        (
            "2023-10-07T22:30:00+00:00",
            "<time datetime='2023-10-07T22:30Z'>23 ربيع الأول 1445</time>",
            "2023-10-08",
        ),
        ("2023-10-07T10:00:00Z", "آخر تحديث 8 أكتوبر 2023", "2023-10-07"),
        ("2023-10-07T22:30:00Z", "آخر تحديث 12 أكتوبر 2023", "2023-10-07"),
    ],
)
def test_the_local_day_wins_over_a_tag_in_utc(tag, shown, day):
    head = f"{TITLE}<meta property='article:published_time' content='{tag}'>"
    assert found(page(f"{H1}<div>{shown}</div>{BODY}", head)).date == day


def test_a_brief_is_not_padded_with_the_menu():
    assert found(page(H1 + P[0])).article == STORY[0]


@pytest.mark.parametrize(
    ("title", "heading", "headline"),
    [
        (f"{HEADLINE} - محليات - الصباح", "", HEADLINE),
        (f"الصباح | {HEADLINE}", "", HEADLINE),
        (f"جريدة الصباح - {HEADLINE}", "<h1>جريدة الصباح</h1>", HEADLINE),
        (
            "النسور - الصقور: قمة الجولة تنتهي بالتعادل | الصباح",
            "",
            "النسور - الصقور: قمة الجولة تنتهي بالتعادل",
        ),
        (
            "تعادل في قمة النسور - الصقور - الصباح",
            "<h1>تعادل في قمة النسور - الصقور</h1>",
            "تعادل في قمة النسور - الصقور",
        ),
        ("تعرف على موعد افتتاح حديقة الحي الشرقي وأسعار تذاكرها", H1, HEADLINE),
        ("الصباح", f"<h1>الصباح</h1>{H1}", HEADLINE),
        ("الصباح", f"<h2>{HEADLINE}</h2>", HEADLINE),
        ("وطن أخضر | صحيفة الصباح اليومية المستقلة", "<h1>وطن أخضر</h1>", "وطن أخضر"),
    ],
)
def test_the_headline_has_no_site_name(title, heading, headline):
    assert found(page(heading + BODY, f"<title>{title}</title>")).headline == headline


def test_the_date_is_the_storys_own():
    data = json.dumps({"datePublished": "2024-03-02T01:00+04:00"})
    linked = f"<script type='application/ld+json'>{data}</script>"
    today = "<div>الجمعة 5 أبريل 2024</div>"
    assert found(page(today + H1 + BODY, TITLE + linked)).date == "2024-03-02"
    assert found(page(f"{today}{H1}<span>الأحد ٣ آذار/مارس ٢٠٢٤</span>{BODY}")).date == "2024-03-03"
    assert found(page(today + H1 + BODY), "https://example.org/2024/3/4/garden").date == "2024-03-04"
    assert found(page(today + H1 + BODY)).date == ""


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("نشر 04/03/2024 10:15", "2024-03-04"),
        ("March 4, 2024", "2024-03-04"),
        ("45/13/2024", ""),
        ("2024", ""),
    ],
)
def test_a_date_in_running_text(text, day):
    assert date_in(text) == day


@pytest.mark.parametrize("label", ["", "utf-8", "iso-8859-1", "own"])
@pytest.mark.parametrize("encoding", ["windows-1256", "iso-8859-6", "utf-8", "utf-16"])
def test_legacy_encodings_under_any_label(encoding, label):
    html = page(head=f"<meta charset='{encoding if label == 'own' else label}'>{TITLE}")
    assert find_article(parse_page(html.encode(encoding))).article.splitlines() == STORY


def test_a_page_saved_as_utf8_keeps_its_old_label():
    assert found(page(head=f"<meta charset='windows-1256'>{TITLE}")).headline == HEADLINE


def test_a_broken_letter_matters_only_in_the_story(tmp_path):
    (tmp_path / "a.html").write_bytes(page().encode().replace("رياضة".encode(), b"\xd8"))
    assert next(read_rows([tmp_path / "a.html"])).headline == HEADLINE
    (tmp_path / "a.html").write_bytes(page().encode().replace("مدير".encode(), b"\xd8"))
    with pytest.raises(InputError, match="a.html: the text is damaged"):
        list(read_rows([tmp_path / "a.html"]))
    with pytest.raises(InputError, match="unknown encoding"):
        list(read_rows([tmp_path / "a.html"], ReadOptions(encoding="arabish")))


def test_the_readers_take_saved_pages(tmp_path, monkeypatch):
    (tmp_path / "1_files").mkdir()
    for name, content in {
        "1.HTML": page(),
        "2.htm": "",
        "1_files/frame.html": page(),
        "1_files/a.json": "?",
    }.items():
        (tmp_path / name).write_text(content, "utf-8")
    assert [row.headline for row in read_rows([tmp_path])] == [HEADLINE, ""]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(page().encode())))
    assert [row.article.splitlines() for row in read_rows(["-"], need_headline=False)] == [STORY]


REAL_PAGES = Path(__file__).parents[3] / "shared" / "data" / "pages"
SHAPES = {  # words in the headline, paragraphs, and the date
    "albayan.ae": (7, 3, "2020-06-03"),
    "alyaum.com": (7, 16, "2020-12-01"),
    "arabic.cnn.com": (7, 7, "2013-08-28"),
    "arabic.sputniknews.com": (9, 10, "2020-03-17"),
    "assabah.com.tn": (17, 24, "2019-02-08"),
    "beirutobserver.com": (13, 6, "2020-11-09"),
    "youm7.com": (14, 6, "2020-08-24"),
}


@pytest.mark.skipif(not REAL_PAGES.exists(), reason="needs the real pages")
@pytest.mark.parametrize("site", SHAPES)
def test_real_pages(site):
    [row] = read_rows([REAL_PAGES / f"{site}.html"])
    assert (len(row.headline.split()), len(row.article.splitlines()), row.date) == SHAPES[site]
    assert row.source == site
    assert row.headline not in row.article
