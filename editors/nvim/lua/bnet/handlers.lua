--- The server's own messages.
---@type table<string, lsp.Handler>
local handlers = {}

--- Neovim answers requests inside a coroutine, which waits here for pickers that return at once.
---@param params { title: string, items: string[] }
---@return integer|vim.NIL
handlers['bnet/pick'] = function(_, params)
  local request = coroutine.running()
  vim.schedule(function()
    vim.ui.select(params.items, { prompt = params.title, kind = 'bnet' }, function(_, position)
      coroutine.resume(request, position and position - 1 or vim.NIL)
    end)
  end)
  return coroutine.yield()
end

---@param params bnet.PageContent
---@param context lsp.HandlerContext
handlers['bnet/show'] = function(_, params, context)
  require('bnet.page').show(params, context.client_id)
end

---@param params bnet.PageContent
handlers['bnet/page'] = function(_, params)
  require('bnet.page').update(params)
end

--- An edit that was worked out from the saved text of a file would garble a buffer with unsaved
--- changes.
---@param err? lsp.ResponseError
---@param edit? lsp.WorkspaceEdit
---@param context lsp.HandlerContext
handlers['textDocument/rename'] = function(err, edit, context)
  local unsent = edit and require('bnet.links').unsent_buffer(edit, context.client_id)
  if unsent then
    vim.notify(('bnet: nothing was renamed. Save %s first.'):format(vim.fn.bufname(unsent)), vim.log.levels.WARN)
    return
  end
  vim.lsp.handlers[context.method](err, edit, context)
end

---@param params { uri: string, text: string, outOfDate: boolean }
handlers['bnet/status'] = function(_, params)
  local buffer = vim.uri_to_bufnr(params.uri)
  vim.b[buffer].bnet_status = params.text .. (params.outOfDate and params.text ~= '' and ' (out of date)' or '')
  vim.cmd.redrawstatus({ bang = true })
end

---@param err? lsp.ResponseError
---@param params nil
---@param context lsp.HandlerContext
---@return vim.NIL
handlers['workspace/codeLens/refresh'] = function(err, params, context)
  if vim.fn.has('nvim-0.12') == 1 then
    -- Neovim 0.12.2 skips a refresh while a buffer has a timer, and keeps the timer of an edit
    -- after it has fired.
    for _, lenses in pairs(vim.tbl_get(package.loaded, 'vim.lsp._capability', 'all', 'codelens', 'active') or {}) do
      lenses.timer = nil
    end
    return vim.lsp.handlers[context.method](err, params, context)
  end
  -- Neovim 0.11 has no handler for this request.
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  for buffer in pairs(client.attached_buffers) do
    local document = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
    ---@diagnostic disable-next-line: deprecated
    client:request('textDocument/codeLens', document, vim.lsp.codelens.on_codelens, buffer)
  end
  return vim.NIL
end

return handlers
