-- Divides each slide into parts, which slides.typ arranges, and writes the parts as Typst and as PPTX.

local reader = require("reader")
local writer = require("writer")

local deck = {}

-- The paragraph that follows each part and each table cell in the PPTX. pptx/package.rs splits there.
local SEPARATOR = pandoc.Para(pandoc.RawInline("openxml", "<separator/>"))
local EM_SPACE = utf8.char(0x2003)
local STATEMENT_CLASSES = pandoc.List({ "algorithm", "definition", "exercise", "theorem" })

-- Returns the only inline of `block`, looking through Spans.
local function find_sole_inline(block)
  local element = block
  while pandoc.List({ "Para", "Plain", "Span" }):includes(element.t) and #element.content == 1 do
    element = element.content[1]
  end
  return element
end

-- Writes each formula's number into its TeX, so that it is as wide in the PPTX as in the PDF.
local function inline_equation_number(span)
  if not span.classes:includes("equation") then
    return span.classes:includes("number") and pandoc.Strong(span.content) or span.content
  end
  local tex = span.content[1].text
  local number = span.attributes.number
  if number then
    -- The punctuation belongs to the chapter's sentence.
    if not tex:find("\\right%.%s*$") then
      tex = tex:gsub("([^\\])[.,;]%s*$", "%1"):gsub("([^\\])[.,;](%s*\\end{aligned}%s*)$", "%1%2")
    end
    tex = tex .. "\\qquad\\text{" .. number .. "}"
  end
  return pandoc.Math("DisplayMath", tex)
end

-- Replaces what pandoc would move to a slide of its own, or set in a size of its own.
local FLATTEN_FILTER = {
  Header = function(header)
    return pandoc.Para(pandoc.Strong(header.content))
  end,
  HorizontalRule = function()
    return {}
  end,
  Image = function(image)
    return image.caption
  end,
  BlockQuote = function(quote)
    return quote.content
  end,
  Div = function(div)
    return div.content
  end,
  Link = function(link)
    return not link.target:find("^%a[%w+.-]*:") and link.content or nil
  end,
  Table = function(element)
    return writer.list_rows(element):map(function(row)
      local inlines = pandoc.Inlines({})
      for _, cell in ipairs(row.cells) do
        inlines:extend(pandoc.utils.blocks_to_inlines(cell.contents) .. { pandoc.Str(EM_SPACE) })
      end
      return pandoc.Para(inlines)
    end)
  end,
}

-- Appends the parts of `blocks` to `parts`. Consecutive text blocks form one part of `text_kind`.
local function collect_parts(blocks, text_kind, parts)
  local open_part
  local function add_part(kind, content)
    open_part = nil
    parts:insert({ kind = kind, blocks = pandoc.Blocks(content) })
    return parts[#parts]
  end
  for _, block in ipairs(blocks) do
    local class = block.t == "Div" and block.classes[1]
    local inline = find_sole_inline(block)
    if class == "figcaption" then
      local name = pandoc.utils.blocks_to_inlines(block.content)[1]
      add_part("label", name and name.t == "Strong" and { pandoc.Para(name.content) } or block.content)
    elseif class == "provenance" then
      add_part("label", block.content)
    elseif block.t == "Div" then
      open_part = nil
      collect_parts(block.content, STATEMENT_CLASSES:includes(class) and "statement" or text_kind, parts)
    elseif inline.t == "Image" then
      local part = add_part("image", {})
      part.image = writer.save_image(inline.src)
      part.description = pandoc.utils.stringify(inline.caption)
    elseif inline.t == "Math" and inline.mathtype == "DisplayMath" and text_kind == "text" then
      add_part("formula", { block })
    elseif block.t == "Table" or block.t == "CodeBlock" then
      add_part(block.t == "Table" and "table" or "code", { block })
    else
      open_part = open_part or add_part(text_kind, {})
      open_part.blocks:extend(pandoc.Blocks({ block }):walk(FLATTEN_FILTER))
    end
  end
  return parts
end

-- Returns `part` as a Typst dictionary.
local function write_part(part)
  -- The content that cannot be wrapped.
  local spans = pandoc.List({ writer.quote_string(writer.find_longest_word(part.blocks, "")) .. "," })
  if part.kind == "table" then
    spans:insert(writer.format_narrowest_row(part.blocks[1]) .. ",")
  end
  local needs_png = part.kind == "image"
  part.blocks:walk({
    Math = function(formula)
      needs_png = true
      if formula.mathtype == "DisplayMath" then
        spans:insert(("[%s],"):format(writer.write_typst({ pandoc.Plain(formula) }, {})))
      end
    end,
  })
  local body = part.image and ("#image(%s)"):format(writer.quote_string("/" .. part.image))
    or writer.write_typst(part.blocks, {})
  local dictionary = '(kind: "%s", needs-png: %s, spans: (%s), body: [%s]),'
  return dictionary:format(part.kind, needs_png, table.concat(spans), body)
end

-- Appends the paragraphs of `part` to `blocks`, and returns what pptx/parts.rs must know about it.
local function append_pptx_part(part, blocks)
  local description = { kind = part.kind, image = part.image, description = part.description }
  if part.kind == "image" then
    return description
  elseif part.kind ~= "table" then
    blocks:extend(part.blocks .. { SEPARATOR })
    return description
  end
  local element = part.blocks[1]
  description.alignments = pandoc.List(element.colspecs):map(function(column)
    return column[1]
  end)
  local rows = writer.list_rows(element)
  description.row_count = #rows
  for _, row in ipairs(rows) do
    for index = 1, #element.colspecs do
      local cell = row.cells[index]
      blocks:extend((cell and cell.contents:walk(FLATTEN_FILTER) or {}) .. { SEPARATOR })
    end
  end
  return description
end

-- Converts `document`, which has `slides`, and writes its text to the file `document.pptx_path`.
-- Returns the Typst markup, and each slide's parts.
function deck.convert_deck(document, macros)
  local function read_blocks(html)
    return reader.read_blocks(html, macros):walk({ Span = inline_equation_number })
  end
  local markup = pandoc.List()
  local pptx_blocks = pandoc.Blocks({})
  local slides = pandoc.List()
  for index, slide in ipairs(document.slides) do
    local parts = pandoc.List({ { kind = "title", blocks = read_blocks(slide.title):walk(FLATTEN_FILTER) } })
    collect_parts(read_blocks(slide.body), "text", parts)
    markup:insert(("#slide(%d, %s)\n"):format(index - 1, table.concat(parts:map(write_part))))

    pptx_blocks:insert(pandoc.Header(1, {}))
    slides:insert(parts:map(function(part)
      return append_pptx_part(part, pptx_blocks)
    end))
    local notes = read_blocks(slide.notes):walk(FLATTEN_FILTER)
    if #notes > 0 then
      pptx_blocks:insert(pandoc.Div(notes, { class = "notes" }))
    end
  end
  local pptx = pandoc.write(pandoc.Pandoc(pptx_blocks), "pptx", { slide_level = 1 })
  assert(io.open(document.pptx_path, "wb")):write(pptx):close()
  return { typst = table.concat(markup), slides = slides }
end

return deck
