"""What large inputs cost, in disk and in CPU time. The method is in docs/performance.md.

Usage: python benchmarks/large_inputs.py [CASE...]
It only calls the command, so PYTHONPATH can point it at another version of wgym.
"""

import contextlib
import json
import os
import pydoc_data.topics
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).resolve().parent.parent
SIZE = 103_000_000
WORDS = " ".join(pydoc_data.topics.topics.values()).split()

PROBE_TASK = f"""
title = "Ten changes"
app = "{REPOSITORY}/tests/probe"
instruction = "Press F5 ten times."

[[stage]]
name = "changes"
wording = "There were ten."
check = {{ type = "python", function = "checks.py:ten" }}
"""


def ticket(chance):
    """A row whose note has English words in a random order, which compresses less than prose."""
    name = f"{chance.choice(WORDS)}.{chance.choice(WORDS)}{chance.randrange(100)}@example.com"
    day = f"20{chance.randrange(15, 26)}-{chance.randrange(1, 13):02}-{chance.randrange(1, 29):02}"
    return (
        name,
        day,
        chance.randrange(100_000) / 100,
        " ".join(chance.choices(WORDS, k=chance.randrange(5, 60))),
    )


def fill(task, row):
    with contextlib.closing(sqlite3.connect(task / "input/shop.db")) as database, database:
        database.executescript("pragma page_size = 4096; vacuum")  # SQLite's default.
        database.execute("create table ticket(id integer primary key, customer, day, amount, note)")
        while database.execute("pragma page_count").fetchone()[0] * 4096 < SIZE:
            database.executemany("insert into ticket values (null, ?, ?, ?, ?)", (row() for _ in range(100)))


def ten_saves():
    """32 steps in DB Browser, with the closing `done`. The last price is the right one."""
    lines = ["click 215 88", "click 117 196"]
    for price in range(21, 11, -1):
        lines += [json.dumps({"type": "type", "text": f"{price}\n"}), "key ctrl+s", f"move 300 {price + 400}"]
    return [*lines[:-1], "done"]


def ten_changes(task, code):
    """The probe app runs the code on F5, for changes that would be tedious to click."""
    (task / "task.toml").write_text(PROBE_TASK)
    (task / "checks.py").write_text(
        "def ten(now, start): return (now / 'output/count').read_text() == '.' * 10"
    )
    count = "with open('output/count', 'a') as count: count.write('.')"
    (task / "input/inside.py").write_text(f"import os\nos.chdir('/home/user/Desktop')\n{code}\n{count}")
    return ["key f5"] * 10 + ["wait 1", "done"]


def small(task, chance):
    return ten_saves()


def many_files(task, chance):
    for number in range(5000):
        (folder := task / f"input/letters/{number // 100}").mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(" ".join(chance.choices(WORDS, k=300)))
    return ten_saves()


def many_files_own_check(task, chance):
    guard = (
        'name = "own"\nwording = "It is there."\ncheck = { type = "python", function = "checks.py:there" }'
    )
    (task / "task.toml").write_text(f"{(task / 'task.toml').read_text()}\n[[guard]]\n{guard}")
    (task / "checks.py").write_text("def there(now, start): return (now / 'input/shop.db').exists()")
    return many_files(task, chance)


def text_rows(task, chance):
    fill(task, lambda: ticket(chance))
    return ten_saves()


def random_blobs(task, chance):
    fill(task, lambda: (*ticket(chance)[:3], chance.randbytes(5000)))
    return ten_saves()


def scattered_rows(task, chance):
    fill(task, lambda: ticket(chance))
    update = "update ticket set amount = amount + 1, note = note || ' Refunded.' where random() % 400 = 0"
    return ten_changes(
        task, f"import sqlite3\nsqlite3.connect('input/shop.db', isolation_level=None).execute({update!r})"
    )


def insertion(task, chance):
    with (task / "input/tickets.tsv").open("w") as file:
        while file.tell() < SIZE:
            file.writelines("\t".join(map(str, ticket(chance))) + "\n" for _ in range(100))
    return ten_changes(task, "os.system(\"sed -i '2i a new line' input/tickets.tsv\")")


def play(task, script, out):
    """CPU-seconds of wgym with the processes that it waits for, and of those that end with the sandbox."""
    command = [
        sys.executable,
        "-P",
        "-m",
        "wgym_desktop",
        "run",
        task,
        "--agent",
        f"script:{script}",
        "--out",
        out,
        "--json",
    ]
    before, inside = os.times(), {}
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as wgym:
        while wgym.poll() is None:
            for process in wgym.children(recursive=True):
                with contextlib.suppress(psutil.Error, OSError):
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    _, *inner = status.partition("NSpid:")[2].partition("\n")[0].split()
                    if inner not in ([], ["1"]):
                        inside[process] = sum(process.cpu_times()[:4])
            time.sleep(0.1)
        result = json.load(wgym.stdout)
    assert result["passed"], result
    # Whatever ended before the sandbox did is counted twice, so the sum errs on the high side.
    return result["steps"], sum(os.times()[2:4]) - sum(before[2:4]), sum(inside.values())


def megabytes(folder):
    """On disk, as du counts."""
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 1e6


CASES = {
    case.__name__: case
    for case in (small, many_files, many_files_own_check, text_rows, random_blobs, scattered_rows, insertion)
}


def main(names):
    print("| Case | Steps | Inputs, MB | Run, MB | Of it files/ | CPU-seconds | Of them in the sandbox |")
    for name in names or CASES:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            task = shutil.copytree(REPOSITORY / "examples/raise-price", folder / "task")
            (folder / "script").write_text("\n".join(CASES[name](task, random.Random(name))) + "\n")
            steps, outside, inside = play(task, folder / "script", folder / "run")
            sizes = " | ".join(
                f"{megabytes(each):.1f}" for each in (task / "input", folder / "run", folder / "run/files")
            )
            print(f"| {name} | {steps} | {sizes} | {outside + inside:.1f} | {inside:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
