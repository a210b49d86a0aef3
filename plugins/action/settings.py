"""Check one host's variables, and choose its tools, before any host is changed."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.bridge import inputs
from ..plugin_utils.bridge.action import Action
from ..plugin_utils.engine import enrolment, selection
from ..plugin_utils.engine.tools import TOOLS, check_settings
from ..plugin_utils.model import Host, Json, RackbenchError


class ActionModule(Action):
    ARGUMENTS: ClassVar[Json] = {
        "tools": {"type": "list", "elements": "str", "required": True, "choices": list(TOOLS)}
    }

    def perform(self, **arguments: Any) -> Json:
        try:
            return self._check(arguments["tools"])
        except RackbenchError as error:
            with self.session.editing("errors") as errors:
                is_repeat = errors.setdefault(str(error), self.name) != self.name
            # One host's failure stops them all, so the same message need not scroll by two hundred times.
            if is_repeat and self._task.any_errors_fatal:
                return {"skipped": True}
            raise

    def _check(self, offered: list[str]) -> Json:
        self.variables.refuse_misspelt()
        rack = enrolment.rack_of(self.name, self.settings, list(self.vars["group_names"]))
        run_tags, inherited = list(self.vars["ansible_run_tags"]), list(self._task.tags)
        selected = selection.chosen(offered, run_tags, self.vars["ansible_skip_tags"], inherited)
        selection.check_skipped(selected, self.vars["ansible_skip_tags"], [*TOOLS, *inherited])
        tools = []
        for tool in offered:
            settings = self.settings | self.variables.of_roles([tool, *TOOLS[tool].borrows])
            if TOOLS[tool].applies(settings):
                check_settings(tool, settings)
                self._check_peer(settings.get("netperf_peer"))
                if tool in selected:
                    tools.append(tool)
                    self.session.write(
                        asdict(Host(self.name, rack, "", settings, {})), "expected", tool, self.name
                    )
        self._share_inputs()
        problem = selection.mistyped(offered, selected, run_tags, inherited)
        record = {
            "tools": tools,
            "rack": rack,
            "model": self.settings["rackbench_model"],
            "tags_problem": problem,
        }
        self.session.write(record, "asked", self.name)
        return {"tools": tools}

    def _check_peer(self, peer: str | None) -> None:
        if peer and (peer == self.name or peer not in self.vars["groups"]["all"]):
            raise RackbenchError(
                f"netperf_peer of {self.name} is {peer!r}. It must be another host of the inventory."
            )

    def _share_inputs(self) -> None:
        given = inputs.read(self.variables)
        with self.session.editing("inputs") as shared:
            shared["variables"] = inputs.combine(shared.get("variables", given), given)
