"""Prints the median and the range of nine runs of `cabinet bench` for each game."""

from statistics import median

from common import bench, chase

RUNS = 9
SETUPS = {
    "Bomberman, 4 veterans": ["bomberman", "-p", "veteran,count=4"],
    "Cervi, 8 veterans": ["cervi", "-p", "veteran,count=8"],
    "Predator, 38 rookies": chase(side=16, cats=8, mice=30),
    "Snake, 8 veterans": ["snake", "-p", "veteran,count=8"],
}


def shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"


def main() -> None:
    # Taking turns spreads a shared computer's slow spells over all the games.
    runs = [{name: bench(setup, seconds=1) for name, setup in SETUPS.items()} for _ in range(RUNS)]
    for name in SETUPS:
        print(name)
        for figure in runs[0][name]:
            values = [run[name][figure] for run in runs]
            print(f"  {figure:22}{shown(median(values)):>12}  ({shown(min(values))} to {shown(max(values))})")


if __name__ == "__main__":
    main()
