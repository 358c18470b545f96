"""What every group of benchmarks takes and gives."""

import pathlib
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Run:
    scratch: pathlib.Path
    quick: bool

    def scaled(self, count: int) -> int:
        return max(1, count // 5) if self.quick else count


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    beside: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    result: str = ""


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise SystemExit(f"tests/bench: {fault}")


def duration(seconds: float) -> str:
    units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next((each for each in units if seconds >= each[1] * 0.9995), units[-1])
    return f"{seconds / size:.3g} {unit}"


def _result(met: bool) -> str:
    return "met" if met else "**missed**"


def speedup(work: str, ours: float, beside: str, theirs: float, at_least: float) -> Row:
    ratio = theirs / ours
    judged = f"{ratio:.3g}× the speed", f"≥ {at_least:g}×", _result(ratio >= at_least)
    return Row(work, duration(ours), beside, duration(theirs), *judged)


def cost(work: str, ours: float, beside: str, theirs: float, at_most: float) -> Row:
    ratio = ours / theirs
    judged = f"{ratio:.3g}× the cost", f"≤ {at_most:.3g}×", _result(ratio <= at_most)
    return Row(work, duration(ours), beside, duration(theirs), *judged)


def memory(work: str, size: int, under_megabytes: int) -> Row:
    result = _result(size < under_megabytes * 1e6)
    return Row(work, f"{size / 1e6:.1f} MB", target=f"< {under_megabytes} MB", result=result)


def table(rows: list[Row]) -> str:
    head = ("Work", "Ours", "Beside", "Theirs", "Ratio", "Target", "Result")
    lines = [head, ("---",) * len(head), *map(astuple, rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
