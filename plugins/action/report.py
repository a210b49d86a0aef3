"""Judge a stored run, and write its reports."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils import reporting, units
from ..plugin_utils.bridge import assembling, inputs
from ..plugin_utils.bridge.action import Action
from ..plugin_utils.engine import runs
from ..plugin_utils.model import Json, RackbenchError
from ..plugin_utils.store import Store


class ActionModule(Action):
    ARGUMENTS: ClassVar[Json] = {
        "state": {"type": "str", "default": "written", "choices": ["written", "shown"]}
    }

    def perform(self, **arguments: Any) -> Json:
        if arguments["state"] == "shown":
            self.show(self.session.read("summary").get("text", ""))
            return {}
        if self.vars.get("__rackbench_playbook") and not self.session.read("opened"):
            raise RackbenchError("No host was selected. Check -i, --limit and rackbench_hosts.")
        if self.session.read("unrecorded") or (self.dry and self.session.read("opened")):
            return self._without_run()
        store, given = self._run()
        run = runs.judged(store, given) if self.dry else runs.write_reports(store, given)
        path = store.path / "report.html"
        ending = "Nothing was written." if self.dry else f"Report: {path}"
        self.session.write({"text": f"{reporting.console(run)}\n\n{ending}"}, "summary")
        rejected = [name for name, host in run.hosts.items() if host.verdict in ("fail", "incomplete")]
        faulty_delivery = any(f.severity == "fail" and not f.waived for f in run.findings) or not run.hosts
        totals = reporting.totals(run) | {"run_id": store.id, "report": str(path)}
        return {
            "changed": not self.dry,
            "totals": totals,
            "failing": self._failing(rejected, faulty_delivery),
        }

    def _run(self) -> tuple[Store, Json | None]:
        """The run, and what to judge it by unless that was stored when this command began it."""
        if path := self.session.read("assembled").get("path"):
            return Store(Path(path)), None
        if not self.session.read("opened"):
            self.variables.refuse_misspelt()
        store = self.session.claimed_run(self.settings) or Store.open(
            Path(self.settings["rackbench_results_dir"]), self.settings["rackbench_run_id"]
        )
        if self.session.read("opened"):
            return store, None
        return store, inputs.updated(store, assembling.given_inputs(self, store.host_names()))

    def _failing(self, rejected: list[str], anyway: bool) -> list[str]:
        """The hosts of this play that carry the exit status: the rejected ones, or else this one."""
        playing = set(self.vars["ansible_play_hosts"])
        stand_in = [self.name] if rejected or anyway else []
        return [name for name in rejected if name in playing] or stand_in

    def _without_run(self) -> Json:
        """After --check or an install there is no report, only what went wrong."""
        problems = self.session.read("problems")
        lines = [f"{name}: {message}" for name, messages in sorted(problems.items()) for message in messages]
        tags = {
            self.session.read("asked", str(name)).get("tags_problem")
            for name in self.vars["ansible_play_hosts"]
        }
        lines += filter(None, tags)
        if seconds := sum(self.session.read("preview").values()):
            lines.append(
                f"Nothing was changed. Measuring takes about {units.duration_text(seconds)}, plus installs."
            )
        self.session.write({"text": "\n".join(lines) or "Every host has its tools."}, "summary")
        return {"totals": {}, "failing": self._failing(list(problems), any(tags))}
