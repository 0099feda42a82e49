// A deck, as a Typst bundle: deck.pdf, a PNG of each part that a PPTX viewer may be unable to draw,
// and layout.json, which has the position and the font size of every part for the PPTX.

#import "/common.typ": *

// The size of pandoc's PPTX slides. pptx/slide_master.xml has the same frames.
#let slide-size = (width: 720pt, height: 405pt)
#let title-frame = (x: 32pt, y: 14pt, width: 656pt, height: 48pt)
#let body-frame = (x: 32pt, y: 68pt, width: 656pt, height: 312pt)
#let cover-frames = (
  (x: 56pt, y: 80pt, width: 608pt, height: 120pt),
  (x: 56pt, y: 216pt, width: 608pt, height: 150pt),
)

// The font sizes to try. A slide that fits in none of them overflows.
#let title-sizes = (24pt, 22pt, 20pt, 17pt)
#let cover-sizes = (34pt, 28pt, 22pt)
#let body-sizes = (20pt, 18pt, 16pt, 14pt, 13pt)
#let plain-text-size = 22pt
#let relative-sizes = (statement: 0.92, table: 0.86, code: 0.7)
#let label-size = 10pt
#let min-size = 11pt
// A wide table shrinks to the first size to keep its cells on one line, or else wraps at the second.
#let (min-unwrapped-table-size, wrapped-table-size) = (13.5pt, 16pt)
// A figure's scale is its width in points over its width in pixels. Its labels have 12.5 pixels.
#let (min-figure-scale, ample-figure-scale, max-figure-scale) = (0.3, 0.8, 1.2)
// The widths that text may have beside a figure.
#let side-widths = (200pt, 280pt)
#let side-gap = 20pt
#let statement-inset = 10pt

// Lines are at least as far apart as in the PPTX's fonts, and Open Sans is on average wider than Arial.
#let render-part(part, size) = {
  set text(size: size, top-edge: 1em, bottom-edge: -0.3em, hyphenate: false)
  set par(justify: false, leading: if text.lang == "zh" { 0.15em } else { 0.05em }, spacing: 0.5em)
  set list(indent: 0pt, body-indent: 0.7em, spacing: 0.5em, marker: text(fill: accent)[•])
  set enum(indent: 0pt, body-indent: 0.6em, spacing: 0.5em)
  set table(inset: (x: 0.55em, y: 0.2em))
  show table: set text(size: size)
  show table: set par(leading: 0.1em)
  show raw.where(block: true): set text(size: size)
  show raw.where(block: true): set par(leading: 0em)
  show math.equation: set text(size: 1.08em)
  show math.equation.where(block: true): it => block(width: 100%, inset: (y: 0.15em), spacing: 0.5em, it)
  if part.kind == "title" {
    text(weight: "semibold", fill: accent, part.body)
  } else if part.kind == "label" {
    align(center, text(fill: muted, part.body))
  } else if part.kind == "statement" {
    block(width: 100%, fill: accent.lighten(93%), inset: statement-inset, part.body)
  } else {
    part.body
  }
}

// Returns `part` with its font size and its height at `width`, where running text has `text-size`.
#let measure-part(part, text-size, width) = {
  if part.kind == "image" { return part + (size: text-size, width: width, height: 0pt) }
  let size = if part.kind == "label" { label-size } else { text-size * relative-sizes.at(part.kind, default: 1) }
  let inner-width = if part.kind == "formula" { 0.97 * width } else { width - 4 * statement-inset }
  for span in part.spans {
    size *= calc.min(1, inner-width / calc.max(measure(text(size: 1.08 * size, span)).width, 1pt))
  }
  if part.kind == "table" {
    let table-width = measure(render-part(part, size)).width
    let unwrapped-size = size * calc.min(1, width / table-width)
    size = if unwrapped-size >= min-unwrapped-table-size { unwrapped-size } else { calc.min(size, wrapped-table-size) }
  }
  size = calc.floor(2 * size.pt()) * 0.5pt
  part + (size: size, width: width, height: measure(render-part(part, size), width: width).height)
}

#let is-labelled(pair) = pair.map(part => part.kind) in (("image", "label"), ("label", "table"))

// Stacks `parts` in `frame`. Images share the height that the other parts leave.
#let stack-parts(parts, text-size, frame) = {
  let parts = parts.map(part => measure-part(part, text-size, frame.width))
  let gaps = parts.windows(2).map(pair => if is-labelled(pair) { 3pt } else { 0.5 * text-size })
  let free-height = frame.height - parts.map(part => part.height).sum(default: 0pt) - gaps.sum(default: 0pt)
  let image-count = parts.filter(part => part.kind == "image").len()
  let fits = free-height >= 0pt and parts.all(part => part.size >= min-size or part.kind in ("label", "code"))
  let figure-scale = max-figure-scale
  let y = frame.y
  for (index, (part, gap)) in parts.zip(gaps + (0pt,)).enumerate() {
    if part.kind == "image" {
      let natural = measure(part.body)
      let pixel = natural.width / 0.75pt
      let max-height = calc.max(free-height, 20pt) / image-count
      part.width = calc.min(frame.width, max-height * (natural.width / natural.height), pixel * max-figure-scale * 1pt)
      part.height = natural.height * (part.width / natural.width)
      figure-scale = calc.min(figure-scale, part.width.pt() / calc.min(pixel, 750))
    }
    parts.at(index) = part + (x: frame.x + (frame.width - part.width) / 2, y: y)
    y += part.height + gap
  }
  (parts: parts, fits: fits and figure-scale >= min-figure-scale, figure-scale: figure-scale, text-size: text-size)
}

