"""Each kind of archive, built after its own specification, gives the stories of a clean table."""

import csv
import gzip
import io
import json
import sqlite3
import tracemalloc
from contextlib import closing

import docx
import pytest
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from odf import opendocument, table, text

from hf_arheadline.corpus.reading import ReadOptions, read_rows
from hf_arheadline.errors import InputError
from hf_arheadline.writing.cleaning import clean_article, clean_headline

STORIES = [
    (
        "افتتاح حديقة في الحي الشمالي",
        "أعلنت البلدية افتتاح حديقة كبيرة في الحي الشمالي.",
        "وقال رئيسها إن الدخول مجاني.",
    ),
    (
        "حملة لتطعيم التلاميذ ضد الحصبة",
        "كشفت وزارة الصحة عن حملة لتطعيم تلاميذ المدارس.",
        "وتستمر الحملة شهرا كاملا.",
    ),
]
EXPECTED = [(title, f"{lead} {rest}") for title, lead, rest in STORIES]
DATE = "2024-03-01T09:00:00+03:00"


def each(template):
    return "".join(
        template.format(title=title, lead=lead, rest=rest, date=DATE) for title, lead, rest in STORIES
    )


def post(kind="post", status="publish", password=""):
    return f"""<item><title><![CDATA[{{title}}]]></title><pubDate>Fri, 01 Mar 2024 06:00:00 +0000</pubDate>
    <description></description><excerpt:encoded><![CDATA[ملخص]]></excerpt:encoded>
    <content:encoded><![CDATA[<!-- wp:paragraph --><p>{{lead}}</p><!-- /wp:paragraph -->\x0b
    [caption id="attachment_1" width="300"]<img src="a.jpg" /> صورة أرشيفية[/caption]
    <p>{{rest}}&nbsp;</p>[gallery ids="1,2"]]]></content:encoded>
    <wp:post_date>{{date}}</wp:post_date><wp:status>{status}</wp:status><wp:post_type>{kind}</wp:post_type>
    <wp:post_password>{password}</wp:post_password>
    <wp:comment><wp:comment_content>تعليق قارئ</wp:comment_content></wp:comment></item>"""


def wxr(items):
    return f"""\n<?xml version="1.0" encoding="UTF-8" ?>\n<!-- This is a WordPress eXtended RSS file. -->
    <rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/"
    xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:wp="http://wordpress.org/export/1.2/">
    <channel><title>المثال</title>{items}</channel></rss>"""


def rss(items, prolog=""):
    channel = f"<channel><title>المثال</title><image><title>شعار</title></image>{items}</channel>"
    return f'{prolog}<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">{channel}</rss>'


RSS_ITEM = """<item><media:title>صورة</media:title><title>{title}</title><pubDate>{date}</pubDate>
<link>https://example.org/?a=1&b=2</link><description>&lt;p&gt;{lead}&lt;/p&gt;&nbsp;{rest}</description></item>"""
NITF = """<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><title>slug</title>
<docdata><date.issue norm="{date}"/></docdata></head>
<body><body.head><hedline><hl1>{title}</hl1><hl2>فرعي</hl2>
</hedline><byline>محرر</byline></body.head><body.content><media><media-caption>صورة</media-caption></media>
<block><p>{lead}</p><p><org>{rest}</org></p></block></body.content></body></nitf>"""
NEWSML_ITEM = """<newsItem guid="urn:x"><itemMeta><itemClass qcode="ninat:text"/>
<versionCreated>{date}</versionCreated>
<pubStatus qcode="stat:usable"/></itemMeta><contentMeta><headline role="hrol:sub">فرعي</headline>
<headline>{title}</headline></contentMeta>
<contentSet><inlineXML>BODY</inlineXML></contentSet></newsItem>"""
XHTML = """<html xmlns="http://www.w3.org/1999/xhtml"><head><title>س</title></head>
<body><p>{lead}</p><p>{rest}</p></body></html>"""


def newsml(body):
    item = NEWSML_ITEM.replace("BODY", body)
    items = each(item + item.replace("ninat:text", "ninat:picture") + item.replace("usable", "canceled"))
    return (
        f'<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>{items}</itemSet></newsMessage>'
    )


