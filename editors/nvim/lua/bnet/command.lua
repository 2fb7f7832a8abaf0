--- The command :Bnet. The server does the work, and tells the user the result.
local M = {}

--- The server's names, but for `start`, which works on any file.
local ACTIONS = {
  'attractors',
  'calibrate',
  'compare',
  'compare-saved',
  'export',
  'fates',
  'phenotypes',
  'record-phenotypes',
  'repair',
  'report',
  'screen',
  'start',
}

---@param message string
---@return nil
local function fail(message)
  vim.notify('bnet: ' .. message, vim.log.levels.ERROR)
end

--- Starts a model from a file, which need not be open. The server may not be running yet.
---@param file string
---@return nil
local function start_model(file)
  local path = vim.fn.fnamemodify(vim.fs.normalize(file, { expand_env = false }), ':p')
  local command = { command = 'bnet.start', arguments = { { uri = vim.uri_from_fname(path) } } }
  local config = vim.tbl_extend('force', vim.lsp.config.bnet, { root_dir = vim.fn.getcwd() })
  local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  local client = id and vim.lsp.get_client_by_id(id)
  local is_ready = client and vim.wait(10000, function()
    return client.initialized == true
  end)
  if not client or not is_ready then
    return fail('the server did not start. See :checkhealth bnet.')
  end
  client:request('workspace/executeCommand', command)
end

--- The window of the model: this one, or another in the tab page if this one shows a page.
---@return integer?
local function model_window()
  for _, window in ipairs({ vim.api.nvim_get_current_win(), unpack(vim.api.nvim_tabpage_list_wins(0)) }) do
    if vim.bo[vim.api.nvim_win_get_buf(window)].filetype == 'bnet' then
      return window
    end
  end
  return nil
end

---@param action string
---@param argument? string
---@return nil
local function ask(action, argument)
  local window = model_window()
  local buffer = window and vim.api.nvim_win_get_buf(window)
  local client = buffer and vim.lsp.get_clients({ name = 'bnet', bufnr = buffer })[1]
  if not client then
    return fail('this needs an open model. If one is open, see :checkhealth bnet.')
  end
  local cursor = vim.lsp.util.make_position_params(window, client.offset_encoding)
  local question = { uri = cursor.textDocument.uri, position = cursor.position, action = action, argument = argument }
  client:request('workspace/executeCommand', { command = 'bnet.ask', arguments = { question } }, nil, buffer)
end

---@param words string[] The action, then the words of its argument.
function M.run(words)
  local action = words[1]
  local argument = words[2] and table.concat(words, ' ', 2)
  if not vim.list_contains(ACTIONS, action) then
    fail(('there is no action "%s". Choose among %s.'):format(action, table.concat(ACTIONS, ', ')))
  elseif action == 'start' then
    start_model(argument or vim.api.nvim_buf_get_name(0))
  else
    ask(action, argument)
  end
end

---@param typed string The word that is being completed.
---@param line string
---@return string[]
function M.complete(typed, line)
  local action = line:match('^%S+%s+(%S+)%s')
  if action then
    return action == 'start' and vim.fn.getcompletion(typed, 'file') or {}
  end
  return vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, ACTIONS)
end

return M
