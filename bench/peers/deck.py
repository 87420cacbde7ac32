"""Turn pages.json into a deck. A page has bullets, a table or a chart."""

import json

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

deck = Presentation()
place = Inches(0.5), Inches(1.5), Inches(9), Inches(5)
with open("pages.json", encoding="utf-8") as file:
    pages = json.load(file)
for page in pages:
    rows = page["Rows"]
    slide = deck.slides.add_slide(deck.slide_layouts[5 if rows else 1])
    slide.shapes.title.text = page["Title"]
    if page["Chart"]:
        data = CategoryChartData()
        data.categories = [row[0] for row in rows[1:]]
        for column in range(1, len(rows[0])):
            data.add_series(rows[0][column], [int(row[column]) for row in rows[1:]])
        slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data)
    elif rows:
        table = slide.shapes.add_table(len(rows), len(rows[0]), *place).table
        for row, texts in zip(table.rows, rows):
            for cell, text in zip(row.cells, texts):
                cell.text = text
    else:
        slide.placeholders[1].text = "\n".join(page["Bullets"])
deck.save("report.pptx")
