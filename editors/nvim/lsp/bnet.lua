---@type vim.lsp.Config
return {
  cmd = { 'bnet', 'lsp' },
  filetypes = { 'bnet', 'sif', 'bnet_import', 'csv', 'tsv' },
  -- One server has all files. A table joins it, but only a model or a network starts it.
  root_dir = function(buffer, start)
    local is_wanted = not require('bnet').is_table(buffer) or #vim.lsp.get_clients({ name = 'bnet' }) > 0
    -- All buffers without a name have the same URI, so Neovim cannot apply edits to them.
    if is_wanted and vim.api.nvim_buf_get_name(buffer) ~= '' then
      start(vim.fs.root(buffer, '.git') or vim.fn.getcwd())
    end
  end,
  reuse_client = function(client)
    return client.name == 'bnet' and not client:is_stopped()
  end,
  get_language_id = function(buffer, filetype)
    return require('bnet.links').language(buffer) or filetype
  end,
  capabilities = {
    experimental = { bnet = { pick = true, show = true, page = true, status = true } },
    workspace = { codeLens = { refreshSupport = true } },
  },
  handlers = require('bnet.handlers'),
}
