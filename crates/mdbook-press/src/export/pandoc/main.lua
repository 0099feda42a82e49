-- `pandoc lua main.lua REQUEST`: converts the documents in the JSON file REQUEST, and prints a JSON
-- list with each one's `output`, and the `errors` of the formulas that pandoc cannot convert.

local chapter = require("chapter")
local deck = require("deck")
local reader = require("reader")
local writer = require("writer")

local request = pandoc.json.decode(assert(io.open(arg[1])):read("a"), false)

local function convert_document(document)
  if document.slides then
    return deck.convert_deck(document, request.macros)
  end
  local blocks = reader.read_blocks(document.html, request.macros)
  return writer.write_typst(document.is_chapter and chapter.mark_blocks(blocks) or blocks, document.anchors)
end

local results = pandoc.List()
for _, document in ipairs(request.documents) do
  local messages, output = pandoc.log.silence(function()
    return convert_document(document)
  end)
  local errors = pandoc.List()
  for _, message in ipairs(messages) do
    local fields = pandoc.json.decode(pandoc.json.encode(message), false)
    if fields.type == "CouldNotConvertTeXMath" then
      errors:insert(reader.find_original_tex(fields.contents))
    end
  end
  results:insert({ output = output, errors = errors })
end
print(pandoc.json.encode(results))
