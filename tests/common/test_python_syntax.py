"""Trials side by side each parse their task's code."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from wgym_desktop.common.python_syntax import parse_python


def test_threads_may_parse_at_once():
    def give_way(*_):
        time.sleep(0.001)

    def parse(depth):
        return parse(depth - 1) if depth else len(parse_python("x = [f(y) for y in z]\n" * 500).body)

    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(parse, range(4))) == [500] * 4
    finally:
        gc.callbacks.remove(give_way)
