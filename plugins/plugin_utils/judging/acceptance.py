"""What the user ordered and will accept, read from their variables."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from ..metrics import METRICS
from ..model import HostReport, Json, RackbenchError
from .codes import INCOMPLETE, WAIVABLE
from .fields import Fields, choice, items, mapping, name, real, share, text
from .packing_list import PackingList, read_packing_list
from .serials import canonical
from .specs import DISK_KINDS, Spec, read_models

_KIND_KEYS = ("kind", "disk", "disk_kind")
_LIMIT_KEYS = ("tool", "metric", "min", "max", "model", "case", "target", *_KIND_KEYS)
_WAIVER_KEYS = ("code", "reason", "serial", "host", "model", "tool", "slot")

_BORROWED = {"burn_in.gflops": "hpl.gflops", "burn_in.read_mib_s": "fio.read_mib_s"}


@dataclass(frozen=True)
class Limit:
    place: str
    tool: str
    metric: str
    min: float | None
    max: float | None
    model: str | None
    case: str | None
    target: str | None
    kind: str | None


@dataclass(frozen=True)
class Waiver:
    place: str
    code: str
    reason: str
    serial: str | None
    host: str | None
    model: str | None
    tool: str | None
    slot: str | None


@dataclass
class Acceptance:
    models: dict[str, Spec] = field(default_factory=dict)
    limits: list[Limit] = field(default_factory=list)
    waivers: list[Waiver] = field(default_factory=list)
    packing_list: PackingList | None = None
    # By "tool.metric".
    tolerances: dict[str, float] = field(default_factory=dict)

    def tolerance(self, tool: str, metric: str) -> float | None:
        known = METRICS.get(tool, {}).get(metric)
        if not known:
            return None
        name = f"{tool}.{metric}"
        return self.tolerances.get(name, self.tolerances.get(_BORROWED.get(name, name), known.tolerance))

    def model_of(self, host: HostReport) -> str | None:
        """The model of the order that the host was delivered as, or else the one it came with."""
        if not self.models:
            return host.model
        listed = self.packing_list.find(host) if self.packing_list else None
        product = (host.hardware.get("system") or {}).get("product")
        for candidate in (host.model, listed and listed.model, product):
            if model := self._names.get(canonical(candidate)):
                return model
        sold_as = [model for model, spec in self.models.items() if _same(spec.product, product)]
        return sold_as[0] if len(sold_as) == 1 else host.model

    @cached_property
    def _names(self) -> dict[str, str]:
        return {canonical(model): model for model in self.models}


def _same(one: str | None, other: str | None) -> bool:
    return bool(one) and canonical(one) == canonical(other)


def read_acceptance(variables: Json, packing_list: bytes | None) -> Acceptance:
    models = read_models(variables.get("rackbench_models"))
    limits = items(variables.get("rackbench_limits"), "rackbench_limits", _LIMIT_KEYS)
    waivers = items(variables.get("rackbench_waivers"), "rackbench_waivers", _WAIVER_KEYS)
    return Acceptance(
        models=models,
        limits=[_limit(limit, models) for limit in limits],
        waivers=[_waiver(waiver, models) for waiver in waivers],
        packing_list=read_packing_list(variables.get("rackbench_packing_list"), packing_list),
        tolerances=_tolerances(variables.get("rackbench_tolerances")),
    )


def split_metric(path: object, place: str) -> tuple[str, str]:
    """The tool and metric of a name such as stream.triad_mb_s."""
    tool, dot, metric = str(path).partition(".")
    if not dot:
        raise RackbenchError(f"{place}: {path!r} is not a tool and a metric, such as stream.triad_mb_s.")
    choice(tool, METRICS, "tool", place)
    return tool, choice(metric, METRICS[tool], f"{tool} metric", place)


def _model(fields: Fields, models: dict[str, Spec]) -> str | None:
    model = fields.get("model", name)
    # Without an order, only the hosts know which models there are.
    return choice(model, models, "model", fields.place) if model and models else model


def _limit(fields: Fields, models: dict[str, Spec]) -> Limit:
    tool = choice(fields.need("tool", text), METRICS, "tool", fields.place)
    metric = choice(fields.need("metric", text), METRICS[tool], f"{tool} metric", fields.place)
    least, most = fields.get("min", real), fields.get("max", real)
    if least is None and most is None:
        raise RackbenchError(f"{fields.place} has neither 'min' nor 'max'. Add one.")
    if least is not None and most is not None and least > most:
        raise RackbenchError(f"{fields.place}: min {least:g} is above max {most:g}. Correct one of them.")
    kinds = {kind.lower() for key in _KIND_KEYS if (kind := fields.get(key, text))}
    if len(kinds) > 1:
        raise RackbenchError(f"{fields.place} names two kinds of disk. Write a limit for each.")
    return Limit(
        place=fields.place,
        tool=tool,
        metric=metric,
        min=least,
        max=most,
        model=_model(fields, models),
        case=fields.get("case", name),
        target=fields.get("target", name),
        kind=choice(kinds.pop(), DISK_KINDS, "disk kind", fields.place) if kinds else None,
    )


def _waiver(fields: Fields, models: dict[str, Spec]) -> Waiver:
    code = fields.need("code", text)
    if code in INCOMPLETE:
        raise RackbenchError(
            f"{fields.place}: {code} means that something was not checked, which no waiver clears. "
            "Remove the waiver, and mend the cause or leave the check out."
        )
    for key in ("serial", "host", "model"):
        if key in fields.values and fields.values[key] is None:
            raise RackbenchError(f"{fields.place}.{key} is empty, which would waive every host. Fill it in.")
    tool = fields.get("tool", text)
    return Waiver(
        place=fields.place,
        code=choice(code, WAIVABLE, "finding code", fields.place),
        reason=fields.need("reason", name),
        serial=fields.get("serial", name),
        host=fields.get("host", name),
        model=_model(fields, models),
        tool=choice(tool, {*METRICS, "survey", "burn_in"}, "tool", fields.place) if tool else None,
        slot=fields.get("slot", name),
    )


def _tolerances(value: object) -> dict[str, float]:
    place = "rackbench_tolerances"
    paths = mapping(value, place)
    for path in paths:
        tool, metric = split_metric(path, place)
        if METRICS[tool][metric].better is None:
            raise RackbenchError(f"{place}: {path} describes a run and has no better or worse. Remove it.")
    fields = Fields(paths, place, paths)
    return {path: fields.need(path, share) for path in paths}
