if vim.g.loaded_bnet or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_bnet = true

vim.filetype.add({ extension = { bnet = 'bnet', sif = 'sif' } })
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

vim.api.nvim_set_hl(0, '@lsp.typemod.variable.declaration.bnet', { default = true, link = 'Function' })
vim.api.nvim_set_hl(0, '@lsp.type.parameter.bnet', { default = true, link = 'Identifier' })
vim.api.nvim_set_hl(0, '@lsp.mod.readonly.bnet', { default = true, bold = true })
vim.api.nvim_set_hl(0, '@lsp.mod.abstract.bnet', { default = true, italic = true })

-- Not `on_attach`, which a user's own configuration would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('bnet', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'bnet' then
      require('bnet').attach(client, event.buf)
    end
  end,
})
