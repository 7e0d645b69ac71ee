"""What the reader assumed or left out, so that nothing is dropped in silence."""

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from league.players.roster.headings import Column
from league.players.roster.reading import Roster

SHOWN = 8


def column_title(roster: Roster, index: int) -> str:
    headings = roster.layout.headings
    return (headings and headings.cell(index)[:40]) or get_column_letter(index + 1)


def reading_notes(roster: Roster) -> list[str]:
    notes, columns = [], roster.layout.columns
    if len(roster.sheets) > 1:
        notes.append(_("Only the sheet “%(sheet)s” is read.") % {"sheet": roster.sheet.name})
    if roster.layout.headings is None and len(columns) > 1:
        read_as = ", ".join(
            f"{get_column_letter(index + 1)} — {Column(held).label}" for index, held in enumerate(columns)
        )
        notes.append(
            _("There are no headings, so the columns are read as: %(columns)s.") % {"columns": read_as}
        )
    elif ignored := [
        column_title(roster, index)
        for index, held in enumerate(columns)
        if held == Column.IGNORED and any(row.cell(index) for row in roster.layout.body)
    ]:
        notes.append(_("Columns that are not imported: %(columns)s.") % {"columns": ", ".join(ignored)})
    if rows := roster.passed_over:
        listed = [f"{row.number} ({' '.join(row.filled)[:40]})" for row in rows[:SHOWN]]
        listed += [str(row.number) for row in rows[SHOWN:100]] + ["…"] * (len(rows) > 100)
        notes.append(_("Rows taken for titles, totals or remarks: %(rows)s.") % {"rows": ", ".join(listed)})
    return notes
