"""In a rescue section: store why a host, or one tool on it, could not go on."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.bridge.action import Action
from ..plugin_utils.engine import enrolment
from ..plugin_utils.model import Json

_LONGEST = 2000


class ActionModule(Action):
    ARGUMENTS: ClassVar[Json] = {"tool": {"type": "str", "default": "host"}}

    def perform(self, **arguments: Any) -> Json:
        tool, failure = arguments["tool"], self.vars["ansible_failed_result"]
        failure = next((item for item in failure.get("results", []) if item.get("failed")), failure)
        code = str(failure.get("code", "tool_failed"))
        message = " ".join(str(failure[key]) for key in ("msg", "stderr") if failure.get(key))[-_LONGEST:]
        for task in (tool, f"{tool} build"):
            self.session.write({}, "tools", task, self.name)
        with self.session.editing("hosts", self.name) as known:
            known["lost"] = known.get("lost") or code in ("unreachable", "not_finished")
        with self.session.editing("problems") as problems:
            problems.setdefault(self.name, []).append(message if tool == "host" else f"{tool}: {message}")
        if store := self.session.claimed_run(self.settings):
            enrolment.note_problem(store, self.name, "host" if known["lost"] else tool, code, message)
        return {"lost": known["lost"]}
