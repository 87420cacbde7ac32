# The moods. Every format reads the same fields.
#
# page, surface    the background, and that of quotes, code and stripes
# text, muted      running text; captions, axes and page numbers
# primary, accent  headings; rules, bullets and links
# band             the fill of a banded cover and of table headers, under white text
# series           the colours of charts
# paper            the colours for Word and Excel, where the page is always white
# cover            plain, centered or band
# heading          plain, underline, overline, bar or tint
# table            filled, ruled, striped or grid
# layout           page or cards; HTML only

typefaces:
  - &sans {latin: Segoe UI, korean: Malgun Gothic}
  - &plain {latin: Arial, korean: Malgun Gothic}
  - &round {latin: Trebuchet MS, korean: Malgun Gothic}
  - &book {latin: Cambria, korean: Batang, serif: true}
  - &display {latin: Georgia, korean: Batang, serif: true}

moods:
  modern: {
    page: FFFFFF, surface: F1F5FD, text: 1E293B, muted: 5B6B82, line: E2E8F0, primary: 0F172A, accent: 2563EB, band: 2563EB,
    series: [2563EB, 7DD3FC, 14B8A6, F59E0B, 8B5CF6, 64748B],
    headings: *sans, body: *sans, cover: plain, heading: plain, table: ruled, layout: page, titlesize: 30, cornerradius: 8}
  professional: {
    page: FFFFFF, surface: EEF2F8, text: 222222, muted: 5F6B7C, line: D9DEE7, primary: 1F3864, accent: 2F5597, band: 1F3864,
    series: [1F3864, 6C9BD2, C9A227, 7F8FA6, 3E8E7E, B5533C],
    headings: *sans, body: *sans, cover: plain, heading: underline, table: filled, layout: page, titlesize: 26, cornerradius: 0}
  creative: {
    page: FFFBFE, surface: F6ECFF, text: 2D2140, muted: 6F6285, line: E9DBF7, primary: 6D28D9, accent: D61F7A, band: 7C3AED,
    series: [7C3AED, F472B6, FBBF24, 22C1C3, FB7A4B, 84CC16],
    headings: *round, body: *sans, cover: band, heading: tint, table: striped, layout: page, titlesize: 30, cornerradius: 16}
  elegant: {
    page: FCFAF5, surface: F4EEE1, text: 33302B, muted: 726A5C, line: E0D6C2, primary: 4A3B2A, accent: 8F6F2E, band: 4A3B2A,
    series: [4A3B2A, C2A35D, 7D8F7B, 9C5B5B, 6B7F99, D3C5A8],
    headings: *book, body: *book, cover: centered, heading: underline, table: ruled, layout: page, titlesize: 28, cornerradius: 0}
  dark: {
    page: 0F1420, surface: 1B2333, text: DDE3EE, muted: 98A4BA, line: 2E394F, primary: F5F8FF, accent: 4CC9F0, band: 26334D,
    series: [4CC9F0, A78BFA, 4ADE80, FBBF24, FB7185, 94A3B8],
    paper: {
      surface: EDF0F5, text: 1B2333, muted: 5A667C, line: D5DAE4, primary: 0F1420, accent: 0B7A9E, band: 0F1420,
      series: [1AA3CF, 7C5CE0, 22A55B, E0A10B, E5506A, 64748B]},
    headings: *sans, body: *sans, cover: band, heading: plain, table: striped, layout: page, titlesize: 28, cornerradius: 8}
  corporate: {
    page: FFFFFF, surface: EDF3F8, text: 1F2933, muted: 5A6875, line: C5D0DA, primary: 004B87, accent: C8500A, band: 004B87,
    series: [004B87, F08A24, 4FA3D1, 8796A5, 4C9A5B, 7A4E9E],
    headings: *plain, body: *plain, cover: band, heading: bar, table: grid, layout: page, titlesize: 25, cornerradius: 0}
  magazine: {
    page: FFFFFF, surface: F5F3F0, text: 1C1C1C, muted: 666666, line: DAD7D2, primary: 111111, accent: D0202E, band: 111111,
    series: [D0202E, 222222, E3B23C, 9A9A9A, 2A7F8E, E59A8F],
    headings: *display, body: *sans, cover: plain, heading: overline, table: filled, layout: page, titlesize: 33, cornerradius: 0}
  dashboard: {
    page: FFFFFF, surface: E9F2F2, text: 1D2B2E, muted: 566A6E, line: D6E2E3, primary: 0B4F4A, accent: 0B7F73, band: 0F5F59,
    series: [0D9488, F59E0B, 3B82F6, EF5B5B, 8B5CF6, 94A3B8],
    headings: *sans, body: *sans, cover: band, heading: plain, table: ruled, layout: cards, titlesize: 22, cornerradius: 10}
