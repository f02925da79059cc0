"""How much a client may ask of the server."""

MAX_BODY_BYTES = 4_000_000
MAX_ARTICLES = 256  # in one request
MAX_CHARACTERS = 100_000  # of one article
MAX_HEADLINE_CHARACTERS = 500  # of one that is sent to be checked
MAX_REVIEWED_HEADLINES = 32
MAX_BEAMS = 8  # each number of beams may be compiled, and then keeps its own graph
MAX_TOKENS = 256
BODY_SECONDS = 10
IDLE_SECONDS = 15  # for a connection that has no whole request
DRAIN_SECONDS = 25  # after SIGTERM; Kubernetes kills at 30

MAX_OPEN_REQUESTS = 256  # with those whose bodies are still coming
MAX_QUICK_REQUESTS = 128
MAX_SLOW_REQUESTS = 32
MAX_OPEN_CHECKS = 64
MAX_OPEN_FILES = 2

MAX_FILE_BYTES = 20_000_000
MAX_FILE_ROWS = 10_000
MAX_UNPACKED_BYTES = 200_000_000  # of a workbook, and of the rows in memory
FILE_SECONDS = 120
