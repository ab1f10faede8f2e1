"""Runs inside an app with no display, and reads one file after another, so that the app starts only once.

The script that $READER names defines `read(path)`. Each read is in a fork, and so leaves nothing to the next.
"""

import json
import os
import runpy
import shutil
import sys
import traceback
from collections.abc import Callable
from pathlib import Path


def read_in_a_fork(read: Callable[[str], object], name: str) -> None:
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        shutil.copytree("/run/given/files", ".", dirs_exist_ok=True)
        Path("/run/result").write_text(json.dumps(read(name)))
    except BaseException:
        os.write(2, traceback.format_exc().encode())
    os._exit(0)


def serve() -> None:
    read = runpy.run_path(os.environ["READER"])["read"]
    with os.fdopen(int(os.environ["REQUESTS"]), "r+b", buffering=0) as requests:
        while line := requests.readline():
            read_in_a_fork(read, json.loads(line))
            for left in Path().iterdir():
                shutil.rmtree(left) if left.is_dir() else left.unlink()
            sys.stdout.flush()
            requests.write(b"\n")


serve()
