"""Runs a task.py. Each process does that for itself, and inputs and checks must be of one build."""

import ast
import functools
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from wgym_desktop.catalog.build_digest import digest_of
from wgym_desktop.catalog.packs import import_packs
from wgym_desktop.common.folder_imports import described, run_module
from wgym_desktop.common.sources import imported_afresh
from wgym_desktop.model.builds import SAME_SET_ORDER, another_build, parts_alike
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.task import Workflow

PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}:"
"""How a digest begins, since those of two versions cannot be compared."""


def build(path: Path, seed: int, builder: str) -> Workflow:
    try:
        module = run_module(path)
        workflow = getattr(module, builder)(seed) if hasattr(module, builder) else None
    except InputError:
        raise
    except Exception as error:
        raise InputError(described(error, path)) from error
    if not isinstance(workflow, Workflow):
        raise InputError(f"{path}: it must define {builder}(seed), returning a Workflow")
    if (workflow.obstacle is None) != (builder == "build"):
        raise InputError(f"{path}: the Workflow of build_infeasible needs an obstacle, and only that has one")
    return workflow


def build_with_digest(path: Path, seed: int, builder: str) -> tuple[Workflow, str]:
    """For a user's task. The digest is of its checks and its words, so an input may carry a timestamp."""
    workflow = build(path, seed, builder)
    digest = _digest(workflow, path)
    if workflow.write_inputs and _has_sets(path):
        # A check may go through a set as it runs, so the inputs are written with sets in that order too.
        workflow = replace(
            workflow, write_inputs=functools.partial(_write_in_subprocess, path, seed, builder, digest)
        )
    return workflow, digest


def _digest(workflow: Workflow, path: Path) -> str:
    checks = {stage.name: stage.check for stage in workflow.stages}
    checks |= {guard.name: guard.check for guard in workflow.guards}
    wording = workflow.instruction if _has_sets(path) else ""
    told = [workflow.instruction, *((each.wording, each.oracle, each.slip) for each in workflow.stages)]
    return f"{PYTHON}{digest_of([sorted(checks.items()), wording], path)} {digest_of(repr(told), path)}"


def _has_sets(path: Path) -> bool:
    return any(
        isinstance(node, ast.Set | ast.SetComp)
        or (isinstance(node, ast.Name) and node.id in ("set", "frozenset"))
        or (isinstance(node, ast.Attribute) and node.attr == "keys")
        for nodes in imported_afresh(path).values()
        for node in nodes
    )


def _write_in_subprocess(path: Path, seed: int, builder: str, digest: str, folder: Path) -> None:
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__, path, str(seed), builder, digest, folder],
        env=os.environ | SAME_SET_ORDER,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        raise WgymError(done.stderr.strip().rpartition("\n")[2])


def _write_inputs(file: str, seed: str, builder: str, digest: str, folder: str) -> None:
    import_packs()
    workflow = build(Path(file), int(seed), builder)
    if not workflow.write_inputs or not any(parts_alike(_digest(workflow, Path(file)), digest)):
        sys.exit(another_build(int(seed)))
    workflow.write_inputs(Path(folder))


if __name__ == "__main__":
    _write_inputs(*sys.argv[1:])
