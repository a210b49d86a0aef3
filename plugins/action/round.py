"""Decide, for the whole fleet, what the next round of a tool is."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.bridge.action import Action
from ..plugin_utils.engine import enrolment, preview
from ..plugin_utils.engine.rounds import Conductor, task_name
from ..plugin_utils.engine.tools import TOOLS
from ..plugin_utils.model import Fleet, Host, Json, RackbenchError

_TITLES = {"start": "start", "release": "give the start signal to", "poll": "collect"}
# Ansible has no loop over tasks, so each round includes the next. Deep includes are slow, and then fail.
_CHAIN = 12


class ActionModule(Action):
    ARGUMENTS: ClassVar[Json] = {
        "tool": {"type": "str", "required": True},
        "part": {"type": "str", "default": "main"},
    }

    def perform(self, **arguments: Any) -> Json:
        tool, part = str(arguments["tool"]), str(arguments["part"])
        # Both parts of the survey share what was found installed.
        roster = tool if part == "after" else task_name(tool, part)
        try:
            result = self._next(tool, part, self._hosts(tool, part, roster))
        except RackbenchError as error:
            # A run_once task that fails takes every host of the play with it. Each host reports this instead.
            self.session.write({}, "round", task_name(tool, part))
            result = {"more": False, "error": str(error)}
        if not result["more"] and roster != tool:
            for name in self.vars["ansible_play_batch"]:
                self.session.write({}, "tools", roster, str(name))
        return result

    def _hosts(self, tool: str, part: str, roster: str) -> list[Host]:
        found = (enrolment.load_host(self.session, roster, str(n)) for n in self.vars["ansible_play_batch"])
        hosts = [host for host in found if host]
        if part == "main":
            token = self.store().info["token"]
            for host in hosts:
                host.settings["run_token"] = token
                for role in TOOLS[tool].borrows:
                    if other := enrolment.load_host(self.session, role, host.name):
                        host.software[role] = other.software
        return hosts

    def _next(self, tool: str, part: str, hosts: list[Host]) -> Json:
        if self.dry:
            if part == "main":
                self._preview(tool, hosts)
            return {"more": False}
        store = self.session.scratch_store() if part == "build" else self.store()
        conductor = Conductor(self.session, store, tool, part, hosts)
        if not conductor.state and (sources := self.session.read("sources")):
            store.save_document("sources", sources)
        if not conductor.next_round(lambda: self._absent(tool, hosts)):
            if conductor.state["rounds"]:
                self.show(conductor.board.line(conductor.state["hosts"]))
            return {"more": False}
        orders = set(conductor.state["orders"].values())
        if "poll" in orders:
            self.show(conductor.board.line(conductor.state["hosts"]))
        verbs = " and ".join(sorted(_TITLES[order] for order in orders))
        title = f"{verbs.capitalize()} {conductor.board.task}"
        return {"more": True, "chained": conductor.state["rounds"] % _CHAIN > 0, "title": title}

    def _absent(self, tool: str, hosts: list[Host]) -> list[Host]:
        """With `serial`, the hosts of other batches are not missing."""
        elsewhere = set(self.vars["ansible_play_hosts"]) - set(self.vars["ansible_play_batch"])
        accounted = elsewhere | {host.name for host in hosts}
        names = [str(name) for name in self.vars["ansible_play_hosts_all"] if name not in accounted]
        return [host for name in names if (host := enrolment.expected_host(self.session, tool, name))]

    def _preview(self, tool: str, hosts: list[Host]) -> None:
        plans = TOOLS[tool].plan(Fleet(hosts, absent=self._absent(tool, hosts)))
        with self.session.editing("preview") as total:
            total[tool] = preview.seconds(plans)
        self.show(preview.describe(tool, plans))
