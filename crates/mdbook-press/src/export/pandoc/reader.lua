-- Reads a fragment's HTML into pandoc's AST, with formulas as math and macros defined.

local reader = {}

-- The TeX of each formula read so far. A comment in the rewritten TeX has its index.
local original_formulas = {}

local SUPERSCRIPTS = { ["⁻"] = "-" }
for digit, code in ipairs({ utf8.codepoint("⁰¹²³⁴⁵⁶⁷⁸⁹", 1, -1) }) do
  SUPERSCRIPTS[utf8.char(code)] = tostring(digit - 1)
end

-- Returns the `\newcommand` definitions of `macros` if `tex` uses one of them.
local function define_macros(tex, macros)
  local is_needed = false
  for name in tex:gmatch("\\%a+") do
    is_needed = is_needed or macros[name] ~= nil
  end
  if not is_needed then
    return ""
  end
  local definitions = pandoc.List()
  for name, expansion in pairs(macros) do
    local argument_count = 0
    for digit in expansion:gmatch("#(%d)") do
      argument_count = math.max(argument_count, tonumber(digit))
    end
    definitions:insert(("\\newcommand{%s}[%d]{%s}"):format(name, argument_count, expansion))
  end
  return table.concat(definitions) .. "\n"
end

-- Returns `tex` with its `\tag`s removed or written out, and the number of a formula that has one.
local function extract_number(tex)
  local environment = tex:match("^\\begin{(%a+)%*}")
  local has_rows = environment == "align" or environment == "alignat" or environment == "gather"
  local separator = environment == "gather" and " " or " && "
  local number
  tex = tex:gsub("\\tag(%*?)(%b{})", function(star, group)
    local text = group:sub(2, -2)
    text = star == "" and "(" .. text .. ")" or text
    if has_rows then
      return separator .. "\\qquad\\text{" .. text .. "}"
    end
    number = text
    return ""
  end)
  return tex, number
end

-- Returns `tex`, which starts with a number such as `3{,}000`, with that number as text.
-- Otherwise Typst would put a space after each comma.
local function group_digits(tex)
  local length = #tex:gsub("{,}", "___"):match("^[%d._]*%d")
  return "\\text{" .. tex:sub(1, length):gsub("{,}", ",") .. "}" .. tex:sub(length + 1)
end

-- Returns `tex` with Unicode exponents, as in `10⁻⁴`, written as TeX superscripts.
local function rewrite_superscripts(tex)
  local marked = tex:gsub(utf8.charpattern, function(character)
    return SUPERSCRIPTS[character] and "\1" .. SUPERSCRIPTS[character] .. "\2"
  end)
  return (marked:gsub("\2\1", ""):gsub("\1(.-)\2", "^{%1}"))
end

-- Rewrites the forms that a template's values take in `tex`, where pandoc reads them otherwise than KaTeX.
local function rewrite_values(tex)
  local function rewrite_math(math_part)
    return (rewrite_superscripts(math_part):gsub("%d+{,}%d[%d.{,}]*", group_digits))
  end
  -- pandoc rejects a `\text` within another, and skips the space after an escaped character.
  local function rewrite_text(group)
    return (group:gsub("\\text{(\\text%a+)}", "%1{}"):gsub("{,}", ","):gsub("(\\[#$%%&_\3\4]) ", "%1\\ "))
  end
  -- Escaped braces are hidden, so that `%b{}` finds the end of each group.
  local hidden = tex:gsub("\\.", { ["\\{"] = "\\\3", ["\\}"] = "\\\4" })
  local rewritten = (hidden .. "\\text{}"):gsub("(.-)(\\text%a*)(%b{})", function(math_part, command, group)
    return rewrite_math(math_part) .. command .. rewrite_text(group)
  end)
  return (rewritten:sub(1, -#"\\text{}" - 1):gsub("[\3\4]", { ["\3"] = "{", ["\4"] = "}" }))
end

-- Removes the lines of Rust `code` that mdBook hides.
local function remove_hidden_lines(code)
  return (code .. "\n")
    :gsub("[^\n]*\n", function(line)
      return (line:find("^%s*# ") or line:find("^%s*#\n")) and "" or line
    end)
    :sub(1, -2)
end

local function use_letters_for_substeps(steps)
  steps.content = steps.content:map(function(step)
    return step:walk({
      OrderedList = function(substeps)
        substeps.style = "LowerAlpha"
        return substeps
      end,
    })
  end)
  return steps
end

-- Returns the TeX that `read_blocks` rewrote as `tex`.
function reader.find_original_tex(tex)
  return original_formulas[tonumber(tex:match("%%formula (%d+)\n"))] or tex
end

-- Returns the blocks of `html`. A display formula is a Span of class `equation` around its Math,
-- with any `number` as an attribute.
function reader.read_blocks(html, macros)
  local function convert_formula(code)
    local is_display = code.classes:includes("display-tex")
    if not is_display and not code.classes:includes("inline-tex") then
      return nil
    end
    local tex, number = extract_number(code.text)
    table.insert(original_formulas, code.text)
    tex = ("%s%%formula %d\n%s"):format(define_macros(tex, macros), #original_formulas, rewrite_values(tex))
    if not is_display then
      return pandoc.Math("InlineMath", tex)
    end
    return pandoc.Span(pandoc.Math("DisplayMath", tex), { class = "equation", number = number })
  end

  local filter = { Code = convert_formula }
  function filter.CodeBlock(block)
    local language = (block.classes[1] or ""):match("^[%w+-]*")
    local code = language == "rust" and remove_hidden_lines(block.text) or block.text
    return pandoc.CodeBlock(code, { class = language })
  end
  function filter.Div(div)
    if div.classes[1] == "output" then
      -- Its label is its title.
      div.content[1] = pandoc.Div(pandoc.Plain(pandoc.utils.stringify(div.content[1])), { class = "summary" })
    elseif div.classes[1] == "algorithm" then
      return div:walk({ OrderedList = use_letters_for_substeps })
    end
    return div
  end
  function filter.Table(element)
    for _, column in ipairs(element.colspecs) do
      column[1] = column[1] == "AlignDefault" and "AlignLeft" or column[1]
      column[2] = nil
    end
    return element
  end
  return pandoc.read(html, "html-auto_identifiers").blocks:walk(filter)
end

return reader
