--- Types a model key by key into a second Neovim that has completion on, and compares the saved
--- text. A script cannot wait for a menu in its own Neovim, since Insert mode ends with the keys
--- that it feeds.
package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path
local t = require('harness')

--- The menu opens on letters too, as `:help lsp-autocompletion` suggests.
local CONFIGURATION = [[
  vim.o.swapfile = false
  vim.api.nvim_create_autocmd('LspAttach', {
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      client.server_capabilities.completionProvider.triggerCharacters = vim.split('=ABCDEFGRcdfiktxy12', '')
      vim.lsp.completion.enable(true, client.id, event.buf, { autotrigger = true })
    end,
  })
]]

--- At each `~` the typist waits for the menu.
---@param keys string
---@param command string Runs once the model is open.
---@return string saved
local function type_model(keys, command)
  local plugin = 'set runtimepath^=' .. vim.fn.fnameescape(t.root .. '/editors/nvim')
  local editor = vim.fn.jobstart(
    { vim.v.progpath, '--clean', '--embed', '--headless', '--cmd', plugin },
    { rpc = true }
  )
  ---@param expression string
  local function wait_for(expression)
    t.eventually(function()
      return tostring(vim.rpcrequest(editor, 'nvim_eval', expression))
    end, '^1$')
  end
  local file = vim.fn.tempname() .. '.bnet'
  vim.rpcrequest(editor, 'nvim_exec_lua', CONFIGURATION, {})
  vim.rpcrequest(editor, 'nvim_command', 'edit ' .. file .. ' | ' .. command)
  wait_for([[luaeval('#vim.lsp.get_clients({ bufnr = 0 })')]])
  vim.rpcrequest(editor, 'nvim_input', 'i')
  for key in keys:gmatch('.') do
    if key == '~' then
      wait_for('pumvisible()')
    else
      vim.rpcrequest(editor, 'nvim_input', key == '\n' and '<CR>' or key)
      vim.wait(10)
    end
  end
  vim.rpcrequest(editor, 'nvim_input', '<Esc>:write<CR>')
  wait_for('!&modified')
  vim.fn.jobstop(editor)
  return table.concat(vim.fn.readfile(file), '\n')
end

t.test('a model that is typed key by key is saved as it was typed', function()
  local keys = table.concat({
    'targets, factors',
    'EGFR, EGF~',
    'CycD1, Akt & !(EGFR | Akt & EGF)',
    'Rb, !CycD~',
    'B, A~',
    '#@ pin A=~1',
    '#@ fix~ed on: B=~1',
    '# The end',
  }, '\n')
  t.equal(type_model(keys, 'set textwidth=20'), (keys:gsub('~', '')))
end)

t.test('where the first completion is inserted at once, it is the word as typed', function()
  local keys = 'targets, factors\nCycD1, Akt\nRb, !C~y~c~D~\nB, A~\n# The end'
  t.equal(type_model(keys, 'setlocal completeopt=menuone'), (keys:gsub('~', '')))
end)

t.finish()
