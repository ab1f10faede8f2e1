"""Starts Weka's Explorer through explorer.bsh, and passes wgym's peeks on to it."""

import os
import runpy
import select
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

HOME, HERE = Path.home(), Path(__file__).absolute().parent
DRAFT = HERE / "draft.arff"
JAVA = [
    # Optimising compilers and parallel collectors would keep the cores busy after each step.
    "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms128m", "-Xmx1g",
    "-Dawt.useSystemAAFontSettings=on", f"-Duser.home={HOME}", f"-Dwgym.draft={DRAFT}",
    "-cp", "/usr/share/java/weka.jar:/usr/share/java/bsh.jar", "bsh.Interpreter", str(HERE / "explorer.bsh"),
]  # fmt: skip


def serve(peeks: Any, weka: subprocess.Popen[str]) -> None:
    questions, replies = weka.stdin, weka.stdout
    assert questions and replies

    def take() -> list[Path] | None:
        print(file=questions, flush=True)
        state, _, document = replies.readline().rstrip("\n").partition(" ")
        if state == "unsaved" and (place := peeks.place_for(document)):
            return [shutil.copyfile(DRAFT, place)]
        return None if state == "unknown" else []

    # Unasked, Weka's output stirs only by closing.
    while replies not in select.select([peeks, replies], [], [])[0]:
        peeks.answer(take)


with subprocess.Popen(
    [*JAVA, *sys.argv[1:]], cwd=HOME / "Desktop", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
) as process:
    serve(runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"](), process)
sys.exit(process.returncode)
