"""Figures with their limits, and the Markdown tables that show them."""

from typing import NamedTuple

from benchmarks.stopwatch import Timing


class Figure(NamedTuple):
    """A limit that is None does not apply. `most_times` is relative to `baseline`, another timing of the same run."""

    name: str
    timing: Timing
    most_floors: float | None = None
    most_seconds: float | None = None
    most_mebibytes: float | None = None
    most_times: float | None = None
    baseline: Timing | None = None

    def is_within_limits(self, *, by_processor_time):
        timing = self.timing
        seconds = timing.processor_seconds if by_processor_time else timing.seconds
        floors = timing.processor_floors if by_processor_time else timing.floors
        measured = [(floors, self.most_floors), (seconds, self.most_seconds), (timing.mebibytes, self.most_mebibytes)]
        if self.baseline:
            measured.append((timing.processor_floors / self.baseline.processor_floors, self.most_times))
        limited = [(value, limit) for value, limit in measured if limit is not None]
        return all(value <= limit and not timing.gave_up for value, limit in limited)

    @property
    def limits(self):
        units = {
            "floors": self.most_floors,
            "s": self.most_seconds,
            "MiB": self.most_mebibytes,
            "times the row above": self.most_times,
        }
        return ", ".join(f"{limit:,g} {unit}" for unit, limit in units.items() if limit is not None)


def heading(title):
    return f"| {title} | Seconds | Floors | Processor floors | MiB | At most |\n|---|--:|--:|--:|--:|---|"


def row(figure, is_within_limits):
    timing = figure.timing
    cells = [
        figure.name,
        ("stopped at " if timing.gave_up else "") + f"{timing.seconds:,.2f}",
        f"{timing.floors:,.2f}",
        f"{timing.processor_floors:,.2f}",
        f"{timing.mebibytes:,.0f}" if timing.mebibytes else "",
        figure.limits + ("" if is_within_limits else " **(over)**"),
    ]
    return f"| {' | '.join(cells)} |"
