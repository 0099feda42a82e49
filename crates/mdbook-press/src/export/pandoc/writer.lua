-- Writes blocks as Typst markup that calls the functions of common.typ.

local writer = {}

local MAX_NAME_LENGTH = 16
-- pandoc writes an `\operatorname` as plain text. These mark such names, which then get Typst's `op`.
local OPERATOR_PREFIX, LIMITS_PREFIX = "PRESSOPERATOR", "PRESSLIMITS"

-- The function of common.typ or book.typ for each class of Div.
local BLOCK_FUNCTIONS = {
  admonition = "admonition",
  algorithm = "statement",
  ["chapter-title"] = "chapter-title",
  definition = "statement",
  exercise = "exercise",
  figcaption = "caption",
  figure = "captioned-figure",
  float = "floating",
  glossary = "glossary",
  lab = "admonition",
  omission = "omission",
  part = "part",
  provenance = "provenance",
  solution = "solution",
  sticky = "keep-with-next",
  summary = "block-title",
  table = "captioned-table",
  theorem = "statement",
  unbroken = "keep-together",
}

-- Returns `text` as a Typst string literal.
function writer.quote_string(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("%c", " ") .. '"'
end

local function create_raw_inline(markup)
  return pandoc.RawInline("typst", markup)
end

-- pandoc does not escape Typst's shorthands for dashes, minus signs and ellipses, nor a list
-- marker at the start of a table cell.
local function quote_shorthands(word)
  if word.text:find("%-[-?%d]") or word.text:find("...", 1, true) or word.text:find("^%d+%.$") then
    return create_raw_inline("#" .. writer.quote_string(word.text) .. ";")
  end
end

-- Returns the path of the image `source`, after saving it to a file if it is a data URI.
function writer.save_image(source)
  if not source:find("^data:") then
    return source
  end
  local media_type, content = pandoc.mediabag.fetch(source)
  local path = ("images/%s.%s"):format(pandoc.utils.sha1(content), media_type:match("/(%a+)"))
  assert(io.open(path, "wb")):write(content):close()
  return path
end

function writer.list_rows(element)
  local rows = pandoc.List(element.head.rows):clone()
  for _, body in ipairs(element.bodies) do
    rows:extend(body.body)
  end
  return rows
end

-- Returns the longest run of `blocks` within which no line can break, or `longest` if that is longer.
function writer.find_longest_word(blocks, longest)
  local function visit(element)
    for word in element.text:gmatch("[%w_.,%%]+") do
      longest = #word > #longest and word or longest
    end
  end
  blocks:walk({ Str = visit, Code = visit })
  return longest
end

-- Returns Typst code for a line as wide as the table `element` with every cell wrapped.
function writer.format_narrowest_row(element)
  local words = pandoc.List()
  for _, row in ipairs(writer.list_rows(element)) do
    for index, cell in ipairs(row.cells) do
      words[index] = writer.find_longest_word(cell.contents, words[index] or "")
    end
  end
  return ("join-cells(%s)"):format(table.concat(words:map(writer.quote_string), ", "))
end

-- Returns the filter for one document. `anchors` maps each of its ids to a section number or "".
local function create_filter(anchors)
  local filter = {}
  local labelled_ids = {}

  local function format_label(id)
    if not anchors[id] or labelled_ids[id] then
      return ""
    end
    labelled_ids[id] = true
    return ("#label(%s);"):format(writer.quote_string(id))
  end

  local function wrap_inlines(call, inlines, label)
    local opening = pandoc.Inlines(create_raw_inline("#" .. call .. "["))
    return opening .. inlines .. { create_raw_inline("];" .. (label or "")) }
  end

  function filter.Span(span)
    if span.classes:includes("equation") then
      local number = span.attributes.number
      return wrap_inlines(("equation(%s)"):format(number and writer.quote_string(number) or "none"), span.content)
    elseif span.classes:includes("number") then
      return wrap_inlines("item-name", span.content)
    elseif span.classes:includes("mark") then
      return wrap_inlines("highlight", span.content)
    end
    local label = format_label(span.identifier)
    return label == "" and span.content or { create_raw_inline("#metadata(none)" .. label) } .. span.content
  end

  function filter.Math(formula)
    formula.text = formula.text:gsub("\\operatorname{", "%0" .. OPERATOR_PREFIX)
    formula.text = formula.text:gsub("\\operatorname%*{", "%0" .. LIMITS_PREFIX)
    return formula
  end

  function filter.Link(link)
    if link.target:find("^%a[%w+.-]*:") then
      return wrap_inlines(("link(%s)"):format(writer.quote_string(link.target)), link.content)
    end
    -- A name such as "Chapter 4" stays on one line.
    local text = pandoc.utils.stringify(link.content)
    local is_name = text:find("%d") and utf8.len(text) <= MAX_NAME_LENGTH
    local content = is_name and wrap_inlines("box", link.content) or link.content
    local id = link.target:match("^#(.*)")
    if not anchors[id] then
      return content
    end
    local call = ("reference(%s, %s)"):format(writer.quote_string(id), writer.quote_string(anchors[id]))
    return wrap_inlines(call, content)
  end

  function filter.Image(image)
    local path = writer.quote_string(writer.save_image(image.src))
    local description = writer.quote_string(pandoc.utils.stringify(image.caption))
    local width = (image.attributes.width or ""):match("^(%d+)p?x?$") or "none"
    return create_raw_inline(("#picture(%s, %s, %s);"):format(path, description, width))
  end

  function filter.Header(header)
    local number = writer.quote_string(anchors[header.identifier] or "")
    local call = ("section(%d, %s)"):format(header.level, number)
    return pandoc.Plain(wrap_inlines(call, header.content, format_label(header.identifier)))
  end

  function filter.Div(div)
    local name = BLOCK_FUNCTIONS[div.classes[1]]
    local label = format_label(div.identifier)
    if not name and label == "" then
      return div.content
    end
    local opening = pandoc.RawBlock("typst", ("#%s["):format(name or "block"))
    return { opening } .. div.content .. { pandoc.RawBlock("typst", "]" .. label) }
  end

  function filter.Table(element)
    element.attr = pandoc.Attr("", { "typst:no-figure" })
    local opening = ("#fit-table(%s)["):format(writer.format_narrowest_row(element))
    return { pandoc.RawBlock("typst", opening), element, pandoc.RawBlock("typst", "]") }
  end

  return filter
end

-- Returns `blocks` as Typst markup. Only links to the ids in `anchors` stay links.
function writer.write_typst(blocks, anchors)
  local filter = create_filter(anchors)
  local document = pandoc.Pandoc(pandoc.Blocks(blocks):walk(filter):walk({ Str = quote_shorthands }))
  local markup = pandoc.write(document, "typst-smart", { wrap_text = "none" })
  markup = markup:gsub('"' .. OPERATOR_PREFIX .. '(.-)"', ' op("%1")')
  return (markup:gsub('"' .. LIMITS_PREFIX .. '(.-)"', ' op("%1", limits: #true)'))
end

return writer
