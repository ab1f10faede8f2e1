# mypy: disable-error-code="import-not-found"
"""Answers wgym's peeks. The PCB editor loads it as a plugin."""

import json
import os
import runpy
import select
import threading
from pathlib import Path
from typing import Any

import pcbnew
import wx


def project_with_classes(board: Any, project: Path) -> str:
    """KiCad can copy a project, but then takes it to be saved. So its net classes are put in by hand."""
    settings = json.loads(project.read_text())
    saved = {each["name"]: each for each in settings["net_settings"]["classes"]}
    classes = [
        saved.get(str(name), {})
        | {
            "name": str(name),
            "track_width": pcbnew.ToMM(each.GetTrackWidth()) if each.HasTrackWidth() else None,
            "clearance": pcbnew.ToMM(each.GetClearance()) if each.HasClearance() else None,
        }
        for name, each in board.GetAllNetClasses().items()
    ]
    members = {str(name): net.GetNetClassName().split(",") for name, net in board.GetNetsByName().items()}
    settings["net_settings"] |= {"classes": classes, "netclass_assignments": members, "netclass_patterns": []}
    return json.dumps(settings)


def copies(peeks: Any) -> list[Path]:
    frame, board = wx.FindWindowByName("PcbFrame"), pcbnew.GetBoard()
    if not (frame and board and frame.GetTitle().startswith("*")):
        return []
    if not (place := peeks.place_for(board.GetFileName())):
        return []
    # pcbnew.SaveBoard would rebuild the connectivity, under a tool that may be using it.
    pcbnew.PCB_IO_KICAD_SEXPR().SaveBoard(str(place), board)
    project = Path(board.GetFileName()).with_suffix(".kicad_pro")
    if not project.is_file():
        return [place]
    place.with_name(project.name).write_text(project_with_classes(board, project))
    return [place, place.with_name(project.name)]


def serve(peeks: Any) -> None:
    """wxPython cannot watch a descriptor, so a thread does, and hands each request to the main one."""
    answered = threading.Semaphore(0)

    def answer() -> None:
        peeks.answer(lambda: copies(peeks))
        answered.release()

    while select.select([peeks], [], []):
        wx.CallAfter(answer)
        answered.acquire()


# Plugins are loaded again on request.
if "WGYM_PEEK" in os.environ and "peeks" not in {thread.name for thread in threading.enumerate()}:
    _peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
    threading.Thread(target=serve, args=[_peeks], name="peeks", daemon=True).start()
