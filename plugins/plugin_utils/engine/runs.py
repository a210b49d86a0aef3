"""From a run's directory to the judged run and its reports, without touching a host."""

from __future__ import annotations

import base64
from pathlib import Path

from .. import judging, reporting
from ..judging.validity import gap_finding
from ..metrics import METRICS
from ..model import HostReport, Json, RackbenchError, Run
from ..reporting.text import count
from ..store import DamagedError, Store
from . import nfs_totals
from .commands import retest_command
from .hosts import StoredHost
from .imported import add_imported
from .packing import Packer
from .tools import TOOLS

# Tools that run only on request, and that the report need not list as left out.
_OPTIONAL = ("geekbench", "nfs_fio", "burn_in")
# One sample of a second can show a gross fault, and no more.
_SMOKE_TOLERANCES = {
    f"{tool}.{name}": 0.4
    for tool, table in METRICS.items()
    for name, metric in table.items()
    if metric.tolerance
}


def load(store: Store, only: list[str] | None = None) -> Run:
    """The run as it stands, not yet judged."""
    info = store.info
    run = Run({"id": store.id} | {key: info.get(key) for key in ("profile", "started", "version", "origin")})
    run.run["unread"] = list(info.get("unread", []))
    shares, packer = nfs_totals.Totals(), Packer()
    for name in store.host_names():
        stored = StoredHost(store, name, only)
        host = run.hosts[name] = stored.report()
        if "nfs_fio" in stored.ledgers:
            shares.add(name, stored.ledgers["nfs_fio"], host.results)
        if only is None:
            run.run["unread"] += add_imported(store, name, host)
        for result in host.results:
            packer.pack(result)
    for name in (name for name in info.get("hosts", []) if only is None and name not in run.hosts):
        message = (
            f"Its directory is gone from {store.path / 'hosts'}. Restore it, or continue the run. "
            "To drop the host, take it out of `hosts` in run.json."
        )
        run.hosts[name] = HostReport(findings=[gap_finding("store_damaged", message)])
    run.groups = shares.groups()
    return run


def acceptance(store: Store, inputs: Json | None = None) -> judging.Acceptance:
    inputs = dict(stored_inputs(store) if inputs is None else inputs)
    if store.info.get("profile") == "smoke":
        inputs["rackbench_tolerances"] = _SMOKE_TOLERANCES | (inputs.get("rackbench_tolerances") or {})
    return read_acceptance(inputs)


def stored_inputs(store: Store) -> Json:
    try:
        return store.document("acceptance")
    except DamagedError as error:
        raise RackbenchError(f"{error}. Delete it, and give the acceptance variables again.") from error


def read_acceptance(inputs: Json) -> judging.Acceptance:
    """`inputs` holds the acceptance variables, and the packing list's bytes as Base64."""
    packing_list = inputs.get("packing_list")
    reporting.check_columns(inputs.get("rackbench_columns") or {})
    return judging.read_acceptance(
        inputs, base64.b64decode(packing_list) if packing_list is not None else None
    )


def _not_tested(run: Run, left_out: list[str]) -> list[str]:
    asked = {tool for host in run.hosts.values() for tool in host.tools}
    sentences = []
    if tools := [tool for tool in TOOLS if tool not in asked and tool not in _OPTIONAL]:
        how = "have no result in this run" if run.run["origin"] else "were not asked for"
        sentences.append(f"These tools {how}: {', '.join(tools)}.")
    if left_out:
        more = f" and {len(left_out) - 5} more" if len(left_out) > 5 else ""
        sentences.append(f"These hosts were not selected: {', '.join(left_out[:5])}{more}.")
    return sentences


def _standards(agreed: judging.Acceptance, baseline: str | None) -> list[str]:
    """Beside peers and physics. An order that was never read shows by its absence here."""
    standards = [
        agreed.models and f"the order's {count(len(agreed.models), 'model')}",
        agreed.limits and count(len(agreed.limits), "limit"),
        agreed.packing_list and agreed.packing_list.file,
        baseline and f"run {baseline}",
    ]
    return [str(standard) for standard in standards if standard]


def _baseline(store: Store, path: str) -> Run:
    """When a results directory has been moved, the baseline has moved with the run."""
    for place in (Path(path), store.path.with_name(Path(path).name)):
        if (place / "hosts").is_dir() and place != store.path:
            earlier = Store.open(place.parent, place.name)
            run = load(earlier)
            judging.identify(run, acceptance(earlier))
            return run
    raise RackbenchError(
        f"The baseline of run {store.id}, {path}, is gone. Set rackbench_baseline to where it is now, "
        "or to '' to judge without it."
    )


def judged(store: Store, inputs: Json | None = None) -> Run:
    """By `inputs`, or else by those that are stored with the run."""
    run, info = load(store), store.info
    inputs = stored_inputs(store) if inputs is None else inputs
    left_out = [name for name in info.get("inventory", []) if name not in run.hosts]
    run.run |= {"delivery": inputs.get("rackbench_delivery"), "not_tested": _not_tested(run, left_out)}
    run.run["partial"] = bool(left_out) or not all(host.hardware for host in run.hosts.values())
    baseline = _baseline(store, path) if (path := inputs.get("rackbench_baseline")) else None
    run.run["baseline"] = baseline and baseline.run["id"]
    agreed = acceptance(store, inputs)
    run.run["held_against"] = _standards(agreed, run.run["baseline"])
    judging.judge(run, agreed, baseline)
    run.run["retest_command"] = retest_command(run, info.get("command"))
    return run


def write_reports(store: Store, inputs: Json | None = None) -> Run:
    """New inputs are stored only once the run has been judged by them."""
    run = judged(store, inputs)
    if inputs is not None:
        store.save_document("acceptance", inputs)
    store.save_reports(reporting.render_in_pieces(run, stored_inputs(store).get("rackbench_columns") or {}))
    return run
