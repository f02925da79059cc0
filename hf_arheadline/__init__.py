"""Train, score and run models that write Arabic news headlines.

After `import hf_arheadline`, `pipeline("summarization", model=...)` and the `Auto*` classes load them.
"""

import sys
from pathlib import Path

STARTER = str(Path(__file__).parent / "starter")  # the folder of the bundled model

# torch takes seconds to import, so the command leaves it to the subcommands that need it.
if Path(sys.argv[0] if sys.argv else "").name not in ("arheadline", "arheadline.exe"):
    from . import registration  # noqa: F401
