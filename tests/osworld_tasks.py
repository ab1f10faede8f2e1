"""Tasks in OSWorld's format, and a loopback server for their files."""

import contextlib
import functools
import http.server
import json
import threading
import uuid

import openpyxl

BOOK = "/home/user/Parts list#.xlsx"
AS_PRINTED = "csv:Text - txt - csv (StarCalc):44,34,UTF-8,,,,false,true,true,false,false,1"


def entry(kind, **parameters):
    return {"type": kind, "parameters": parameters}


def gestures(code):
    return entry("execute", command=["python", "-c", f"import pyautogui; {code}"])


@contextlib.contextmanager
def served(folder):
    """Gives an address that no earlier test has had cached, and the paths that are asked for."""
    asked, secret = [], uuid.uuid4().hex

    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path):
            asked.append(path := path.removeprefix(f"/{secret}"))
            return super().translate_path(path)

        def log_message(self, *_):
            pass

    with listening(functools.partial(Handler, directory=folder)) as address:
        yield f"{address}/{secret}", asked


@contextlib.contextmanager
def listening(handler):
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def workbook(path, price):
    book = openpyxl.Workbook()
    book.active.title = "Parts"
    book.active.append([price, "Bolt"])
    book.active.append([3, "Nut"])
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)


def calc_task(web, address):
    """The cell to change is A1, where Calc's cursor starts."""
    workbook(web / "parts.xlsx", 10)
    workbook(web / "gold.xlsx", 12)
    (web / "gold.csv").write_text("12,Bolt\n3,Nut\n")
    return {
        "id": "raise-price",
        "instruction": "Set the price of Bolt to 12.",
        "related_apps": ["libreoffice calc"],
        "config": [
            entry("download", files=[{"url": f"{address}/parts.xlsx", "path": "/home/user/parts.xlsx"}]),
            entry("execute", command=f"cp parts.xlsx '{BOOK}'", shell=True),
            entry("open", path=BOOK),
        ],
        "evaluator": {
            "postconfig": [
                entry("activate_window", window_name="Parts list#.xlsx - LibreOffice Calc", strict=True),
                gestures('pyautogui.hotkey("ctrl", "s");'),
                entry("sleep", seconds=0.5),
                entry("download", files=[{"url": f"{address}/gold.csv", "path": "/home/user/late/gold.csv"}]),
                entry(
                    "execute",
                    command=["libreoffice", "--convert-to", AS_PRINTED, "--outdir", "/home/user", BOOK],
                ),
            ],
            "func": "compare_table",
            "result": {
                "type": "vm_file",
                "multi": True,
                "path": [BOOK, "/home/user/Parts list#-Parts.csv"],
                "dest": ["parts.xlsx", "parts-Parts.csv"],
            },
            "expected": {
                "type": "cloud_file",
                "multi": True,
                "path": [f"{address}/gold.xlsx", f"{address}/gold.csv"],
                "dest": ["gold.xlsx", "gold-Parts.csv"],
            },
            "options": {
                "rules": [
                    {"type": "sheet_name"},
                    {"type": "sheet_data", "sheet_idx0": 0, "sheet_idx1": "EI0"},
                    {"type": "sheet_print", "sheet_idx0": "RNParts", "sheet_idx1": "ENParts"},
                ]
            },
        },
    }


def written(task, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "task.json").write_text(json.dumps(task))
    return folder / "task.json"
