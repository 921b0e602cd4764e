"""Comparing a run's answer with the last run's: is there anything to say, and what?"""

from dataclasses import dataclass

from core.answer import Answer
from core.loans.engine.results import CohortData
from core.loans.model.formats import format_figure
from core.schedules.schedule import Plan, RunResult
from core.text.prose import listed

_MOST_SHOWN = 5


@dataclass(frozen=True)
class ChangeReport:
    seen: RunResult
    news: str | None
    """What to say above the answer. None when an alert has nothing to report."""


@dataclass(frozen=True)
class _Watched:
    label: str = ""
    unit: str = "none"
    currency: str | None = None

    def written(self, value: float | None) -> str:
        return format_figure(value, self.unit, self.currency)


def compare(plan: Plan, before: RunResult | None, answer: Answer) -> ChangeReport:
    data = answer.data.model_dump(mode="json") if answer.data else {}
    metric, figures = _figures(answer)
    titles = {c["case_id"]: c["title"] for c in data.get("excerpts") or data.get("cases") or ()}
    titles = titles if answer.status == "answered" else {}
    known = before.flagged if before else ()
    match plan.trigger:
        case "always":
            seen = RunResult(summary=answer.summary, figures=figures, flagged=tuple(titles))
            return ChangeReport(seen, _since_last_run(before, seen, metric, titles))
        case "new_cases":
            fresh = [case_id for case_id in titles if case_id not in known]
            news = f"New matches: {listed([titles[case_id] for case_id in fresh])}."
            return ChangeReport(RunResult(flagged=(*known, *fresh)), news if fresh else None)
        case "drift":
            flagged = ("model",) if data.get("drifted") else ()
            news = "Recent applications have drifted from the model's training data."
            return ChangeReport(RunResult(flagged=flagged), news if flagged and not known else None)
        case "above" | "below":
            past = tuple(name for name, value in figures.items() if _is_past(plan, value))
            seen = RunResult(figures=figures, flagged=past)
            crossed = [_movement(n, before, seen, metric) for n in past if n not in known]
            return ChangeReport(seen, f"Crossed: {_some(crossed)}." if crossed else None)


def _figures(answer: Answer) -> tuple[_Watched, dict[str, float]]:
    """The first measure, by cohort."""
    data = answer.data
    if not isinstance(data, CohortData) or not data.measures:
        return _Watched(), {}
    measure = data.measures[0]
    return _Watched(measure.label, measure.unit, data.currency), {
        ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in row.key.items()): value
        for row in data.rows
        if isinstance(value := row.values.get(measure.name), int | float)
    }


def _is_past(plan: Plan, value: float) -> bool:
    assert plan.threshold is not None
    if value == plan.threshold:
        return plan.inclusive
    return (value > plan.threshold) == (plan.trigger == "above")


def _since_last_run(
    before: RunResult | None, seen: RunResult, metric: _Watched, titles: dict[str, str]
) -> str:
    if before is None:
        return "This is the first run, so there is nothing to compare it with."
    old, new = before.figures, seen.figures
    moved = [
        name
        for name in {**new, **old}
        if metric.written(old.get(name)) != metric.written(new.get(name))
    ]
    if moved:
        moved.sort(key=lambda name: -abs(new.get(name, 0) - old.get(name, 0)))
        changes = _some([_movement(name, before, seen, metric) for name in moved])
        return f"Changed since the last run, in {metric.label}: {changes}."
    if fresh := [title for case_id, title in titles.items() if case_id not in before.flagged]:
        return f"New since the last run: {listed(fresh)}."
    if before.summary != seen.summary:
        return f"Changed since the last run, which said: {before.summary}"
    return "No change since the last run."


def _movement(name: str, before: RunResult | None, seen: RunResult, metric: _Watched) -> str:
    old, new = before.figures.get(name) if before else None, seen.figures.get(name)
    if old is None or new is None:
        change = "gone" if new is None else f"new at {metric.written(new)}"
    else:
        way = "up" if new > old else "down"
        change = f"{way} from {metric.written(old)} to {metric.written(new)}"
    return f"{name} {change}".strip()


def _some(changes: list[str]) -> str:
    more = len(changes) - _MOST_SHOWN
    return "; ".join(changes[:_MOST_SHOWN]) + (f"; and {more:,} more" if more > 0 else "")
