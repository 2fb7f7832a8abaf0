local M = {}

local SERVER_STOPPED =
  '> **This page is out of date.** The server has stopped since it was made. Open it again from the model.'

---@class bnet.Button
---@field title string
---@field place? { table: integer, row: integer } Without a row, it stands under the title.
---@field command? lsp.Command A page that is out of date has no commands.

---@class bnet.Picture
---@field title string
---@field svg string

---@class bnet.PageContent
---@field id string
---@field markdown string
---@field buttons bnet.Button[]
---@field pictures bnet.Picture[]

---@class bnet.Page
---@field buffer integer
---@field content bnet.PageContent
---@field targets table<integer, (bnet.Button|bnet.Picture)[]> What Enter offers on each line.
---@field client_id? integer The client whose server keeps the page up to date, until that stops.

---@type table<string, bnet.Page> The open pages, by the id that the server gave them.
local pages = {}

local namespace = vim.api.nvim_create_namespace('bnet.page')

--- Runs a button, or opens a picture in the system's viewer.
---@param page bnet.Page
---@param target bnet.Button|bnet.Picture
local function activate(page, target)
  local client = page.client_id and vim.lsp.get_client_by_id(page.client_id)
  if target.svg then
    local file = vim.fn.tempname() .. '.svg'
    vim.fn.writefile(vim.split(target.svg, '\n'), file)
    local _, problem = vim.ui.open(file)
    if problem then
      vim.notify(('bnet: %s (%s)'):format(problem, file), vim.log.levels.ERROR)
    end
  elseif client and target.command then
    client:exec_cmd(target.command, { bufnr = page.buffer })
  else
    vim.notify('bnet: this page is out of date.', vim.log.levels.WARN)
  end
end

--- Activates what the cursor's line has. If it has several things, the user chooses.
---@param page bnet.Page
local function press_enter(page)
  local targets = page.targets[vim.fn.line('.')] or {}
  if #targets == 1 then
    activate(page, targets[1])
  elseif #targets > 1 then
    local options = {
      kind = 'bnet',
      format_item = function(target)
        return target.title
      end,
    }
    vim.ui.select(targets, options, function(target)
      if target then
        activate(page, target)
      end
    end)
  end
end

--- Names the buttons and pictures of each line after its end.
---@param page bnet.Page
local function draw_targets(page)
  vim.api.nvim_buf_clear_namespace(page.buffer, namespace, 0, -1)
  for line, targets in pairs(page.targets) do
    local labels = {}
    for _, target in ipairs(targets) do
      local highlight = (target.svg or target.command) and 'BnetButton' or 'Comment'
      vim.list_extend(labels, { { ' ' }, { ('[↵ %s]'):format(target.title), highlight } })
    end
    vim.api.nvim_buf_set_extmark(page.buffer, namespace, line - 1, 0, { virt_text = labels })
  end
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
  vim.keymap.set('n', '<CR>', function()
    press_enter(pages[id])
  end, { buffer = buffer, desc = 'Press the button of this line' })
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
---@param content bnet.PageContent
---@param client_id integer
function M.show(content, client_id)
  local id = content.id
  local buffer = pages[id] and pages[id].buffer or create_buffer(id)
  pages[id] = { buffer = buffer, content = content, targets = {}, client_id = client_id }
  M.update(content)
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
---@param content bnet.PageContent
function M.update(content)
  local page = pages[content.id]
  if not page then
    return
  end
  for _, button in ipairs(content.buttons) do
    button.place = button.place ~= vim.NIL and button.place or nil
    button.command = button.command ~= vim.NIL and button.command or nil
  end
  local lines, targets = require('bnet.page_text').lay_out(content)
  page.content, page.targets = content, targets
  vim.bo[page.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(page.buffer, 0, -1, true, lines)
  vim.bo[page.buffer].modifiable = false
  draw_targets(page)
  -- The banner of a page that is out of date may be scrolled out of sight.
  local warning = vim.startswith(content.markdown, '>') and '%#WarningMsg#Out of date' or ''
  for _, window in ipairs(vim.fn.win_findbuf(page.buffer)) do
    vim.wo[window][0].winbar = warning
  end
end

--- Marks the pages of a server that has stopped. No later server knows of them.
---@param client_id integer
function M.mark_out_of_date(client_id)
  for _, page in pairs(pages) do
    if page.client_id == client_id then
      page.client_id = nil
      -- A banner of the server's may promise an update, which will not come.
      local without_banner = page.content.markdown:gsub('^>[^\n]*\n\n', '')
      page.content.markdown = SERVER_STOPPED .. '\n\n' .. without_banner
      for _, button in ipairs(page.content.buttons) do
        button.command = nil
      end
      M.update(page.content)
    end
  end
end

return M
