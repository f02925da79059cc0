"""How much a file may ask of the reader. Each limit is far above real use."""

MAX_ARTICLE_CHARACTERS = 5_000_000
MAX_RECORD_CHARACTERS = 40_000_000  # a line or a JSON value; room for the longest article in \u escapes
MAX_COLUMNS = 16_384  # as in Excel
MAX_SHEET_ROWS = 1_048_576  # as in Excel
MAX_PAGE_BYTES = 10_000_000
MAX_PAGE_TAGS = 100_000
MAX_PAGE_DEPTHS = 1_000_000  # the depths of all its elements added up, which extraction takes time for
MAX_SITEMAP_BYTES = 52_428_800  # what the sitemap protocol allows; also for feeds and lists
MAX_DOCUMENT_TAGS = 3_000_000  # of an ods or docx file, which is held in memory whole
MAX_NESTING = 50  # lists and objects inside a row
MAX_EXPANSION = 200  # an archive's unpacked size over its own
FREE_EXPANSION_BYTES = 100_000_000  # what any archive may unpack to, whatever the ratio


def max_unpacked_bytes(packed_bytes: int) -> int:
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_bytes)
