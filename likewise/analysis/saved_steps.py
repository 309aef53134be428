"""Steps and second tables in a saved analysis."""

from dataclasses import asdict
from typing import Any

from engine.files import Sheet
from engine.prepare import BringIn, step_as_data, step_from_data
from likewise.analysis.amendments import amendment_from_data
from likewise.analysis.archive import Archive, conventions_of
from likewise.analysis.stages import Plan
from likewise.analysis.tables import SecondTable


def store_second_table(table: SecondTable, sheets: dict[str, Sheet]) -> dict[str, Any]:
    """It joins `sheets`, and the result is its entry in the manifest."""
    member = f"second_tables/{len(sheets)}"
    sheets[member] = table.sheet
    return {"member": member, "name": table.name, "conventions": asdict(table.sheet.conventions), "notes": table.notes}


def second_table_of(archive: Archive, entry: Any) -> SecondTable:
    sheet = archive.sheet(entry["member"], conventions_of(entry["conventions"]))
    return SecondTable(str(entry["name"]), sheet, tuple(map(str, entry["notes"])))


def store_plan(plan: Plan, sheets: dict[str, Sheet]) -> dict[str, Any]:
    step = plan.step
    entry = {"does": step_as_data(step), "by_hand": [each.as_data() for each in plan.amendments], "spared": plan.spared}
    if isinstance(step, BringIn):
        entry["second_table"] = store_second_table(SecondTable(plan.table_name, step.sheet), sheets)
    return entry


def plan_of(archive: Archive, entry: Any) -> Plan:
    table = second_table_of(archive, entry["second_table"]) if "second_table" in entry else None
    step = step_from_data(entry["does"], **({"table": table.sheet} if table else {}))
    amendments = tuple(map(amendment_from_data, entry["by_hand"]))
    return Plan(step, table.name if table else "", amendments, tuple(entry["spared"]))