// Gives some of the height that `arrangement` leaves free to the gaps above its parts.
#let spread-parts(arrangement) = {
  let parts = arrangement.parts
  let bottom = calc.max(body-frame.y, ..parts.map(part => part.y + part.height))
  let free-height = calc.max(0pt, body-frame.y + body-frame.height - bottom)
  let step = calc.min(free-height / (parts.len() + 2), 16pt)
  let shift = 0pt
  for (index, part) in parts.enumerate() {
    let follows-partner = index > 0 and is-labelled(parts.slice(index - 1, count: 2))
    if not follows-partner { shift += step }
    arrangement.parts.at(index).y += shift
  }
  arrangement
}

// Puts the figure of `parts` on the left, and the rest in a column of `text-width`.
#let split-parts(parts, text-size, text-width) = {
  let is-figure(part) = part.kind in ("image", "label")
  let figure-width = body-frame.width - text-width - side-gap
  let left = stack-parts(parts.filter(is-figure), text-size, body-frame + (width: figure-width))
  let right-frame = body-frame + (x: body-frame.x + figure-width + side-gap, width: text-width)
  let right = stack-parts(parts.filter(part => not is-figure(part)), text-size, right-frame)
  let (left-parts, right-parts) = (left.parts.rev(), right.parts.rev())
  let ordered = ()
  for part in parts { ordered.push(if is-figure(part) { left-parts.pop() } else { right-parts.pop() }) }
  left + (parts: ordered, fits: left.fits and right.fits)
}

// Returns the arrangement of `parts` in `frame` with the largest of `sizes` that fits.
#let fit-parts(parts, sizes, frame) = {
  for size in sizes {
    let arrangement = stack-parts(parts, size, frame)
    if arrangement.fits or size == sizes.last() { return arrangement }
  }
}

// Returns the arrangement of a slide's body that best trades the figure's size against the text's.
#let arrange-body(parts) = {
  let kinds = parts.map(part => part.kind)
  if kinds == ("text",) { return fit-parts(parts, (plain-text-size,) + body-sizes, body-frame) }
  if "image" not in kinds { return fit-parts(parts, body-sizes, body-frame) }
  let can-split = kinds.any(kind => kind in ("text", "formula")) and "table" not in kinds
  let candidates = ()
  for size in body-sizes.slice(0, 3) {
    candidates.push(stack-parts(parts, size, body-frame))
    if can-split { candidates += side-widths.map(width => split-parts(parts, size, width)) }
  }
  let compute-score(it) = calc.min(it.figure-scale, ample-figure-scale) + 0.015 * it.text-size.pt()
  let best = candidates.filter(it => it.fits).sorted(key: it => -compute-score(it)).at(0, default: none)
  if best == none { fit-parts(parts, body-sizes, body-frame) } else { best }
}

// `measure-part` has fitted each table already.
#let fit-table(narrowest-row, body) = align(center, body)

#let draw-part(part) = block(width: part.width, height: part.height, {
  set image(width: part.width)
  render-part(part, part.size)
})

#let slide(slide-index, title, ..parts) = page(context {
  let is-cover = slide-index == 0
  let frame = if is-cover { cover-frames.first() } else { title-frame }
  let heading-layout = fit-parts((title,), if is-cover { cover-sizes } else { title-sizes }, frame)
  let body-layout = if is-cover { fit-parts(parts.pos(), body-sizes, cover-frames.last()) } else {
    spread-parts(arrange-body(parts.pos()))
  }
  let title = heading-layout.parts.first()
  title.y += (frame.height - title.height) * if is-cover { 1 } else { 0.5 }
  let parts = (title,) + body-layout.parts
  place(hide(heading(title.body)))
  for (index, part) in parts.enumerate() {
    show table.cell.where(y: 0): cell => layout(region => {
      [#metadata((slide: slide-index, part: index, width: region.width.pt()))<column>]
      cell
    })
    place(dx: part.x, dy: part.y, draw-part(part))
  }
  [#metadata(body-layout + (parts: parts, fits: heading-layout.fits and body-layout.fits))<slide>]
})

// Returns the numbers of the `index`-th slide's layout, in points.
#let describe-slide(index, layout) = (
  fits: layout.fits,
  figure_scale: layout.figure-scale,
  text_size: layout.text-size.pt(),
  frames: layout.parts.enumerate().map(((part-index, part)) => {
    let columns = query(<column>).map(it => it.value).filter(it => it.slide == index and it.part == part-index)
    let lengths = ("x", "y", "width", "height", "size").map(key => (key, part.at(key).pt()))
    lengths.to-dict() + (column_widths: columns.map(it => it.width))
  }),
)

#let template(data, body) = {
  show: set-up-text.with(data.lang, latin-font: sans-font)
  set page(..slide-size, margin: 0pt)
  document("deck.pdf", title: data.title, date: none, {
    set page(foreground: context if counter(page).get().first() > 1 {
      set text(size: 9pt, fill: muted)
      place(bottom + left, dx: body-frame.x, dy: -10pt, data.title)
      place(bottom + right, dx: -body-frame.x, dy: -10pt, counter(page).display())
    })
    body
  })
  context {
    let layouts = query(<slide>).map(it => it.value)
    asset("layout.json", json.encode(layouts.enumerate().map(pair => describe-slide(..pair))))
    for (slide-index, layout) in layouts.enumerate() {
      for (index, part) in layout.parts.enumerate().filter(((_, part)) => part.needs-png) {
        let picture = page(width: part.width, height: part.height, context draw-part(part))
        document("part" + str(slide-index) + "-" + str(index) + ".png", picture)
      }
    }
  }
}
