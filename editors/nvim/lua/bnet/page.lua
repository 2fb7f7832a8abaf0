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

--- Markdown as it reads best unrendered: without escapes, and with its tables aligned.
---@param markdown string
---@return string[]
local function readable(markdown)
  local lines, rows = {}, {}
  for line in vim.gsplit(vim.trim(markdown) .. '\n', '\n') do
    if vim.startswith(line, '|') then
      -- An escaped bar belongs to its cell.
      local cells = vim.fn.split((line:gsub('`', '')), [[\\\@<!|]])
      table.insert(
        rows,
        vim.tbl_map(function(cell)
          return (cell:gsub('\\(%p)', '%1'))
        end, cells)
      )
    else
      vim.list_extend(lines, aligned(rows))
      table.insert(lines, (line:gsub('\\(%p)', '%1')))
      rows = {}
    end
  end
  return vim.list_slice(lines, 1, #lines - 1)
end

--- Opens a page of the server's in a split.
---@param title string
---@param markdown string
function M.show(title, markdown)
  local name = 'bnet://' .. title
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(buffer) == name then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end
  local page = vim.api.nvim_create_buf(false, true)
  local lines = readable(markdown)
  vim.api.nvim_buf_set_name(page, name)
  vim.api.nvim_buf_set_lines(page, 0, -1, true, lines)
  local height = math.max(1, math.min(#lines, math.floor(vim.o.lines / 2)))
  local window = vim.api.nvim_open_win(page, true, { split = 'below', height = height })
  vim.bo[page].filetype = 'markdown'
  vim.bo[page].modifiable = false
  vim.bo[page].bufhidden = 'wipe'
  vim.wo[window][0].wrap = false
  vim.wo[window][0].conceallevel = 0
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = page, desc = 'Close the page' })
end

return M
