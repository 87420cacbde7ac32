"""Print what python-docx, python-pptx or openpyxl finds in a file, one fact a line."""

import io
import sys

import docx
import openpyxl
import pptx


def show_rows(label: str, book: openpyxl.Workbook) -> None:
    for row in book.worksheets[0].iter_rows(values_only=True):
        print(label, *row, sep="|")


def show_document(path: str) -> None:
    document = docx.Document(path)
    for paragraph in document.paragraphs:
        print(paragraph.style.name, paragraph.text, sep="|")
    for table in document.tables:
        for row in table.rows:
            print("row", *(cell.text for cell in row.cells), sep="|")
    print("header", document.sections[0].header.paragraphs[0].text, sep="|")
    print("shapes", *(shape.type.name for shape in document.inline_shapes), sep="|")


def show_deck(path: str) -> None:
    for slide in pptx.Presentation(path).slides:
        print(slide.slide_layout.name, slide.shapes.title.text, sep="|")
        for shape in slide.shapes:
            if shape.has_text_frame:
                for paragraph in shape.text_frame.paragraphs:
                    print(f"level {paragraph.level}", paragraph.text, sep="|")
            elif shape.has_chart:
                for series in shape.chart.plots[0].series:
                    print(shape.chart.chart_type.name, series.name, *series.values, sep="|")
                show_rows("data", openpyxl.load_workbook(io.BytesIO(shape.chart.part.chart_workbook.xlsx_part.blob)))
            elif getattr(shape, "has_table", False):
                for row in shape.table.rows:
                    print("row", *(cell.text for cell in row.cells), sep="|")
        if slide.has_notes_slide:
            print("notes", slide.notes_slide.notes_text_frame.text, sep="|")


def show_workbook(path: str) -> None:
    book = openpyxl.load_workbook(path)
    show_rows("row", book)
    for chart in book.worksheets[0]._charts:
        print(type(chart).__name__, *(series.val.numRef.f for series in chart.series), sep="|")


{"docx": show_document, "pptx": show_deck, "xlsx": show_workbook}[sys.argv[1][-4:]](sys.argv[1])
