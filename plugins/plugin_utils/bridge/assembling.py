"""What the actions that make a run on the controller share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ..model import Json
from ..store import Store, assembly
from . import inputs
from .action import Action


def assemble(action: Action, fill: Callable[[Store], Json]) -> Json:
    """`fill` adds the hosts and returns the acceptance inputs. Under --check the run is a throw-away."""
    run_id = action.settings["rackbench_run_id"]
    results = (
        action.session.path / "checked" if action.dry else Path(action.settings["rackbench_results_dir"])
    )
    with assembly.draft_run(results, run_id) as draft:
        inputs.save(draft, fill(draft))
        draft.note_hosts()
        store = assembly.publish(draft, results, run_id)
    action.session.write({"path": str(store.path)}, "assembled")
    return {"changed": not action.dry, "run_id": store.id}


def given_inputs(action: Action, hosts: list[str]) -> Json:
    return inputs.complete(inputs.gather(action.variables, hosts), action.settings["rackbench_results_dir"])
