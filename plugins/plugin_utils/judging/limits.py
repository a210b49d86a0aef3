"""`rackbench_limits`: the figures that the contract promises."""

from __future__ import annotations

from collections import defaultdict

from ..metrics import METRICS
from ..model import Finding, HostReport, Result, Run
from .acceptance import Acceptance, Limit
from .imported import is_imported
from .peers import shortfall
from .serials import canonical
from .validity import gap_finding
from .wording import about, figure, gap, measured, merged, some


def check(run: Run, acceptance: Acceptance) -> None:
    if not acceptance.limits:
        return
    results: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for name, host in run.hosts.items():
        for result in host.results:
            results[name, result.tool].append(result)
    found: dict[str, list[Finding]] = defaultdict(list)
    for limit in acceptance.limits:
        hosts = {name: host for name, host in run.hosts.items() if _concerns(limit, host)}
        if not hosts and not (run.run.get("partial") and acceptance.models):
            # The model may be mistyped, so there is no telling which hosts were meant.
            for name in run.hosts:
                found[name] += _unmatched(limit, results[name, limit.tool])
        covered = {name: [r for r in results[name, limit.tool] if _covers(limit, r)] for name in hosts}
        usable = {name: [r for r in covered[name] if _usable(limit, r)] for name in hosts}
        # A result that is invalid or excluded shows that the limit is spelled rightly.
        matched = any(usable.values()) or any(
            result.status == "invalid" or result.excluded for its in covered.values() for result in its
        )
        measuring_models = {host.model for name, host in hosts.items() if usable[name]}
        for name, host in hosts.items():
            found[name] += [breach for result in usable[name] for breach in _breaches(limit, result)]
            if not matched:
                found[name] += _unmatched(limit, results[name, limit.tool])
            elif host.model in measuring_models and _lacks_log(host, limit, covered[name]):
                found[name].append(_log_left_out(limit))
            if not usable[name]:
                host.not_checked.append(f"{_title(limit)}: this server has no such result.")
    for name, findings in found.items():
        breaches = sorted((finding for finding in findings if not finding.incomplete), key=shortfall)
        run.hosts[name].findings += merged(reversed(breaches))
        run.hosts[name].findings += [finding for finding in findings if finding.incomplete]


def _concerns(limit: Limit, host: HostReport) -> bool:
    return limit.model is None or canonical(limit.model) == canonical(host.model)


def _covers(limit: Limit, result: Result) -> bool:
    kind = (result.details.get("disk") or {}).get("kind")
    return (
        limit.case in (None, result.case)
        and limit.target in (None, result.target)
        and (limit.kind in (None, kind))
    )


def _usable(limit: Limit, result: Result) -> bool:
    return result.status == "ok" and not result.excluded and limit.metric in result.metrics


def _title(limit: Limit) -> str:
    scope = {"model": limit.model, "case": limit.case, "target": limit.target, "kind": limit.kind}
    narrowed = "".join(f", {key} {value}" for key, value in scope.items() if value)
    return f"{limit.place} ({limit.tool}.{limit.metric}{narrowed})"


def _unmatched(limit: Limit, results: list[Result]) -> list[Finding]:
    cases = [result.case for result in results if result.status == "ok"]
    if not cases:
        return []
    message = (
        f"{_title(limit)} matches no result, so it was not checked. {limit.tool} measured: {some(cases, 8)}. "
        "Correct the limit, run the case that it names, or list its model in rackbench_models."
    )
    return [gap_finding("limit_unmatched", message, limit.tool)]


def _lacks_log(host: HostReport, limit: Limit, covered: list[Result]) -> bool:
    """Imported logs have no plan that would miss one."""
    answered = any(result.status != "ok" or limit.metric in result.metrics for result in covered)
    return not answered and any(map(is_imported, host.results))


def _log_left_out(limit: Limit) -> Finding:
    message = f"It has no log for {_title(limit)}, and like servers have one. Ask for it, and import it."
    return gap_finding("no_result", message, limit.tool)


def _breaches(limit: Limit, result: Result) -> list[Finding]:
    value, metric = result.metrics[limit.metric], METRICS[limit.tool][limit.metric]
    if limit.min is not None and not value >= limit.min:
        code, word, bound = "below_limit", "minimum", limit.min
    elif limit.max is not None and not value <= limit.max:
        code, word, bound = "above_limit", "maximum", limit.max
    else:
        return []
    message = (
        f"{measured(result, limit.metric, metric)} is {gap(value, bound)} "
        f"the agreed {word} of {figure(bound, metric)}."
    )
    return [about(result, Finding("fail", code, message, metric=limit.metric, value=value, expected=bound))]
