"""A seeded task, with its pack's own app, gestures and reader."""

from pathlib import Path

from acme.apps_setup.editor import gestures

from wgym_desktop.sdk import Claim, Stage, Workflow, company_for, nothing_else_changed

from . import scenario


def build(seed: int) -> Workflow:
    service, limit = list(scenario.limits(seed).items())[seed % 3]
    line = scenario.lines(seed).index(f"[{service}]") + 2
    wording = f"Double the connections of {service}."
    stage = Stage(
        "limit",
        wording,
        Claim(scenario.FILE, {service: {"connections": str(2 * limit)}}),
        oracle=gestures.replace_line(line, f"connections = {2 * limit}"),
        slip=gestures.replace_line(line, f"connections = {limit + 2}"),
    )

    def write_inputs(folder: Path) -> None:
        (folder / Path(scenario.FILE).name).write_text("\n".join(scenario.lines(seed)))

    return Workflow(
        company_for(seed).ticket(f"{wording} Change nothing else, and save the file."),
        [stage],
        [nothing_else_changed([stage])],
        save=gestures.SAVE,
        write_inputs=write_inputs,
    )
