"""Time and peak memory of `arheadline prepare` as the corpus grows.

python benchmarks/prepare_scale.py DATA... [--sizes 60000 600000]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from hf_arheadline.corpus.files import MANIFEST
from hf_arheadline.corpus.reading import read_rows

SIZES = (60_000, 600_000)
COMMAND = "import sys; from hf_arheadline.cli.main import main; sys.exit(main())"


def measure(data: Sequence[str], sizes: Sequence[int] = SIZES) -> list[dict]:
    """Run the command once for each size. Scratch files take about 12 kB a row, under `TMPDIR`."""
    results = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            corpus, output = Path(scratch, "corpus.jsonl"), Path(scratch, "prepared")
            with corpus.open("w", encoding="utf-8") as file:
                for row in islice(varied_copies(data), size):
                    print(json.dumps(row, ensure_ascii=False), file=file)
            command = [sys.executable, "-c", COMMAND, "prepare", str(corpus), "--output", str(output)]
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, command)
            results.append(
                {
                    "rows": size,
                    "kept": sum(json.loads((output / MANIFEST).read_bytes())["splits"].values()),
                    "seconds": round(seconds, 1),
                    "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
                    "peak_mb": round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6),
                }
            )
    return results


def varied_copies(data: Sequence[str]) -> Iterator[dict[str, str]]:
    """The data over and over with its words shuffled, so that every size is the same kind of text."""
    generator = random.Random(0)

    def shuffled(text: str) -> str:
        words = text.split(" ")
        generator.shuffle(words)
        return " ".join(words)

    for _ in count():
        row = None
        for row in read_rows(data):
            article, headline = shuffled(row.article), shuffled(row.headline)
            yield {"article": article, "headline": headline, "source": row.source, "date": row.date}
        if row is None:
            raise ValueError("the data has no rows")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    args = parser.parse_args()
    for result in measure(args.data, args.sizes):
        print(json.dumps(result))
