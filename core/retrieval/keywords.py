"""Text as the terms that keyword search matches."""

import re
import threading

import Stemmer

from core.text.data_files import data_file

_WORD = re.compile(r"[^\W_]+")
_STOPWORDS = frozenset(data_file(__file__, "stopwords")["words"].split())
_local = threading.local()  # a stemmer must not be shared between threads


def stems(text: str) -> list[str]:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    words = [word for word in _WORD.findall(text.lower()) if word not in _STOPWORDS]
    return list(_local.stemmer.stemWords(words))
