"""Lease a host, look in on it, give it back, or clean it."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Any, ClassVar

from ansible.utils.display import Display

from ..plugin_utils.bridge.action import HostAction
from ..plugin_utils.engine import enrolment, visits
from ..plugin_utils.engine.results import jobs_by_tool
from ..plugin_utils.engine.rounds import LEFTOVER, settings_hash
from ..plugin_utils.engine.runner import HostProblem
from ..plugin_utils.model import Host, Json, RackbenchError
from ..plugin_utils.store import Job

# An older job is not thrown away for what may be a forgotten -e.
_PRECIOUS = timedelta(hours=1)


def _guard(tool: str, job: Job) -> None:
    if datetime.now().astimezone() - datetime.fromisoformat(job.record.planned) > _PRECIOUS:
        raise HostProblem(
            "host_busy",
            f"{tool} was planned at {job.record.planned} with other variables, and is still running. "
            "Give the variables that the run began with, or stop it with cleanup.yml.",
        )


class ActionModule(HostAction):
    ARGUMENTS: ClassVar[Json] = {
        "state": {
            "type": "str",
            "required": True,
            "choices": ["leased", "released", "collected", "stopped", "absent"],
        }
    }

    def perform(self, **arguments: Any) -> Json:
        ways = {
            "leased": self._lease,
            "released": self._release,
            "collected": self._collect,
            "stopped": self._stop,
            "absent": self._remove,
        }
        return ways[arguments["state"]](self.settings["rackbench_work_dir"])

    def _lease(self, work_dir: str) -> Json:
        answer = self.leased("workspace", state="leased", work_dir=work_dir)
        with self.session.editing("hosts", self.name) as known:
            known["hardware"] = answer["hardware"] | {"ssh_address": known["ssh_address"]}
            known["program"] = answer["program"]
        return {"ready": True, "busy": self._note_leftover(answer["running"])}

    def _note_leftover(self, running: list[str]) -> bool:
        """Whether a job of this run is running. It is stopped if its tool's variables have changed since."""
        store = self.session.claimed_run(self.settings)
        for tool, job in jobs_by_tool(store, self.name) if store and running else []:
            if store and job.record.id in running:
                asked = enrolment.expected_host(self.session, tool, self.name)
                generation = store.host(self.name).tools[tool]["generation"]
                outdated = asked and job.record.settings_hash != settings_hash(asked.settings, generation)
                if outdated and job.record.generation == generation:
                    _guard(tool, job)
                leftover = {"job": str(job.path), "outdated": bool(outdated)}
                host = Host(self.name, None, "", self.settings, {}, leftover)
                enrolment.save_host(self.session, LEFTOVER, host)
                return True
        return False

    def _release(self, work_dir: str) -> Json:
        known = self.session.read("hosts", self.name)
        if self.dry or "hardware" not in known or known.get("lost"):
            return {"skipped": True}
        stores = filter(None, [self.session.claimed_run(self.settings), self.session.scratch_store()])
        collected = visits.stored_jobs(stores, self.name)
        try:
            self.module(
                "workspace", state="released", work_dir=work_dir, claim=self.claim(), collected=collected
            )
        except RackbenchError as error:
            # The lease runs out by itself, and the report must still be written.
            return {"msg": str(error)}
        return {}

    def _runs(self, work_dir: str) -> list[str]:
        return list(self.module("workspace", state="collected", work_dir=work_dir).get("runs", []))

    def _collect(self, work_dir: str) -> Json:
        runs, link = self._runs(work_dir), None if self.dry else self
        stores = visits.stores(self.settings, runs, strict=not self.settings["rackbench_discard"])
        lines = [visits.collect(link, store, self.name) for store in stores]
        results = self.settings["rackbench_results_dir"]
        unknown = f"last used by run {runs[0]}, which is not stored in {results}" if runs else "idle"
        status = lines[0] if lines else unknown
        self.show(f"{self.name}: {status}")
        return {"status": status}

    def _stop(self, work_dir: str) -> Json:
        """Whatever is wrong on the controller, the load is stopped."""
        for store in [] if self.dry else visits.stores(self.settings, self._runs(work_dir)):
            try:
                visits.call_off(self.session, store, self.name)
            except RackbenchError:
                Display().warning(f"{store.path} cannot be written. End the command that drives it yourself.")
        return {"changed": self.module("workspace", state="stopped", work_dir=work_dir).get("changed", False)}

    def _remove(self, work_dir: str) -> Json:
        stored = visits.stored_jobs(visits.stores(self.settings, self._runs(work_dir)), self.name)
        discard = self.settings["rackbench_discard"]
        answer = self.module(
            "workspace", state="absent", work_dir=work_dir, collected=stored, discard=discard
        )
        if answer.get("kept"):
            Display().warning(
                f"{self.name} keeps measurements of run {', '.join(answer['kept'])} in {work_dir}, "
                f"as they are not in {self.settings['rackbench_results_dir']}. "
                "Run cleanup.yml where the run was begun, or with -e rackbench_discard=true."
            )
        return {"changed": answer.get("changed", False)}
