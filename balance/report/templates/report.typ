// The content arrives as JSON. Strings are shown as they are, and never evaluated.
#let report = json(bytes(sys.inputs.document))
#let grey = rgb("#595959")
#let tones = (good: rgb("#00674b"), bad: rgb("#a83c00"), unsure: rgb("#6b5900"))

#set document(title: report.title, date: none)
#set page(paper: "a4", margin: (x: 18mm, y: 17mm), footer: context text(8pt, grey, grid(
  columns: (1fr, auto), gutter: 1em, report.title, counter(page).display("1 / 1", both: true),
)))
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10.5pt, ligatures: false, hyphenate: false)
#set par(spacing: 0.9em)
#set list(spacing: 0.8em)
#show heading.where(level: 1): set text(14pt, rgb("#0b4f7c"))
#show heading: set block(above: 1.3em, below: 0.7em)
// A very long word may break anywhere, so that it stays inside its column.
#show regex("\S{28,}"): word => word.text.clusters().map(box).join()

#let entry(each) = {
  if each.mark != "" { box(image(bytes(each.mark), format: "svg"), baseline: 1pt, height: 7pt) + h(3pt) }
  if each.tone == "" { each.text } else { text(tones.at(each.tone), strong(each.text)) }
  if each.detail != "" { linebreak() + text(8pt, grey, each.detail) }
}

#let show-table(it) = {
  set text(9pt)
  set par(leading: 0.45em)
  let last = it.rows.len()
  block(breakable: last > 14 or it.columns.contains("Verdict"), table(
    columns: it.widths.map(width => width * 1fr),
    align: (x, y) => (if it.widths.at(x) <= 1 { right } else { left }) + (if y == 0 { bottom } else { top }),
    inset: (x: 4pt, y: 4pt),
    stroke: (x, y) => (bottom: if y == 0 { 0.8pt + grey } else { 0.3pt + luma(205) }),
    table.header(..it.columns.map(strong)),
    ..it.rows.flatten().map(each => table.cell(
      colspan: each.span, breakable: false, align: if each.span > 1 { left } else { auto }, entry(each),
    )),
  ))
}

#let show-figure(it) = block(breakable: false, above: 1.1em, below: 1.3em, {
  if it.title != "" { par(strong(it.title)) }
  let legend = text(8.5pt, it.legend.map(each => box(entry(each))).join(h(0.9em) + " "))
  let panels = it.panels.map(panel => image(bytes(panel), format: "svg", width: 100%))
  let caption = text(8.5pt, grey, it.caption)
  if panels.len() == 1 {
    grid(columns: (1fr, 1fr), gutter: 12pt, align: horizon, panels.first(), [#par(legend) #par(caption)])
  } else {
    par(legend)
    grid(columns: (1fr, 1fr), gutter: 4pt, ..panels)
    par(caption)
  }
})

#block(below: 1em, text(20pt, strong(report.title)))
#for it in report.blocks {
  if it.kind == "heading" {
    if it.new_page { pagebreak(weak: true) }
    heading(level: it.level, it.text)
  } else if it.kind == "paragraph" {
    if it.small { par(text(8.5pt, grey, it.text)) } else { block(sticky: true, par(it.text)) }
  } else if it.kind == "points" {
    list(..it.points)
  } else if it.kind == "listing" and it.text.len() > 50000 {
    par[The study's text is too long to print here. The HTML report has all of it.]
  } else if it.kind == "listing" {
    let listing = text(7.5pt, raw(it.text, block: true))
    if it.text.split("\n").len() > 60 { columns(2, listing) } else { listing }
  } else if it.kind == "table" {
    show-table(it)
  } else {
    show-figure(it)
  }
}
