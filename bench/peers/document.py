"""Turn pages.json into a Word document."""

import json

from docx import Document

document = Document()
document.add_heading("Report", 0)
with open("pages.json", encoding="utf-8") as file:
    pages = json.load(file)
for page in pages:
    document.add_heading(page["Title"], 1).paragraph_format.page_break_before = page is not pages[0]
    for text in page["Paragraphs"]:
        document.add_paragraph(text)
    for text in page["Bullets"]:
        document.add_paragraph(text, "List Bullet")
    if page["Rows"]:
        table = document.add_table(len(page["Rows"]), len(page["Rows"][0]), "Light List")
        for row, texts in zip(table.rows, page["Rows"]):
            for cell, text in zip(row.cells, texts):
                cell.text = text
document.save("report.docx")