def rest_post(title, lead, rest, **more):
    content = {"rendered": f"<p>{lead}</p>\n<p>{rest}</p>", "protected": False}
    own = {
        "date": DATE,
        "status": "publish",
        "type": "post",
        "title": {"rendered": title},
        "content": content,
    }
    return own | {"excerpt": {"rendered": lead}, "_embedded": {"replies": [{"content": content}]}} | more


def ninjs_2(title, lead, rest):
    return {
        "uri": "urn:x",
        "type": "text",
        "firstCreated": DATE,
        "headlines": [{"role": "sub", "value": "فرعي"}, {"role": "main", "value": title}],
        "bodies": [{"contentType": "text/html", "value": f"<p>{lead}</p><p>{rest}</p>"}],
        "associations": [{"type": "picture", "bodies": [{"value": "صورة " * 50}]}],
    }


DATED = {
    "export.xml": wxr(
        each(
            post()
            + post("attachment", "inherit")
            + post("revision")
            + post("page")
            + post(status="draft")
            + post(password="x")
        )
    ),
    "feed.rss": rss(each(RSS_ITEM)),
    "windows.xml": rss(each(RSS_ITEM), '<?xml version="1.0" encoding="windows-1256"?>').encode("cp1256"),
    "notepad.xml": rss(each(RSS_ITEM), '<?xml version="1.0" encoding="UTF-8"?>\r\n').encode("utf-16"),
    "feed.xml.gz": gzip.compress(rss(each(RSS_ITEM)).encode()),
    "feed.txt": rss(each(RSS_ITEM)),
    "rdf.xml": '<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/">'
    + each(
        "<item><title>{title}</title><description>{lead} {rest}</description><dc:date>{date}</dc:date></item>"
    )
    + "</rdf:RDF>",
    "feed.atom": '<feed xmlns="http://www.w3.org/2005/Atom"><title>المثال</title>'
    + each("""<entry><title type="html">{title}</title><updated>2030-01-01T00:00:00Z</updated>
<published>{date}</published>
    <summary>ملخص</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>{lead}</p><p>{rest}</p></div>
    </content></entry>""")
    + "</feed>",
    "xhtml.newsml": newsml(XHTML),
    "nitf-inside.xml": newsml(NITF),
    "posts.json": json.dumps(
        [rest_post(*STORIES[0], status="draft"), *(rest_post(*story) for story in STORIES)]
    ),
    "ninjs-1.jsonl": each(
        '{{"uri": "urn:x", "headline": "{title}", "body_html": "<p>{lead}</p>{rest}", '
        '"versioncreated": "{date}"}}\n'
    ),
    "ninjs-2.json": json.dumps(
        [*(ninjs_2(*story) for story in STORIES), ninjs_2(*STORIES[0]) | {"pubStatus": "withheld"}]
    ),
}


def stories(path, need_headline=True, **options):
    rows = read_rows([path], ReadOptions(**options), need_headline)
    return [(clean_headline(row.headline), clean_article(row.article)) for row in rows]


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("name", DATED)
def test_feeds_and_exports(tmp_path, name):
    assert stories(path := save(tmp_path / name, DATED[name])) == EXPECTED
    assert {row.date for row in read_rows([path])} == {DATE}


def test_another_type_of_post_is_named_with_table(tmp_path):
    path = save(tmp_path / "a.xml", wxr(each(post("news"))))
    with pytest.raises(InputError, match="news: 2.*--table"):
        stories(path)
    assert stories(path, table="news") == EXPECTED


def word_file(title, lead, rest, style=None):
    document, stream = docx.Document(), io.BytesIO()
    document.add_paragraph(title, style)
    document.add_paragraph(lead)
    tracked = document.add_paragraph()._p
    tracked.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>محذوف</w:delText></w:r></w:del>"))
    tracked.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>{rest}</w:t></w:r></w:ins>"))
    document.save(stream)
    return stream.getvalue()


ONE_STORY = {
    "txt": "{}\n\n{}\n{}".format,
    "windows.txt": lambda *story: "\r\n{}\r\n\r\n{}\r\n{}".format(*story).encode("utf-16"),
    "md": "محليات\n\n\u200f#\xa0{}\n\n![صورة](a.jpg)\n\n**{}**\n\n[{}](https://example.org)".format,
    "underlined.md": "{}\n===\n{}\n\n> {}".format,
    "front-matter.md": '---\ntitle: "{0}"\ntags: [a]\n---\n# {0}\n{1}\n\n{2}'.format,
    "docx": word_file,
    "heading.docx": lambda *story: word_file(*story, style="Heading 1"),
    "nitf": lambda title, lead, rest: (
        '<!DOCTYPE nitf SYSTEM "nitf-3-4.dtd">' + NITF.format(title=title, lead=lead, rest=rest, date=DATE)
    ),
}


