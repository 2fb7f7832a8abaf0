if vim.g.loaded_bnet or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_bnet = true

vim.filetype.add({ extension = { bnet = 'bnet', sif = 'sif' } })
for _, extension in ipairs({ 'aeon', 'bnd', 'booleannet', 'cnet', 'ginml', 'sbml' }) do
  -- These are the models of other tools. A file type that Neovim or the user gives them wins.
  vim.filetype.add({ pattern = { ['.*%.' .. extension] = { 'bnet_import', { priority = -math.huge } } } })
end
vim.lsp.enable('bnet')

vim.api.nvim_create_user_command('BnetGraph', function(command)
  require('bnet.graph').open(command.fargs[1])
end, {
  desc = 'Draw the network around the cursor',
  nargs = '?',
  complete = function()
    return { 'probability', 'entropy', 'none' }
  end,
})

vim.api.nvim_create_user_command('Bnet', function(command)
  require('bnet.command').run(command.fargs)
end, {
  desc = 'Analyse, export or start a model',
  nargs = '+',
  complete = function(typed, line)
    return require('bnet.command').complete(typed, line)
  end,
})

vim.api.nvim_set_hl(0, 'BnetButton', { default = true, link = 'Special' })
vim.api.nvim_set_hl(0, '@lsp.typemod.variable.declaration.bnet', { default = true, link = 'Function' })
vim.api.nvim_set_hl(0, '@lsp.type.parameter.bnet', { default = true, link = 'Identifier' })
vim.api.nvim_set_hl(0, '@lsp.mod.readonly.bnet', { default = true, bold = true })
vim.api.nvim_set_hl(0, '@lsp.mod.abstract.bnet', { default = true, italic = true })

local group = vim.api.nvim_create_augroup('bnet', {})

--- Listens to an event of this plugin's client. A user's configuration would replace `on_attach` or
--- `on_exit`.
---@param name 'LspAttach'|'LspDetach'|'LspNotify'
---@param callback fun(client: vim.lsp.Client, event: vim.api.keyset.create_autocmd.callback_args)
local function on_client_event(name, callback)
  vim.api.nvim_create_autocmd(name, {
    group = group,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == 'bnet' then
        callback(client, event)
      end
    end,
  })
end

on_client_event('LspAttach', function(client, event)
  require('bnet').attach(client, event.buf)
end)

on_client_event('LspDetach', function(client, event)
  require('bnet').detach(client, event.buf)
end)

on_client_event('LspNotify', function(client, event)
  if event.data.method == 'textDocument/didOpen' or event.data.method == 'textDocument/didChange' then
    local buffer = vim.uri_to_bufnr(event.data.params.textDocument.uri)
    if vim.bo[buffer].filetype == 'bnet' and client.attached_buffers[buffer] then
      require('bnet.links').refresh(client, buffer)
    end
  end
end)

-- Neovim detaches a buffer whenever it is given a file type that is not one of ours.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost', 'FileType' }, {
  group = group,
  callback = function()
    if #vim.lsp.get_clients({ name = 'bnet' }) > 0 then
      vim.schedule(require('bnet.links').attach_buffers)
    end
  end,
})
