"""Claim the run, and write down what is asked of every host before any is touched."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.bridge import inputs, invocation
from ..plugin_utils.bridge.action import Action
from ..plugin_utils.engine import commands, enrolment, runs
from ..plugin_utils.engine.tools import TOOLS
from ..plugin_utils.model import VERSION, Json
from ..plugin_utils.store import Store


class ActionModule(Action):
    ARGUMENTS: ClassVar[Json] = {
        "playbook": {"type": "str", "required": True},
        "record": {"type": "bool", "default": True},
    }

    def perform(self, **arguments: Any) -> Json:
        asked = {str(name): self.session.read("asked", str(name)) for name in self.vars["ansible_play_hosts"]}
        tools = [tool for tool in TOOLS if any(tool in host["tools"] for host in asked.values())]
        self.session.write({"playbook": arguments["playbook"], "tools": tools}, "opened")
        if not arguments["record"]:
            self.session.write({"playbook": arguments["playbook"]}, "unrecorded")
            return {}
        given = self._inputs()
        store = self.store()
        inputs.save(store, given)
        start = invocation.describe(arguments["playbook"])
        if self._is_worth_keeping(start, store.info.get("command")):
            store.update(command=start)
        store.update(version=VERSION, inventory=self._inventory())
        self._recall(store)
        for name, wishes in asked.items():
            self._enrol(store, name, wishes)
        store.note_hosts()
        if not self.dry:
            self.show(commands.announcement(start, store.id, str(store.path)))
        return {"run_id": store.id}

    def _is_worth_keeping(self, start: Json, stored: Json | None) -> bool:
        """The report builds its re-test command from it, and only benchmark.yml has every tool."""
        if not stored:
            return True
        narrower = "benchmark" in stored["playbook"] and "benchmark" not in start["playbook"]
        return not (self.settings["rackbench_retest"] or narrower)

    def _inputs(self) -> Json:
        """Checked before the run is claimed. Under --limit, the run's other hosts keep their models."""
        results, run_id = self.settings["rackbench_results_dir"], self.settings["rackbench_run_id"]
        earlier = Store(Path(results, run_id)) if run_id else None
        given = self.session.read("inputs")["variables"]
        if earlier:
            given = inputs.combine(given, given | inputs.gather(self.variables, earlier.host_names()))
        given = inputs.complete(given, results)
        runs.read_acceptance(inputs.updated(earlier, given) if earlier else given)
        return given

    def _inventory(self) -> list[str]:
        """The hosts that the play would have had without --limit, where its pattern is a group."""
        pattern = self.settings["rackbench_hosts"]
        return [str(name) for name in self.vars["groups"].get(pattern, [])]

    def _recall(self, store: Store) -> None:
        """Keep to the sources and sizes of the run that is continued, or of its baseline."""
        path = runs.stored_inputs(store).get("rackbench_baseline")
        baseline = Store(Path(path)) if path else None
        self.session.write({tool: baseline.document(tool) for tool in TOOLS} if baseline else {}, "baseline")
        self.session.write(
            (baseline.document("sources") if baseline else {}) | store.document("sources"), "sources"
        )

    def _enrol(self, store: Store, name: str, asked: Json) -> None:
        with store.editing(name) as record:
            record.rack, record.model = asked["rack"], asked["model"] or record.model
            enrolment.expect(self.session, store, record, asked["tools"], self.settings["rackbench_retest"])
            record.problems.pop("tags", None)
            if asked["tags_problem"]:
                record.problems["tags"] = {"code": "unknown_tag", "message": asked["tags_problem"]}
