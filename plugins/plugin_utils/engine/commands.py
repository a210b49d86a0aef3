"""The commands that a user needs next: to continue, follow, stop or re-test a run."""

from __future__ import annotations

import shlex

from ..metrics import PAIRED
from ..model import HostReport, Json, Run

# These are mended in the acceptance variables, and report.yml clears them.
_OF_THE_ORDER = ("limit_unmatched", "model_unknown")


def command(start: Json, run_id: str, playbook: str | None = None, *extra: str) -> str:
    """`start` describes the command that began the run: its `playbook`, and the `options` to repeat."""
    own = start["playbook"]
    sibling = (
        f"rackbench.fleet.{playbook}"
        if not own.endswith((".yml", ".yaml")) or "/" in own
        else f"{playbook}.yml"
    )
    words = ["ansible-playbook", sibling if playbook else own, *start["options"], *extra]
    return shlex.join([*words, "-e", f"rackbench_run_id={shlex.quote(run_id)}"])


def announcement(start: Json, run_id: str, path: str) -> str:
    selection = start["limit"] + start["tags"]
    lines = [
        f"Run {run_id} is stored in {path}. Its jobs go on if this command ends.",
        f"  Continue: {command(start, run_id, None, *selection)}",
        f"  Status:   {command(start, run_id, 'status', *start['limit'])}",
        f"  Stop:     {command(start, run_id, 'cleanup', *start['limit'])}",
    ]
    if start["hidden"]:
        lines.append(f"  Give these variables again, too: {', '.join(start['hidden'])}")
    return "\n".join(lines)


def _partners(run: Run, names: list[str]) -> list[str]:
    """Two good hosts for each rack whose network is in doubt: with one, a slow pair could not be blamed."""
    good = [name for name, host in run.hosts.items() if host.verdict in ("pass", "warn")]
    doubted = [run.hosts[name] for name in names if set(run.hosts[name].tools) & set(PAIRED)]
    racks = {host.rack for host in doubted if any(f.tool in (*PAIRED, None) for f in host.findings)}
    return sorted(
        {name for rack in racks for name in sorted(good, key=lambda n: run.hosts[n].rack != rack)[:2]}
    )


def _needs_retest(host: HostReport) -> bool:
    """A host that has only not finished is continued. A re-test would throw its running job away."""
    gaps = {finding.code for finding in host.findings if finding.incomplete}
    return host.verdict == "fail" or ("not_finished" not in gaps and not gaps.issubset(_OF_THE_ORDER))


def retest_command(run: Run, start: Json | None) -> str | None:
    names = [name for name, host in run.hosts.items() if _needs_retest(host)]
    if not names or not start:
        return None
    limit = ",".join(names + _partners(run, names))
    # The last command of a run need not have chosen the tools that failed.
    tools = dict.fromkeys(tool for name in names for tool in run.hosts[name].tools)
    tags = (
        ["--tags", ",".join(tools)]
        if start["tags"] and tools and any(ours in start["playbook"] for ours in ("benchmark", "burn_in"))
        else start["tags"]
    )
    line = command(start, run.run["id"], None, *tags, "--limit", limit, "-e", "rackbench_retest=true")
    return f"{line}  # and these variables: {', '.join(start['hidden'])}" if start["hidden"] else line
