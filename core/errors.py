"""The errors whose messages are written for users. Anything else is a bug."""

import errno


class MunshiError(Exception):
    """Munshi cannot do what was asked, and the message says why."""


class InputError(MunshiError):
    """A file, question or setting is at fault. The message names it."""


class UnavailableError(MunshiError):
    """Something Munshi depends on is away: a store, the database, a model or a data pack."""


class DiskFullError(UnavailableError):
    def __init__(
        self, message: str = "The disk is full. What was stored before is unharmed."
    ) -> None:
        super().__init__(message)


def is_disk_full(error: BaseException) -> bool:
    full = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, OSError) and error.errno in full
