--- Lays a page out as lines of text.
local M = {}

--- Pads the cells of a table to their columns' widths.
---@param rows string[][]
---@return string[]
local function aligned(rows)
  ---@type integer[]
  local widths = {}
  for _, cells in ipairs(rows) do
    for column, cell in ipairs(cells) do
      widths[column] = math.max(widths[column] or 0, vim.fn.strdisplaywidth(cell))
    end
  end
  return vim.tbl_map(function(cells)
    local line = '|'
    for column, cell in ipairs(cells) do
      line = line .. cell .. (' '):rep(widths[column] - vim.fn.strdisplaywidth(cell)) .. '|'
    end
    return line
  end, rows)
end

---@param markdown string
---@return string
local function unescaped(markdown)
  return (markdown:gsub('\\(%p)', '%1'))
end

--- Markdown as it reads best unrendered: without escapes, and with its tables aligned.
---@param markdown string
---@return string[] lines
---@return integer[] first_rows For each table, the line of the first row below its header.
local function readable(markdown)
  local lines, rows, first_rows = {}, {}, {}
  for line in vim.gsplit(vim.trim(markdown) .. '\n', '\n') do
    if vim.startswith(line, '|') then
      if #rows == 0 then
        table.insert(first_rows, #lines + 3)
      end
      -- An escaped bar belongs to its cell.
      local cells = vim.fn.split((line:gsub('`', '')), [[\\\@<!|]])
      table.insert(rows, vim.tbl_map(unescaped, cells))
    else
      vim.list_extend(lines, aligned(rows))
      table.insert(lines, unescaped(line))
      rows = {}
    end
  end
  return vim.list_slice(lines, 1, #lines - 1), first_rows
end

--- The lines of a page, and the buttons and pictures of each line. They are not written into the
--- text, so that nothing in the user's files can pass for one.
---@param content bnet.PageContent
---@return string[]
---@return table<integer, (bnet.Button|bnet.Picture)[]>
function M.lay_out(content)
  local lines, first_rows = readable(content.markdown)
  local title = 1
  while lines[title] and not vim.startswith(lines[title], '# ') do
    title = title + 1
  end
  title = lines[title] and title or 1
  local targets = { [title] = {} }
  for _, button in ipairs(content.buttons) do
    local line = button.place and first_rows[button.place.table + 1] + button.place.row or title
    targets[line] = targets[line] or {}
    table.insert(targets[line], button)
  end
  vim.list_extend(targets[title], content.pictures)
  return lines, targets
end

return M
