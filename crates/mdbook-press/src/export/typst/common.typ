// The fonts, and the functions that pandoc/writer.lua calls. Every template imports this file.

#let accent = rgb("#175a99")
#let muted = rgb("#525a63")
#let rule-color = luma(190)
#let wash = luma(246)

#let cjk-font = "Noto Sans CJK SC"
#let serif-font = "Libertinus Serif"
#let sans-font = "Open Sans"
#let math-font = "New Computer Modern Math"

// Returns the font list for `latin-font`. Chinese text takes its quotes and dashes from its own font.
#let list-fonts(latin-font, lang) = {
  let first = if lang.starts-with("zh") { (name: latin-font, covers: "latin-in-cjk") } else { latin-font }
  (first, cjk-font, math-font)
}

#let sans(body, ..style) = context text(font: list-fonts(sans-font, text.lang), ..style, body)

// Sets the fonts and the styles of `body` for the language tag `lang`, such as `zh-CN`.
#let set-up-text(lang, body, latin-font: serif-font) = {
  let (language, ..subtags) = lang.split("-")
  let is-chinese = language == "zh"
  set text(
    font: list-fonts(latin-font, lang),
    size: if is-chinese { 10pt } else { 11pt },
    lang: language,
    region: subtags.find(subtag => subtag.len() == 2),
  )
  let leading = if is-chinese { 0.95em } else { 0.68em }
  set par(justify: true, leading: leading)
  set par(spacing: 1.4em) if is-chinese
  set smartquote(enabled: false)
  set list(indent: 0.5em, spacing: leading + 0.2em)
  set enum(indent: 0.5em, spacing: leading + 0.2em)
  show math.equation: set text(font: (math-font, cjk-font))
  show math.equation.where(block: true): set par(leading: 0.75em)
  // Chinese has no italics, and marks emphasis by a dot under each character.
  show emph: it => {
    let dot = place(bottom + center, dy: 0.36em, circle(radius: 0.07em, fill: black))
    show regex("\p{Han}"): character => box(dot + character)
    it
  }
  show raw: set text(font: ("DejaVu Sans Mono", cjk-font, math-font))
  show raw.where(block: true): set par(justify: false, leading: 0.6em)
  // A line of 100 columns fits an A4 page.
  show raw.where(block: true): set text(size: 7pt)
  show raw.where(block: true): it => {
    let is-long = it.text.split("\n").len() > 14
    block(width: 100%, fill: wash, inset: 0.8em, radius: 2pt, breakable: is-long, it)
  }
  show link: set text(fill: accent)
  set table(stroke: (_, y) => (top: if y == 0 { 0.8pt } else if y > 1 { 0.3pt + rule-color }, bottom: 0.8pt))
  set table(inset: (x: 0.55em, y: 0.5em))
  set table.hline(stroke: 0.5pt)
  show table: set text(size: 0.9em)
  show table: set par(justify: false, leading: 0.55em)
  show table.cell.where(y: 0): set text(weight: "semibold")
  set table.cell(breakable: false)
  body
}

// pandoc writes TeX's `\big(` as a scaled glyph, and its `\|` as a relation with space around it.
#let scale(x: 100%, y: 100%, delimiter) = {
  let is-symbol-name = delimiter.text.clusters().len() > 1
  let glyph = if is-symbol-name { eval("sym." + delimiter.text) } else { symbol(delimiter.text) }
  // Typst takes the smallest variant that is large enough, and TeX one that is nearly so.
  let stretched = math.stretch(glyph, size: y / 100% * 1em - 0.05em)
  if delimiter.text in ("|", "parallel") { math.class("normal", stretched) } else { stretched }
}
#let parallel = math.class("normal", sym.bar.v.double)

#let divider() = line(length: 100%, stroke: 0.5pt + rule-color)

// The name of a numbered item, such as "Figure 4.1".
#let item-name(body) = sans(size: 0.86em, weight: "semibold", body) + h(0.3em)

#let section(level, number, body) = heading(
  level: level,
  numbering: if number != "" { (..) => number },
  body,
)

// A link to the anchor `id`. A link to a section also gives its `section-number`, for readers on paper.
#let reference(id, section-number, body) = link(label(id), {
  body
  if section-number.contains(".") {
    context if text.lang == "zh" [（§#section-number）] else [ (§#section-number)]
  }
})

// A display formula, with its `number` in the margin. One that is too wide is scaled down.
#let equation(number, body) = layout(region => {
  let number-width = if number == none { 0pt } else { measure(number).width + 1em.to-absolute() }
  let width = measure(body).width
  let is-centered = width + 2 * number-width <= region.width
  let ratio = calc.min(1, (region.width - number-width) / calc.max(width, 1pt))
  set text(size: ratio * 1em) if ratio < 1
  grid(
    columns: (if is-centered { number-width } else { 0pt }, 1fr, number-width),
    align: (start, center + horizon, end + horizon),
    [], body, text(size: 1em / ratio, number),
  )
})

// An image that is `pixel-width` CSS pixels wide, or else of its own size, but fits the page.
#let picture(path, description, pixel-width) = box(layout(region => {
  let size = measure(image(path))
  let preferred-width = if pixel-width == none { size.width } else { pixel-width * 0.58pt }
  let width = calc.min(preferred-width, region.width, size.width * (175mm / size.height))
  image(path, alt: description, width: width)
}))

#let caption(body) = block(inset: (x: 1em), sticky: true, {
  set text(size: 0.9em)
  set align(start)
  body
})

#let captioned-figure(body) = block(width: 100%, breakable: false, spacing: 1.8em, align(center, body))

#let join-cells(..words) = words.pos().map(word => h(0.55em) + word + h(0.55em)).join()

// Scales the table `body` down if even its `narrowest-row` is wider than the page.
#let fit-table(narrowest-row, body) = layout(region => {
  set text(size: calc.min(1, region.width / calc.max(measure(narrowest-row).width, 1pt)) * 1em)
  align(center, body)
})

// A block that moves to the next page whole, unless it is taller than `max-height`.
#let keep-together(body, max-height: 130mm, ..style) = layout(region => {
  let is-long = measure(body, width: region.width).height > max-height
  block(width: 100%, breakable: is-long, ..style, body)
})

#let captioned-table(body) = pad(y: 0.5em, keep-together(align(center, body)))

#let glossary(body) = {
  set text(size: 0.85em)
  body
}

#let statement(body) = keep-together(
  fill: accent.lighten(95%),
  stroke: (left: 1.5pt + accent),
  inset: 0.9em,
  body,
)

#let admonition(body) = block(width: 100%, stroke: (left: 1.5pt + muted), inset: (left: 0.9em, y: 0.4em), body)

#let block-title(body) = block(sticky: true, below: 0.8em, item-name(body))

#let exercise(body) = block(width: 100%, above: 1.8em, body)

#let solution(body) = block(width: 100%, stroke: (left: 0.6pt + rule-color), inset: (left: 1em, y: 0.3em), body)

#let provenance(body) = block(width: 100%, above: 0.5em, align(end, sans(size: 0.68em, fill: muted, body)))

#let omission(body) = block(width: 100%, fill: wash, inset: 0.8em, sticky: true, sans(size: 0.8em, fill: muted, body))
