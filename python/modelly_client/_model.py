"""Turns each call into the switches of the command line. The program checks them, and does all the work."""

import copy
import functools
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ._errors import IncompleteError, SettingError
from ._process import Process, find
from ._result import Result

Table = pd.DataFrame | str | os.PathLike[str]
Parameters = Mapping[str, Any]

# These keywords are switches. A parameter of the same name goes in the mapping that comes before them.
_SWITCHES = ("replications", "seed", "precision", "baseline", "only", "latin", "budget", "threads")


@dataclass(frozen=True)
class Between:
    """The range of a parameter in a study, with both its ends."""

    low: float
    high: float


class Model:
    """A built program that uses modelly's `Experiment`: its path, or the name of one that is installed.

    Each method takes parameters as keywords, or as a mapping. A list is a sweep. These keywords are options:

    - `replications`, `seed`, `precision`, `baseline`, `only`, `latin`, `budget` and `threads`, as on the
      command line;
    - `scenarios`, which maps each scenario's name to its parameters;
    - `out`, a folder in which to keep the runs, so that an interrupted call can carry on.
    """

    def __init__(self, program: str | os.PathLike[str]) -> None:
        self._process = Process(find(os.fspath(program)))

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.stop()

    def __repr__(self) -> str:
        return f"Model({self._process.program!r})"

    @property
    def parameters(self) -> pd.DataFrame:
        """A row for each parameter, with its default, its unit, what it may be and what it means."""
        (description,) = self._process.ask({"ask": "describe"})
        columns = ["name", "default", "unit", "allowed", "help"]
        return pd.DataFrame(description["parameters"], columns=columns, dtype=object).set_index("name")

    def run(self, parameters: Parameters | None = None, /, **settings: Any) -> Result:
        """Runs the replications. The result has `runs`, `summary`, `series` and any recorded tables."""
        return self._ask([], parameters, settings, needs_folder=False)

    def design(self, points: Table, parameters: Parameters | None = None, /, **settings: Any) -> Result:
        """Runs each row of a table of parameters. The result has `runs`, `rows`, `summary` and `bands`."""
        with _file(points) as path:
            return self._ask([f"--design={path}"], parameters, settings)

    def minimise(
        self,
        metric: str,
        parameters: Parameters | None = None,
        /,
        subject_to: str | Iterable[str] = (),
        design: Table | None = None,
        **settings: Any,
    ) -> Result:
        """Finds the design with the least mean of a metric. The result has `best`."""
        return self._search(f"--minimise={metric}", subject_to, design, parameters, settings)

    def maximise(
        self,
        metric: str,
        parameters: Parameters | None = None,
        /,
        subject_to: str | Iterable[str] = (),
        design: Table | None = None,
        **settings: Any,
    ) -> Result:
        """Finds the design with the greatest mean of a metric. The result has `best`."""
        return self._search(f"--maximise={metric}", subject_to, design, parameters, settings)

    def sensitivity(self, samples: int, parameters: Parameters | None = None, /, **settings: Any) -> Result:
        """Divides the variance of each metric among the parameters. The result has `sensitivity`."""
        return self._ask([f"--sensitivity={samples}"], parameters, settings)

    def morris(self, samples: int, parameters: Parameters | None = None, /, **settings: Any) -> Result:
        """Ranks many parameters by Morris's screening. The result has `morris`."""
        return self._ask([f"--morris={samples}"], parameters, settings)

    def calibrate(
        self,
        data: Table | Mapping[str, float],
        parameters: Parameters | None = None,
        /,
        priors: Mapping[str, str] | None = None,
        **settings: Any,
    ) -> Result:
        """Fits parameters to a table of `name`, `value` and `time`. The result has `posterior` and `fit`."""
        given = [f"--prior={name}={prior}" for name, prior in (priors or {}).items()]
        if isinstance(data, Mapping):
            data = pd.DataFrame(list(data.items()), columns=["name", "value"])
        with _file(data) as path:
            return self._ask([f"--calibrate={path}", *given], parameters, settings)

    def steady_state(self, parameters: Parameters | None = None, /, **settings: Any) -> Result:
        """Finds long-run means from one long run. The result has `steady_state`."""
        return self._ask(["--steady-state"], parameters, settings)

    def _search(
        self,
        goal: str,
        limits: str | Iterable[str],
        design: Table | None,
        parameters: Parameters | None,
        settings: dict[str, Any],
    ) -> Result:
        with nullcontext() if design is None else _file(design) as path:
            arguments = [goal, *_switch("subject-to", limits), *_switch("design", path)]
            return self._ask(arguments, parameters, settings)

    def _ask(
        self,
        arguments: list[str],
        parameters: Parameters | None,
        settings: dict[str, Any],
        needs_folder: bool = True,
    ) -> Result:
        out, scenarios = settings.pop("out", None), settings.pop("scenarios", None)
        for name in _SWITCHES:
            arguments += _switch(name, settings.pop(name, None))
        table = _table({**(parameters or {}), **settings})
        if scenarios:
            table["scenario"] = {name: dict(own) for name, own in scenarios.items()}
        # The report may need it later, when the caller has changed its lists.
        query = {"ask": "experiment", "arguments": arguments, "parameters": copy.deepcopy(table)}
        if out is None and needs_folder:
            return _in_scratch_folder(self._process, query)
        return _carry_out(self._process, query, out)


def _switch(name: str, values: object) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [] if values is None else [values]
    return [f"--{name}={value}" for value in values]


def _table(parameters: Parameters) -> dict[str, Any]:
    """The parameters as a parameter file would have them."""
    table: dict[str, Any] = {}
    for name, value in parameters.items():
        if value is None:
            raise SettingError(f"`{name}` cannot be None; leave it out to have its default")
        if isinstance(value, Between):
            table.setdefault("sweep", {})[name] = f"{value.low}..={value.high}"
        else:
            table[name] = value
    return table


@contextmanager
def _file(table: Table) -> Iterator[Path]:
    if not isinstance(table, pd.DataFrame):
        yield Path(table)
        return
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "table.csv"), index=False)
        yield Path(folder, "table.csv")


def _in_scratch_folder(process: Process, query: dict[str, Any]) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        return _carry_out(process, query, folder)


def _again_for_report(process: Process, query: dict[str, Any]) -> Result:
    try:
        return _in_scratch_folder(process, query)
    except IncompleteError as error:
        return error.result


def _carry_out(process: Process, query: dict[str, Any], out: str | os.PathLike[str] | None) -> Result:
    folder = [] if out is None else [f"--out={os.fspath(out)}"]
    *sent, last = process.ask({**query, "arguments": query["arguments"] + folder})
    files = {file["name"]: file["contents"] for file in sent}
    if out is not None:
        files = {path.name: path.read_bytes() for path in Path(out).iterdir() if path.is_file()}
    result = Result(last["text"], files, functools.partial(_again_for_report, process, query))
    if last["shortfall"] is not None:
        raise IncompleteError(last["shortfall"], result)
    return result
