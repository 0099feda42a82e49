-- Marks the blocks of a chapter for book.typ: which float, which are indented, and which stay together.

local writer = require("writer")

local chapter = {}

-- The length, in bytes, up to which a paragraph moves to the next page with the block it introduces.
local MAX_INTRODUCTION_LENGTH = 360
-- The number of lines up to which a listing moves to the next page with its file name.
local MAX_LISTING_LINE_COUNT = 20
-- The number of rows up to which a table without a caption stays on one page.
local MAX_UNBROKEN_ROW_COUNT = 10

local function has_class(element, class)
  return element ~= nil and element.classes ~= nil and element.classes[1] == class
end

-- Returns whether `block` is a paragraph with a display formula at `index`, which may be negative.
local function has_equation_at(block, index)
  local inline = block and block.t == "Para" and block.content:at(index)
  -- The formula's anchors enclose it.
  while inline and inline.t == "Span" and not has_class(inline, "equation") do
    inline = inline.content:at(-1)
  end
  return inline and inline.t == "Span"
end

-- Returns whether `block` starts a paragraph of text, and does not continue one around a display formula.
local function starts_paragraph(block, previous_block)
  local is_text = block.t == "Para" and #block.content > 0 and block.content[1].t ~= "Image"
  return is_text and not has_equation_at(block, 1) and not has_equation_at(previous_block, -1)
end

local function is_code(block)
  return block ~= nil and (block.t == "CodeBlock" or has_class(block, "listing") or has_class(block, "snippet"))
end

local function wrap_block(block, class)
  return pandoc.Div({ block }, { class = class })
end

-- Keeps a short listing with its file name, and a short paragraph with the code or the formula that follows it.
local function attach_to_next(blocks)
  return blocks:map(function(block, index)
    if block.t == "Div" then
      block.content = attach_to_next(block.content)
      return block
    end
    local next_block = blocks[index + 1]
    local is_introduction = block.t == "Para"
      and (is_code(next_block) or has_equation_at(next_block, 1))
      and #pandoc.utils.stringify(block) <= MAX_INTRODUCTION_LENGTH
    local is_short_listing = block.t == "CodeBlock"
      and has_class(next_block, "provenance")
      and select(2, block.text:gsub("\n", "")) < MAX_LISTING_LINE_COUNT
    if is_introduction or is_short_listing then
      return wrap_block(block, "sticky")
    end
    return block
  end)
end

-- Returns `blocks`, a whole chapter, with calls of the functions of book.typ.
function chapter.mark_blocks(blocks)
  local has_title = false
  local marked = pandoc.Blocks({})
  for index, block in ipairs(blocks) do
    if block.t == "Header" and block.level == 1 and not has_title then
      has_title = true
      block = wrap_block(block, "chapter-title")
    elseif has_class(block, "figure") then
      block = wrap_block(block, "float")
    elseif block.t == "Table" and #writer.list_rows(block) <= MAX_UNBROKEN_ROW_COUNT then
      block = wrap_block(block, "unbroken")
    elseif starts_paragraph(block, blocks[index - 1]) then
      block = pandoc.Para({ pandoc.RawInline("typst", "#indent;") } .. block.content)
    end
    marked:insert(block)
  end
  return attach_to_next(marked)
end

return chapter
