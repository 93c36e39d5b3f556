"""Writes the importer's epsg_units.inc from the EPSG tables in PROJ's proj.db, which conda-forge's proj has."""

import argparse
import itertools
import math
import sqlite3
import textwrap
from collections import defaultdict
from pathlib import Path

OUTPUT = Path(__file__).resolve().parent.parent / "engine/import/src/heightmaps/epsg_units.inc"
DEGREE = math.radians(1)
SURVEY_FOOT = 1200 / 3937

AXES = """
select system.code, unit.type, unit.conv_factor, axis.orientation from {table} system
join axis on axis.coordinate_system_auth_name = system.coordinate_system_auth_name
  and axis.coordinate_system_code = system.coordinate_system_code
join unit_of_measure unit on unit.auth_name = axis.uom_auth_name and unit.code = axis.uom_code
where system.auth_name = 'EPSG' and axis.coordinate_system_order = 1 and unit.conv_factor is not null
"""


def size_of(kind: str, factor: float) -> float:
    """In metres or degrees. The tables round the US survey foot."""
    size = float(f"{factor / DEGREE:.14g}") if kind == "angle" else factor
    return SURVEY_FOOT if math.isclose(size, SURVEY_FOOT, rel_tol=1e-12) else size


def sizes_in(database: sqlite3.Connection, table: str) -> dict[int, float]:
    rows = database.execute(AXES.format(table=table))
    return {int(code): size_of(kind, factor) * (-1 if way == "down" else 1) for code, kind, factor, way in rows}


def table_text(name: str, comment: str, sizes: dict[int, float]) -> str:
    """Runs of neighbouring codes, grouped by their size. A size of 1 is left out."""
    by_size: dict[float, list[int]] = defaultdict(list)
    for code, size in sorted(sizes.items()):
        if size != 1:
            by_size[size].append(code)
    lines = [f"/// {comment}", f"std::vector<UnitCodes> {name}() {{", "    return {"]
    for size, codes in sorted(by_size.items()):
        runs = [[code for _, code in run] for _, run in itertools.groupby(enumerate(codes), lambda at: at[1] - at[0])]
        text = f"{{{size!r}, {{" + " ".join(f"{{{run[0]},{run[-1]}}}," for run in runs).rstrip(",") + "}},"
        lines += textwrap.wrap(text, 120, initial_indent=" " * 8, subsequent_indent=" " * 12)
    return "\n".join([*lines, "    };", "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    database = sqlite3.connect(parser.parse_args().database)
    units = database.execute(
        "select code, type, conv_factor from unit_of_measure where auth_name = 'EPSG'"
        " and type in ('length', 'angle') and conv_factor is not null and name not like '%per %'"
    )
    horizontal = sizes_in(database, "projected_crs") | sizes_in(database, "geodetic_crs")
    vertical = sizes_in(database, "vertical_crs")
    compounds = "select code, horiz_crs_code, vertical_crs_code from compound_crs where auth_name = 'EPSG'"
    for code, across, up in database.execute(compounds):
        horizontal[int(code)] = horizontal.get(int(across), 1)
        vertical[int(code)] = vertical.get(int(up), 1)
    (version,) = database.execute("select value from metadata where key = 'EPSG.VERSION'").fetchone()
    parts = [
        f"// Written by tools/make_epsg_units.py from IOGP's EPSG Geodetic Parameter Dataset, {version}.\n",
        table_text("units", "Units.", {int(code): size_of(kind, factor) for code, kind, factor in units}),
        table_text("horizontal_systems", "Projected, geographic and compound systems.", horizontal),
        table_text("vertical_systems", "Vertical and compound systems. A depth's unit is negative.", vertical),
    ]
    OUTPUT.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
