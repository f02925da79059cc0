"""The pages here are model-written."""

import asyncio
import gzip
import json
import time
from types import SimpleNamespace

import pytest

from hf_arheadline.cli.collect import main
from hf_arheadline.corpus.collecting import fetching, listings
from hf_arheadline.corpus.collecting.addresses import address, page_key
from hf_arheadline.corpus.collecting.store import open_store
from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.errors import InputError

TEXT = "افتتحت البلدية صباح أمس الحديقة رقم {} في الحي الشرقي، بعد عامين من العمل، بحضور عدد كبير من السكان."


def article(number):
    headline = f"البلدية تفتتح الحديقة رقم {number}"
    return f"<html><title>{headline} | الصباح</title><body><h1>{headline}</h1><p>{TEXT.format(number)}</p>"


def listing(*links):
    cards = (f"<div><h2><a href='{link}'>خبر جديد من البلدية</a></h2><p>{TEXT}</p></div>" for link in links)
    return f"<html><title>آخر أخبار المدينة</title><body><h1>آخر أخبار المدينة</h1>{''.join(cards)}"


def sitemap(*urls, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    return f'\n<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def redirect(url):
    return 302, {"Location": url}, ""


@pytest.fixture
def site(new_site):
    site = new_site()
    site.pages |= {f"/{number}": article(number) for number in range(1, 8)}
    return site


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out" / "news.jsonl"


@pytest.fixture
def collect(output):
    """Run the command, and return the numbers of the articles that the file then holds."""

    def collect(*arguments):
        main(["--output", str(output), "--delay", "0", *map(str, arguments)])
        return [int(row.headline.split()[-1]) for row in read_rows([output])]

    return collect


@pytest.fixture
def waits(monkeypatch):
    """The waits that were asked for, on a clock that stands still."""
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(fetching, "time", SimpleNamespace(monotonic=lambda: 1000))
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    return waits


def test_a_site_is_found_by_its_sitemaps_feeds_and_links(site, collect, output):
    site.pages |= {
        "/robots.txt": f"User-agent: *\nDisallow: /*7$\nSitemap: {site.url}/index.xml",
        "/index.xml": sitemap(f"{site.url}/index.xml", f"{site.url}/a.xml.gz", index=True),
        "/a.xml.gz": gzip.compress(sitemap(f"{site.url}/1", f"{site.url}/7", f"{site.url}/gone").encode()),
        "/": listing("/1#top", "/3?utm_source=x", "/محليات", "/about", "/a.jpg")
        + "<link rel='alternate' type='application/rss+xml' href='/rss'>",
        "/rss": f"<rss><channel><link>/6</link><item><link>{site.url}/2</link></item></channel></rss>",
        "/محليات": listing("/4", "/copy", "/4", "/4", "/4") + f"<p>{TEXT}</p>",
        "/copy": article(4),
        "/about": f"<h1>من نحن</h1><p>{TEXT}</p>",
    }
    assert sorted(collect(site.url)) == [1, 2, 3, 4]
    assert len(site.asked) == len(set(site.asked))
    assert not {"/7", "/a.jpg"} & set(site.asked)
    row = min(read_rows([output]), key=lambda row: row.headline)
    assert (row.article, row.source, row.fields["url"]) == (TEXT.format(1), "127.0.0.1", f"{site.url}/1")


def test_a_sitemap_is_sought_at_its_usual_address(site, collect):
    site.pages["/sitemap.xml"] = sitemap(*(f"{site.url}/{number}" for number in (1, 2, 3)))
    assert collect(site.url, "--max_articles", 2) == [1, 2]


def test_a_section_is_followed_through_its_own_pages_only(site, collect):
    site.pages |= {"/local": listing("/1", "/local/2", "/sport"), "/sport": listing("/5", "/6")}
    site.pages |= {f"/local/{page}": listing(f"/{page}", f"/local/{page + 1}") for page in range(2, 7)}
    assert collect(f"{site.url}/local", "--max_depth", 3) == [1, 2, 3]


def test_feeds_and_lists(site, collect, tmp_path):
    links = f"<link rel='enclosure' href='{site.url}/7'/><link href='/news?id=1&page=خبر'/>"
    site.pages["/atom"] = f"<feed xmlns='http://www.w3.org/2005/Atom'><entry>{links}</entry></feed>"
    site.pages["/news?id=1&page=خبر"] = article(1)
    site.pages["/list.txt"] = f"{site.url}/2\n"
    (tmp_path / "list.txt").write_text(f"url\r\n# today\r\n{site.url}/3\r\n\r\n{site.url}/3\r\n", "utf-16")
    (tmp_path / "map.xml").write_text(sitemap(f"{site.url}/4"))
    (tmp_path / "saved.html").write_bytes(article(5).encode("cp1256"))
    files = [tmp_path / name for name in ("list.txt", "map.xml", "saved.html")]
    assert collect(f"{site.url}/atom", f"{site.url}/list.txt", *files) == [5, 1, 2, 3, 4]


def test_the_servers_encoding_is_used(site, collect):
    site.pages["/1"] = 200, {"Content-Type": "text/html; charset=cp720"}, article(1).encode("cp720", "ignore")
    assert collect(f"{site.url}/1") == [1]


def test_nothing_leads_off_the_given_sites(site, new_site, collect, capsys):
    other = new_site()
    other.pages["/6"] = article(6)
    site.pages |= {
        "/robots.txt": f"Sitemap: {other.url}/map.xml\nSitemap: {site.url}/map.xml",
        "/map.xml": sitemap(f"{other.url}/6", f"{site.url}/away", f"{site.url}/file", "file:///news.html"),
        "/away": redirect(f"{other.url}/6"),
        "/file": redirect("file:///news.html"),
        "/": listing("/moved", f"{other.url}/6", f"{site.url}@{other.url[7:]}/6"),
        "/moved": redirect("/1"),
    }
    assert (collect(site.url), other.asked) == ([1], [])
    assert "off the given sites" in capsys.readouterr().out
    assert collect(f"{site.url}/away", "--allow_site", other.url) == [1, 6]


def test_a_redirect_does_not_get_round_robots(site, collect):
    site.pages |= {"/robots.txt": "\ufeffUser-agent: arheadline\nDisallow: /1", "/moved": redirect("/1")}
    with pytest.raises(InputError, match="forbidden by robots.txt"):
        collect(f"{site.url}/moved")
    assert "/1" not in site.asked


def test_robots_on_another_host_are_obeyed_unless_it_is_private(site, new_site, collect, monkeypatch):
    other = new_site()
    other.pages["/rules.txt"] = f"User-agent: *\nDisallow: /2\nSitemap: {other.url}/map.xml"
    site.pages["/robots.txt"] = redirect(f"{other.url}/rules.txt")
    assert collect(site.url, f"{site.url}/1", f"{site.url}/2") == [1]

    async def only_other_is_private(url):
        return {"private"} if url.port == other.server_port else set()

    monkeypatch.setattr(fetching, "_private_networks", only_other_is_private)
    with pytest.raises(InputError, match="robots.txt cannot be read"):
        collect(f"{site.url}/3")
    assert other.asked == ["/rules.txt"]


@pytest.mark.parametrize(
    ("headers", "tag", "articles"),
    [
        ({}, "<META NAME='ROBOTS' CONTENT='NOINDEX,NOFOLLOW'>", [2]),
        ({}, "<meta name='arheadline' content='None'>", [2]),
        ({"X-Robots-Tag": "NoFollow"}, "", [2]),
        (
            {},
            "<meta name='robots' content='max-image-preview: none'><a REL='NOFOLLOW' href='/3'>3</a>",
            [2, 1],
        ),
    ],
)
def test_nofollow_in_any_case(site, collect, headers, tag, articles):
    site.pages["/local"] = 200, headers, listing("/1", "/1") + tag
    assert collect(f"{site.url}/2", f"{site.url}/local") == articles


def test_atom_links_are_relative_to_their_base(site, collect):
    entries = "<entry xml:base='2024/'><link href='a'/></entry><entry><link href='../2'/></entry>"
    site.pages["/feeds/atom"] = (
        f"<feed xmlns='http://www.w3.org/2005/Atom' xml:base='../news/'>{entries}</feed>"
    )
    site.pages["/news/2024/a"] = article(1)
    assert collect(f"{site.url}/feeds/atom") == [1, 2]


def test_a_page_not_found_with_status_200_is_skipped(site, collect, capsys):
    site.pages["/gone"] = f"<title>الصفحة غير موجودة</title><h1>عذرا، الصفحة غير موجودة</h1><p>{TEXT}</p>"
    assert collect(f"{site.url}/gone", f"{site.url}/1") == [1]
    assert "1  error page" in capsys.readouterr().out


def test_unreachable_robots_forbid_everything(site, collect, output):
    site.pages["/robots.txt"] = 503, {}, ""
    with pytest.raises(InputError, match="robots.txt cannot be read"):
        collect(site.url, f"{site.url}/1")
    assert site.asked == ["/robots.txt"] * 3
    assert not output.exists()


def test_crawl_delay_retry_after_and_backing_off(site, collect, waits):
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 3"
    site.pages["/1"] = [(429, {"Retry-After": "40"}, ""), (500, {"Retry-After": "soon"}, ""), article(1)]
    assert collect(f"{site.url}/1", f"{site.url}/2", "--delay", 1) == [1, 2]
    assert [wait for wait in waits if wait] == [3, 40, 12, 3]


@pytest.mark.parametrize("wait", ["86400", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_site_that_asks_for_a_long_wait_is_left(site, collect, waits, wait):
    site.pages["/2"] = 503, {"Retry-After": wait}, ""
    assert collect(*(f"{site.url}/{number}" for number in (1, 2, 3))) == [1]
    assert site.asked == ["/robots.txt", "/1", "/2"]


def test_a_site_that_keeps_failing_is_left(site, collect):
    site.pages |= {f"/{number}": (500, {}, "") for number in range(2, 7)}
    assert collect(*(f"{site.url}/{number}" for number in range(1, 8)), "--retries", 0) == [1]
    assert "/7" not in site.asked


def dripping(opening):
    def drip(stream):
        stream.write(opening)
        while True:
            stream.write(b"a")
            time.sleep(0.01)

    return drip


BOMB = gzip.compress(bytes(2_000_000))
ENDLESS = {
    "packed page": ((200, {"Content-Encoding": "gzip"}, BOMB), "too large"),
    "packed sitemap": (BOMB, "too large"),
    "cut sitemap": (BOMB[:40], "cannot be unpacked"),
    "cut page": ((200, {"Content-Length": "9999"}, article(1)), "connection failed"),
    "slow headers": (dripping(b"HTTP/1.0 200 OK\r\nName: "), "timed out"),
    "slow body": (dripping(b"HTTP/1.0 200 OK\r\n\r\n"), "timed out"),
    "loop": (redirect("/x"), "too many redirects"),
    "video": ((200, {"Content-Type": "video/mp4"}, ""), "not a page"),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_every_reply_ends(site, collect, monkeypatch, name):
    for module in (fetching, listings):
        monkeypatch.setattr(module, "MAX_SITEMAP_BYTES", 1_000_000)
    site.pages["/x"], reason = ENDLESS[name]
    with pytest.raises(InputError, match=reason):
        collect(f"{site.url}/x", "--retries", 0, "--timeout", 0.3 if reason == "timed out" else 30)


def test_chains_of_sitemaps_and_the_number_of_pages_end(site, collect):
    site.pages |= {f"/m{number}": sitemap(f"{site.url}/m{number + 1}", index=True) for number in range(50)}
    with pytest.raises(InputError, match="nested too deeply"):
        collect(f"{site.url}/m0")
    assert collect(*(f"{site.url}/{number}" for number in (1, 2, 3)), "--max_pages", 2) == [1, 2]


@pytest.mark.parametrize("kept", [1, 20, 46, -30, -2, -1])
def test_a_run_that_was_killed_in_a_line_resumes(site, collect, output, kept):
    urls = [f"{site.url}/{number}" for number in (1, 2, 3)]
    collect(*urls)
    first, second, _ = (whole := output.read_bytes()).splitlines(keepends=True)
    output.write_bytes(first + second[:kept])
    site.asked.clear()
    assert collect(*urls) == collect(*urls) == [1, 2, 3]
    assert output.read_bytes() == whole
    assert "/1" not in site.asked


@pytest.mark.parametrize(
    "content",
    ["notes", json.dumps(dict.fromkeys(["article", "headline", "source", "url", "date"], "")) + "\n"],
)
def test_another_programs_file_is_not_touched(site, collect, output, content):
    output.parent.mkdir()
    output.write_text(content)
    with pytest.raises(InputError, match="collect did not write"):
        collect(site.url)
    assert (output.read_text(), site.asked) == (content, [])


def test_two_runs_do_not_share_a_file(site, collect, output):
    with open_store(output), pytest.raises(InputError, match="another collect"):
        collect(site.url)


@pytest.mark.parametrize("source", ["ftp://example.org/a", "lists/urls.txt", "urls.txt", "http://", ""])
def test_a_mistyped_input_is_refused(collect, source):
    with pytest.raises(InputError, match="neither a file nor"):
        collect(source)


def test_spellings_of_one_address():
    same = ["https://www.example.org/خبر/", "http://EXAMPLE.org:80/%D8%AE%D8%A8%D8%B1?utm_medium=x#top"]
    others = ["https://news.example.org/خبر", "https://example.org:8080/خبر", "https://example.org/خبر?id=2"]
    assert len({page_key(address(url)) for url in same}) == 1
    assert len({page_key(address(url)) for url in same + others}) == 4