@pytest.mark.parametrize("ending", ONE_STORY)
def test_a_folder_with_a_file_for_each_story(tmp_path, ending):
    for number, story in enumerate(STORIES):
        save(tmp_path / f"{number}.{ending}", ONE_STORY[ending](*story))
    save(tmp_path / "~$0.docx", "Word's lock file")
    assert stories(tmp_path) == stories(tmp_path, need_headline=False) == EXPECTED


def document(path, lines):
    """`lines` are Markdown. A Word file gets the same headings as styles, and the same bold."""
    if path.suffix == ".md":
        return save(path, "\n\n".join(lines))
    word = docx.Document()
    for line in lines:
        if level := len(line) - len(line.lstrip("#")):
            word.add_heading(line[level:].strip(), level)
        else:
            word.add_paragraph().add_run(line.strip("*")).bold = line.startswith("**")
    word.save(path)
    return path


NEWS = [
    ("وزارة النقل تطلق حافلات كهربائية جديدة", "أعلنت وزارة النقل إطلاق 40 حافلة كهربائية في العاصمة."),
    ("وزير الصحة يفتتح مستشفى جديدا للأطفال", "افتتح وزير الصحة مستشفى للأطفال بسعة 200 سرير."),
    ("أمطار غزيرة على السواحل الشمالية غدا", "قالت هيئة الأرصاد إن أمطارا غزيرة ستهطل غدا."),
]
(TITLE_1, LEAD_1), (TITLE_2, LEAD_2), (TITLE_3, LEAD_3) = NEWS
MORE = "وأضاف الوزير أن المشروع يخدم ستة أحياء في مرحلته الأولى."


@pytest.mark.parametrize("ending", ["md", "docx"])
@pytest.mark.parametrize(
    "lines",
    [
        [f"# {TITLE_1}", LEAD_1, f"# {TITLE_2}", LEAD_2, f"# {TITLE_3}", LEAD_3],
        ["# نشرة أخبار الصباح", f"## {TITLE_1}", LEAD_1, f"## {TITLE_2}", LEAD_2, f"## {TITLE_3}", LEAD_3],
        ["# محليات", f"## {TITLE_1}", LEAD_1, f"## {TITLE_2}", LEAD_2, "# الطقس", f"## {TITLE_3}", LEAD_3],
        [f"**{TITLE_1}**", LEAD_1, f"**{TITLE_2}**", LEAD_2, f"**{TITLE_3}**", LEAD_3],
    ],
    ids=["headings", "under a title", "under desks", "bold"],
)
def test_headlines_divide_a_document_into_stories(tmp_path, ending, lines):
    path = document(tmp_path / f"today.{ending}", lines)
    assert stories(path) == stories(path, need_headline=False) == NEWS
    assert [row.place for row in read_rows([path])] == [str(path), f"{path}:2", f"{path}:3"]


@pytest.mark.parametrize("ending", ["md", "docx"])
@pytest.mark.parametrize(
    "lines",
    [
        [f"# {TITLE_1}", LEAD_1, MORE, f"## {TITLE_2}", LEAD_2, "## حالة الطقس", LEAD_3],
        [f"# {TITLE_1}", "## الخلفية", LEAD_1, "## ردود الفعل", LEAD_2],
        [f"# {TITLE_1}", LEAD_1, "# ردود الفعل", LEAD_2, "# ستة أحياء في المرحلة الأولى", MORE],
        [f"**{TITLE_1}**", LEAD_1, "**متى يبدأ تشغيل الحافلات في العاصمة؟**", LEAD_2],
    ],
    ids=["lower level", "no lead", "same level", "interview"],
)
def test_subheadings_leave_one_story(tmp_path, ending, lines):
    [(headline, article)] = stories(document(tmp_path / f"story.{ending}", lines))
    assert headline == TITLE_1 and article == " ".join(line.strip("#* ") for line in lines[1:])


