local M = {}

local SERVER_STOPPED =
  '> **This page is out of date.** The server has stopped since it was made. Open it again from the model.'

---@class bnet.Page
---@field buffer integer
---@field markdown string
---@field client_id? integer The client whose server keeps the page up to date, until that stops.

---@type table<string, bnet.Page> The open pages, by the id that the server gave them.
local pages = {}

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

--- Makes the buffer of a page. Its name leaves out the title, which is a result and can go out of
--- date.
---@param id string
---@return integer
local function create_buffer(id)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'bnet://page/' .. buffer)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the page' })
  vim.api.nvim_create_autocmd('BufUnload', {
    buffer = buffer,
    once = true,
    callback = function()
      local client_id = pages[id].client_id
      local client = client_id and vim.lsp.get_client_by_id(client_id)
      pages[id] = nil
      if client then
        ---@diagnostic disable-next-line: param-type-mismatch
        client:notify('bnet/pageClosed', { id = id })
      end
    end,
  })
  return buffer
end

--- Opens a page in a split, or goes to it if it is open.
---@param id string
---@param markdown string
---@param client_id integer
function M.show(id, markdown, client_id)
  local buffer = pages[id] and pages[id].buffer or create_buffer(id)
  pages[id] = { buffer = buffer, markdown = markdown, client_id = client_id }
  M.update(id, markdown)
  local shown_in = vim.fn.win_findbuf(buffer)[1]
  if shown_in then
    vim.api.nvim_set_current_win(shown_in)
    return
  end
  local height = math.max(1, math.min(vim.api.nvim_buf_line_count(buffer), math.floor(vim.o.lines / 2)))
  local window = vim.api.nvim_open_win(buffer, true, { split = 'below', height = height })
  vim.bo[buffer].filetype = 'markdown'
  vim.wo[window][0].wrap = false
  vim.wo[window][0].conceallevel = 0
end

--- Replaces the text of a page, if it is still open.
---@param id string
---@param markdown string
function M.update(id, markdown)
  local page = pages[id]
  if not page then
    return
  end
  page.markdown = markdown
  vim.bo[page.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(page.buffer, 0, -1, true, readable(markdown))
  vim.bo[page.buffer].modifiable = false
  -- The banner of a page that is out of date may be scrolled out of sight.
  local warning = vim.startswith(markdown, '>') and '%#WarningMsg#Out of date' or ''
  for _, window in ipairs(vim.fn.win_findbuf(page.buffer)) do
    vim.wo[window][0].winbar = warning
  end
end

--- Marks the pages of a server that has stopped. No later server knows of them.
---@param client_id integer
function M.mark_out_of_date(client_id)
  for id, page in pairs(pages) do
    if page.client_id == client_id then
      page.client_id = nil
      -- A banner of the server's may promise an update, which will not come.
      local without_banner = page.markdown:gsub('^>[^\n]*\n\n', '')
      M.update(id, SERVER_STOPPED .. '\n\n' .. without_banner)
    end
  end
end

return M
