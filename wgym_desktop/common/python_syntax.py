"""Parsing Python from any thread."""

import ast
import threading
from pathlib import Path

_ONE_AT_A_TIME = threading.Lock()


def parse_python(source: str | bytes, name: str | Path = "<unknown>") -> ast.Module:
    """In Python 3.11, two threads that build a tree at once share a counter, and one raises SystemError."""
    with _ONE_AT_A_TIME:
        return ast.parse(source, name)
