"""Turn sales.csv into a workbook with typed cells, in openpyxl's fastest mode."""

import csv
from datetime import date

from openpyxl import Workbook

workbook = Workbook(write_only=True)
sheet = workbook.create_sheet()
with open("sales.csv", encoding="utf-8", newline="") as file:
    rows = csv.reader(file)
    sheet.append(next(rows))
    for order, day, region, product, quantity, amount in rows:
        sheet.append([int(order), date.fromisoformat(day), region, product, int(quantity), int(amount)])
workbook.save("sales.xlsx")
