// The book on paper: cover, contents, parts, chapters and running heads.

#import "/common.typ": *

// Parts and chapters are both top-level bookmarks, since the last chapters belong to no part.
#let part-heading = heading.where(level: 1, supplement: [part])
#let chapter-heading = heading.where(level: 1, supplement: [section])

#let part(body) = page(header: none, footer: none, {
  v(30%)
  heading(level: 1, supplement: [part], body)
})

// The title floats too, so that no figure can rise above it.
#let chapter-title(body) = place(top, float: true, clearance: 12mm, block(width: 100%, body))

// A figure moves to the nearer edge of its page or, if it does not fit, to the top of the next.
#let floating(body) = place(auto, float: true, clearance: 1.8em, body)

#let keep-with-next(body) = block(width: 100%, sticky: true, body)

// A Chinese paragraph starts two characters in.
#let indent = context if text.lang == "zh" { h(2em) }

#let render-cover(data) = page(header: none, footer: none, {
  set par(justify: false)
  set text(hyphenate: false)
  v(2fr)
  block(sans(size: 30pt, weight: "semibold", fill: accent, data.title))
  line(length: 100%, stroke: 1pt + accent)
  block(above: 1.5em, text(size: 12pt, data.description))
  v(1fr)
  for line in (data.course, data.authors).filter(line => line != "") {
    block(above: 1.6em, sans(size: 16pt, line))
  }
  v(3fr)
  sans(size: 10pt, fill: muted, data.edition)
})

#let render-contents() = page(numbering: "i", columns: 2, {
  show outline: set heading(bookmarked: true, supplement: [section])
  show heading: it => place(top, scope: "parent", float: true, it)
  set text(size: 0.88em, hyphenate: false)
  set par(justify: false, leading: 0.58em)
  show link: set text(fill: black)
  set outline.entry(fill: repeat(gap: 0.4em, text(fill: muted)[.]))
  show outline.entry.where(level: 1): set outline.entry(fill: none)
  show outline.entry.where(level: 1): it => block(above: 1.5em, sticky: true, {
    if it.element.supplement == [part] {
      link(it.element.location(), sans(weight: "semibold", fill: accent, it.body()))
    } else {
      text(weight: "semibold", it)
    }
  })
  outline(depth: 2, indent: 1.2em)
})

#let format-heading(entry) = {
  if entry.numbering != none { (entry.numbering)() + h(0.7em) }
  entry.body
}

// Names the chapter on even pages, and the section on odd ones. A chapter's first page has no head.
#let render-running-head() = context {
  let page-number = here().page()
  let headings = query(heading.where(level: 1).or(heading.where(level: 2)))
  let started = headings.filter(entry => entry.location().page() <= page-number)
  let chapter = started.rev().find(entry => entry.level == 1)
  if chapter == none or chapter.location().page() == page-number { return }
  let number = counter(page).display()
  let cells = if calc.even(page-number) {
    (number, h(1fr), format-heading(chapter))
  } else {
    (format-heading(started.last()), h(1fr), number)
  }
  set par(justify: false)
  block(width: 100%, stroke: (bottom: 0.4pt + rule-color), inset: (bottom: 5pt), {
    sans(size: 8pt, fill: muted, cells.join())
  })
}

#let render-page-number() = context {
  let page-number = here().page()
  if query(chapter-heading).any(entry => entry.location().page() == page-number) {
    align(center, sans(size: 8pt, fill: muted, counter(page).display()))
  }
}

#let template(data, body) = {
  set document(title: data.title, author: data.authors, date: none)
  show: set-up-text.with(data.lang)
  set page(paper: data.paper, margin: (inside: 30mm, outside: 25mm, top: 27mm, bottom: 25mm))
  set text(costs: (widow: 300%, orphan: 300%))

  show heading: set par(justify: false, leading: 0.5em)
  show heading: set text(font: list-fonts(sans-font, data.lang), size: 10.5pt, weight: "semibold", hyphenate: false)
  show heading: it => block(above: 1.9em, below: 1.05em, sticky: true, format-heading(it))
  set heading(supplement: [section])
  show part-heading: set text(size: 26pt, fill: accent)
  show chapter-heading: set text(size: 22pt)
  show heading.where(level: 2): set text(size: 13pt)
  show chapter-heading: it => {
    block(inset: (top: 14mm), below: 12mm, {
      if it.numbering != none {
        block(below: 0.8em, text(size: 12pt, fill: accent, data.chapter_format.replace("{}", (it.numbering)())))
      }
      it.body
    })
  }

  render-cover(data)
  render-contents()
  set page(numbering: "1", header: render-running-head(), footer: render-page-number())
  body
}
