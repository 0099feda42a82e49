// A homework sheet, or its key if `data.key_notice` is set.

#import "/common.typ": *

#let key-color = rgb("#b3261e")
#let material-title = state("material-title")

// An exercise, with the blocks that it cites and its solution. Either of those may be `none`.
#let problem(question, material, answer) = {
  v(2em, weak: true)
  keep-together(max-height: 170mm, {
    question
    if material != none {
      block(width: 100%, stroke: 0.5pt + rule-color, inset: 0.9em, radius: 2pt, {
        block-title(context text(fill: muted, material-title.get()))
        material
      })
    }
  })
  answer
}

// Returns `label`, in which a word that might be wider than the page can break anywhere.
#let break-long-words(label) = {
  show regex("[\p{Latin}\p{Cyrillic}\p{Greek}\d_.@]{30,}"): word => word.text.clusters().map(box).join()
  label
}

#let template(data, body) = {
  let is-key = data.key_notice != none
  let student = (data.name, data.id).filter(part => part != "").join(" · ")
  set document(date: none, title: (data.key_notice, data.title, student).filter(part => part != none).join(" · "))
  show: set-up-text.with(data.lang)
  set page(
    paper: "a4",
    margin: (x: 24mm, top: 30mm, bottom: 26mm),
    // Every page of a key says what it is, also in greyscale.
    header: if is-key {
      block(width: 100%, fill: key-color, inset: 0.6em, align(center, sans(fill: white, weight: "bold", data.key_notice)))
    },
    footer: sans(size: 0.75em, fill: muted, grid(
      columns: (1fr, auto),
      column-gutter: 1em,
      break-long-words(data.title + " · " + student), context counter(page).display("1 / 1", both: true),
    )),
  )
  material-title.update(data.cited_material)
  block(width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 0.9em), {
    set par(justify: false)
    if data.course != "" { block(sans(size: 0.9em, fill: muted, data.course)) }
    block(sans(size: 1.7em, weight: "semibold", data.title))
    block(sans(weight: "semibold", break-long-words(student)))
    if data.instructions != "" { block(data.instructions) }
  })
  body
}
