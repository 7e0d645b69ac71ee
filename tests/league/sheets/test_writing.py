import io

import pytest
from openpyxl import load_workbook

from league.sheets.writing import write_xlsx


@pytest.mark.parametrize(
    ("title", "kept"),
    [("🏆" + "a" * 40, "🏆" + "a" * 29), ("a" * 30 + "🏆", "a" * 30), ("я" * 40, "я" * 31)],
)
def test_a_sheets_name_is_cut_to_the_31_units_that_excel_takes(title, kept):
    assert load_workbook(io.BytesIO(write_xlsx(["Name"], [], title))).sheetnames == [kept]
