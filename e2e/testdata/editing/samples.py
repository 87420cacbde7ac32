"""Writes documents into the current folder as other programs make them."""

import datetime

import docx
import openpyxl
import pptx
from docx.oxml import parse_xml
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

SALES = [["지역", "매출", "비고"], ["서울", "1,200,000", "목표 달성"], ["부산", "", "집계 중"], ["대구", "450,500", "신규"]]
TEXT_BOX = """<w:r xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml">
<w:pict><v:shape type="#_x0000_t202" style="width:200pt;height:40pt"><v:textbox><w:txbxContent>
<w:p><w:r><w:t>담당 {{own</w:t></w:r><w:r><w:t>er}}</w:t></w:r></w:p>
</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"""


def fill(table, rows: list[list[str]]) -> None:
    for i, row in enumerate(rows):
        for j, text in enumerate(row):
            table.cell(i, j).text = text


def pictures() -> None:
    photo = Image.new("RGB", (80, 40), "blue")
    photo.paste("red", (0, 0, 20, 20))
    photo.save("scan.pdf")
    photo.save("photo.png")
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        photo.save(f"photo{orientation}.jpg", exif=exif)


def report() -> None:
    d = docx.Document()
    d.sections[0].header.paragraphs[0].text = "대외비"
    d.add_heading("3월 영업 보고", 0)
    d.add_heading("요약", 1)
    p = d.add_paragraph("매출은 ")
    p.add_run("165만 원").bold = True
    p.add_run("으로 12.5% 늘었다. " + "신규 거래처가 고르게 늘어난 덕분이다. " * 6)
    d.add_paragraph("서울이 가장 많다", "List Bullet")
    d.add_paragraph("강남 지점", "List Bullet 2")
    d.add_heading("지역별 실적", 1)
    fill(d.add_table(4, 3, "Table Grid"), SALES)
    d.add_page_break()
    d.add_heading("다음 계획", 1)
    d.add_paragraph("거래처 방문", "List Number")
    d.add_paragraph("가격 조정", "List Number")
    d.add_heading("현장 사진", 1)
    d.add_picture("photo.png")
    d.save("report.docx")


def letter() -> None:
    d = docx.Document()
    d.sections[0].header.paragraphs[0].text = "{{company}}"
    d.sections[0].footer.paragraphs[0].text = "문의 {{owner}}"
    p = d.add_paragraph("수신: {")
    p.add_run("{cust").bold = True
    p.add_run("omer}} 귀하")
    d.add_paragraph()._p.append(parse_xml(TEXT_BOX))
    fill(d.add_table(3, 2, "Table Grid"), [["품목", "수량"], ["{{items.name}}", "{{items.count}}개"], ["비고", "{{remark}}"]])
    d.save("letter.docx")


def deck(name: str, title: str, rows: list[list[str]], notes: str) -> None:
    show = pptx.Presentation()
    show.slides.add_slide(show.slide_layouts[0]).shapes.title.text = title
    slide = show.slides.add_slide(show.slide_layouts[1])
    slide.shapes.title.text = "요약"
    slide.placeholders[1].text = "매출 증가\n비용 감소"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = notes
    slide = show.slides.add_slide(show.slide_layouts[5])
    slide.shapes.title.text = "실적"
    fill(slide.shapes.add_table(len(rows), len(rows[0]), Cm(1), Cm(4), Cm(11), Cm(4)).table, rows)
    data = CategoryChartData()
    data.categories = ["1월", "2월"]
    data.add_series("건수", (31, 47))
    slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Cm(13), Cm(4), Cm(11), Cm(9), data)
    show.save(name)


def ledger() -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "매출"
    sheet.append(["3월 매출"])
    sheet.merge_cells("A1:E1")
    sheet.append(["날짜", "품목", "수량", "단가", "금액"])
    for row, (item, count, price) in enumerate([("볼펜", 10, 500), ("공책", 4, 1500)], 3):
        sheet.append([datetime.date(2026, 3, row), item, count, price, f"=C{row}*D{row}"])
        sheet.cell(row, 2).fill = PatternFill("solid", fgColor="FFFF00")
        sheet.cell(row, 5).number_format = "#,##0"
    sheet.append(["합계", None, None, None, "=SUM(E3:E4)"])
    sheet["A5"].font = Font(bold=True)
    sheet["E5"].comment = Comment("부가세 별도", "재무팀")
    chart = BarChart()
    chart.add_data(Reference(sheet, 5, 3, 5, 4))
    sheet.add_chart(chart, "A8")
    summary = book.create_sheet("요약 표")
    summary.append(["총액", "=매출!E5"])
    summary.append(["부가세", "=B1*0.1"])
    summary.append(["고정", "=2+3"])
    people = book.create_sheet("명단")
    people.append(["이름", "사번"])
    people.append(["갑", "007"])
    people.add_table(Table(displayName="People", ref="A1:B2"))
    book.save("ledger.xlsx")


def invoice() -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.oddHeader.center.text = "{{company}}"
    sheet.append(["수신: {{customer}}"])
    sheet.append(["품목", None, "수량", "금액"])
    sheet.append(["{{items.name}}", None, "{{items.count}}", "=C3*$C$5"])
    sheet.append(["합계", None, None, "=SUM(D3:D3)"])
    sheet.append(["단가", None, 100])
    for row in (2, 3, 4):
        sheet.merge_cells(f"A{row}:B{row}")
    book.save("invoice.xlsx")


pictures()
report()
letter()
deck("deck.pptx", "3월 보고", SALES, "천천히 말할 것")
deck("offer.pptx", "{{customer}} 제안", [["품목", "수량"], ["{{items.name}}", "{{items.count}}"]], "{{remark}}")
ledger()
invoice()
