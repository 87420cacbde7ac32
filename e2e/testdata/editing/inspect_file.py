"""Opens a file with python-docx, python-pptx, openpyxl or Pillow, and prints what it holds."""

import sys

import docx
import openpyxl
import pptx
from PIL import Image, ImageOps


def show_table(table) -> None:
    for row in table.rows:
        print("|".join(cell.text for cell in row.cells))


path = sys.argv[1]
if path.endswith(".docx"):
    document = docx.Document(path)
    for p in [*document.paragraphs, *document.sections[0].header.paragraphs, *document.sections[0].footer.paragraphs]:
        runs = "".join(f"*{run.text}*" if run.bold and run.text else run.text for run in p.runs)
        print(f"{p.style.name}:", runs.replace("**", ""))
    for table in document.tables:
        show_table(table)
elif path.endswith(".pptx"):
    for slide in pptx.Presentation(path).slides:
        for shape in slide.shapes:
            if shape.has_text_frame:
                print(shape.text)
            elif shape.has_table:
                show_table(shape.table)
        if slide.has_notes_slide:
            print("notes:", slide.notes_slide.notes_text_frame.text)
elif path.endswith(".xlsx"):
    for sheet in openpyxl.load_workbook(path):
        print(sheet.title, sheet.oddHeader.center.text, sorted(map(str, sheet.merged_cells.ranges)), sheet.tables.items())
        for chart in sheet._charts:
            print("chart", chart.anchor._from.row, chart.series[0].val.numRef.f)
        for row in sheet.iter_rows():
            for c in row:
                if c.value is not None:
                    print(c.coordinate, c.data_type, c.value, c.number_format, c.fill.fgColor.rgb, c.comment and c.comment.text)
else:
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    corners = [(x, y) for y in (2, image.height - 3) for x in (2, image.width - 3)]
    print(image.size, [image.getpixel(corner)[0] > 128 for corner in corners])
