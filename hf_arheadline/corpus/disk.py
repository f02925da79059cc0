"""Say which file a full disk stopped: the system's own message names none."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def naming_full_disk(target: object, advice: str = "free some space and try again") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(f"cannot write {target}: {os.strerror(error.errno).lower()}; {advice}") from error
