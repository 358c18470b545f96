"""What every group of benchmarks takes and gives."""

import pathlib
import statistics
from collections.abc import Sequence
from dataclasses import astuple, dataclass

# Seconds: of one run, or of each round in which both sides took a turn.
Rounds = float | Sequence[float]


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


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise SystemExit(f"tests/bench: {fault}")


def duration(seconds: float) -> str:
    units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next((each for each in units if seconds >= each[1] * 0.9995), units[-1])
    return f"{seconds / size:.3g} {unit}"


def _compared(work: str, ours: Rounds, beside: str, theirs: Rounds, faster: bool) -> Row:
    """Medians. The ratio is taken within each round, and its spread is between the quartiles."""
    mine, others = ([each] if isinstance(each, float) else each for each in (ours, theirs))
    ratios = [b / a if faster else a / b for a, b in zip(mine, others, strict=True)]
    middle = statistics.median(ratios)
    ratio = f"{middle:.3g}× the {'speed' if faster else 'cost'}"
    if len(ratios) > 2:
        low, _, high = statistics.quantiles(ratios, method="inclusive")
        ratio += f" ({low:.3g} to {high:.3g})"
    our_time, their_time = (duration(statistics.median(each)) for each in (mine, others))
    return Row(work, our_time, beside, their_time, ratio)


def speedup(work: str, ours: Rounds, beside: str, theirs: Rounds) -> Row:
    return _compared(work, ours, beside, theirs, faster=True)


def cost(work: str, ours: Rounds, beside: str, theirs: Rounds) -> Row:
    return _compared(work, ours, beside, theirs, faster=False)


def memory(work: str, size: int) -> Row:
    return Row(work, f"{size / 1e6:.1f} MB")


def table(rows: list[Row]) -> str:
    head = ("Work", "Ours", "Beside", "Theirs", "Ratio")
    lines = [head, ("---",) * len(head), *map(astuple, rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
