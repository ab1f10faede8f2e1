"""Runs the `wgym` command in a fork of a process that has done its imports, which take seconds."""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded"])


def _command(arguments, environment, folder):
    from wgym_desktop.cli import main

    gc.freeze()  # Or each collection would copy all that was imported.
    os.environ.clear()
    os.environ.update(environment)
    for number in range(3):
        os.dup2(os.open(folder / str(number), os.O_RDWR | os.O_APPEND), number)
    sys.stdin, sys.argv = os.fdopen(0), ["wgym", *arguments]
    main()


def run_forked(arguments, typed):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, str(number)) for number in range(3)]
        for stream, text in zip(streams, (typed, "", ""), strict=True):
            stream.write_text(text)
        process = _CONTEXT.Process(target=_command, args=(arguments, dict(os.environ), Path(folder)))
        process.start()
        process.join()
        printed = [stream.read_text() for stream in streams[1:]]
    return subprocess.CompletedProcess(arguments, process.exitcode, *printed)