@pytest.mark.parametrize("ending", ["md", "docx"])
@pytest.mark.parametrize(
    "lines",
    [
        [f"# {TITLE_1}", LEAD_1, f"# {TITLE_2}", LEAD_2, "# ردود الفعل", MORE],
        ["# نشرة الصباح", "هذه أبرز أخبار اليوم.", f"## {TITLE_1}", LEAD_1, f"## {TITLE_2}", LEAD_2],
    ],
    ids=["mixed", "after an introduction"],
)
def test_headings_that_may_be_either_are_named(tmp_path, ending, lines):
    with pytest.raises(InputError, match=f"not clear whether «{TITLE_2}» starts another story"):
        stories(document(tmp_path / f"today.{ending}", lines))


def test_a_document_without_a_headline_is_named(tmp_path, caplog):
    assert stories(save(tmp_path / "a.txt", EXPECTED[0][1])) == [("", EXPECTED[0][1])]
    assert "a.txt has no headline" in caplog.text


def test_old_and_open_workbooks_and_unicode_text(tmp_path):
    rows = [("العنوان", "النص"), *((title, f"{lead}\n{rest}") for title, lead, rest in STORIES)]
    old, new = xlwt.Workbook(), opendocument.OpenDocumentSpreadsheet()
    old_sheet = old.add_sheet("أ")
    new.spreadsheet.addElement(new_sheet := table.Table(name="أ"))
    for number, cells in enumerate(rows):
        new_sheet.addElement(row := table.TableRow())
        for column, value in enumerate(cells):
            old_sheet.write(number, column, value)
            row.addElement(cell := table.TableCell())
            for line in value.splitlines():
                cell.addElement(text.P(text=line))
    old.save(tmp_path / "a.xls")
    new.save(tmp_path / "a.ods")
    with (tmp_path / "a.txt").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, "excel-tab").writerows(rows)
    assert stories(tmp_path) == EXPECTED * 3


def test_a_database_is_read_and_left_as_it_was(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "a #1?.db", isolation_level=None)) as database:
        database.executescript('CREATE TABLE comments (body); CREATE TABLE "a ""b" (title, body)')
        database.executemany(
            'INSERT INTO "a ""b" VALUES (?, ?)', [(title, body.encode()) for title, body in EXPECTED]
        )
        assert stories(path) == EXPECTED
        database.execute("CREATE TABLE drafts (title, text)")
    before = path.read_bytes()
    with pytest.raises(InputError, match='several tables .*a "b, drafts.*--table'):
        stories(path)
    assert stories(path, table='a "b') == EXPECTED
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: before}


def test_entities_are_neither_fetched_nor_expanded_without_bound(tmp_path):
    outside = f'<!ENTITY e9 SYSTEM "{save(tmp_path / "other", "خارج").as_uri()}">'
    nested = '<!ENTITY e0 "ها">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    item = "<item><title>أ</title><description>&e9;</description></item>"
    for entities in (outside, nested):
        for content in (
            rss(item, f"<!DOCTYPE rss [{entities}]>"),
            f"<!DOCTYPE a [{entities}]><a><text>&e9;</text></a>",
        ):
            with pytest.raises(InputError, match="not valid XML"):
                stories(save(tmp_path / "a.xml", content))


def test_an_export_that_was_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="a.xml: not valid XML"):
        stories(save(tmp_path / "a.xml", wxr(each(post()))[:-100]))


def test_an_export_streams(tmp_path):
    path = save(tmp_path / "a.xml", wxr(each(post().replace("{rest}", "{rest}" * 100)) * 500))
    tracemalloc.start()
    count = sum(1 for _ in read_rows([path]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000 and peak < path.stat().st_size / 3


def test_cdata_is_taken_as_it_is_however_long(tmp_path):
    body = "س & ص &nbsp;\n" * 20_000 + "ع"
    path = save(
        tmp_path / "a.xml",
        rss(f"<item><title>أ & ب</title><description><![CDATA[{body}]]></description></item>"),
    )
    assert [(row.headline, row.article) for row in read_rows([path])] == [("أ & ب", body)]


def test_a_file_without_a_story_does_not_stop_its_folder(tmp_path, caplog):
    save(tmp_path / "1.xml", newsml(XHTML))
    picture = save(tmp_path / "0.xml", newsml(XHTML).replace("ninat:text", "ninat:picture"))
    assert stories(tmp_path) == EXPECTED
    assert "0.xml: holds no published story (picture: 6)" in caplog.text
    with pytest.raises(InputError, match="no published story"):
        stories(picture)
