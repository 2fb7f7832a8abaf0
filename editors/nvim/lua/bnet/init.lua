local M = {}

---@param buffer integer
---@return boolean
function M.is_table(buffer)
  return vim.list_contains({ 'csv', 'tsv' }, vim.bo[buffer].filetype)
end

--- Neovim ignores the server's news of changed hints for a hidden buffer, which would come back with old verdicts.
---@param buffer integer
local function renew_hints_when_shown(buffer)
  vim.api.nvim_create_autocmd('BufWinEnter', {
    group = vim.api.nvim_create_augroup('bnet.hints.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      if vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }) then
        vim.lsp.inlay_hint.enable(false, { bufnr = buffer })
        vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      end
    end,
  })
end

--- Switches on hints and lenses, and hands the server any tables that were open before it started.
---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  if M.is_table(buffer) or require('bnet.links').language(buffer) == 'midas' then
    return
  end
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  renew_hints_when_shown(buffer)
  if vim.fn.has('nvim-0.12') == 1 then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  for _, other in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(other) and M.is_table(other) then
      vim.lsp.buf_attach_client(other, client.id)
    end
  end
end

--- Withdraws the results that nothing keeps up to date once the server has let go of a buffer.
---@param client vim.lsp.Client
---@param buffer integer
function M.detach(client, buffer)
  vim.b[buffer].bnet_status = nil
  if client:is_stopped() then
    require('bnet.page').mark_out_of_date(client.id)
  end
end

--- The number of fixed points and the entropy, for a status line. Empty outside models.
---@param buffer? integer
---@return string
function M.status(buffer)
  return vim.b[buffer or 0].bnet_status or ''
end

return M
