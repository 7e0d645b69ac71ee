"""Every benchmark in turn: `make bench`, or some of them: `make bench ARGS="engines move"`."""

import subprocess
import sys

BENCHMARKS = {
    "engines": ["bench.engines"],
    "seating": ["bench.seating"],
    "deals": ["bench.deals"],
    "passing": ["bench.passing"],
    "passing_season": ["bench.passing_season"],
    "move": ["bench.move"],
    "footprint": ["bench.footprint"],
    "growth": ["bench.growth"],
    "pages": ["bench.pages"],
    "publishing": ["bench.publishing"],
    "waiting": ["bench.waiting"],
    "rush": ["bench.load", "--rush"],
    "load": ["bench.load"],
    "beside": ["bench.beside"],
}


def main(names: list[str]) -> int:
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"There is no benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}.")
    missed = [
        name for name in names or BENCHMARKS if subprocess.call([sys.executable, "-m", *BENCHMARKS[name]])
    ]
    print(f"\nMissed a target: {', '.join(missed)}." if missed else "\nEvery target was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
