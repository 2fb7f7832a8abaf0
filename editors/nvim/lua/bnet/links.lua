--- Sends the server the open files that a model links, whatever their file type, such as a table
--- called `d.txt`. The server would otherwise read them from disk, and miss their unsaved edits.
local M = {}

---@alias bnet.Language 'midas'|'sif'

---@type table<integer, table<string, bnet.Language>> For the buffer of each model, the paths that it links.
local links = {}

--- One name for a file, whichever symbolic links lead to it. A file that is not saved yet keeps its
--- name.
---@param path string
---@return string
local function resolved(path)
  return vim.uv.fs_realpath(path) or vim.fs.normalize(path)
end

--- The language that a model links this buffer as, if any does.
---@param buffer integer
---@return bnet.Language?
function M.language(buffer)
  if vim.bo[buffer].buftype ~= '' or vim.bo[buffer].filetype == 'bnet' then
    return nil
  end
  local path = resolved(vim.api.nvim_buf_get_name(buffer))
  for model, paths in pairs(links) do
    if paths[path] and vim.api.nvim_buf_is_loaded(model) then
      return paths[path]
    end
  end
  return nil
end

--- Attaches the buffers that are linked now, and detaches those that were attached only for a link
--- that has gone.
function M.attach_buffers()
  local client = vim.lsp.get_clients({ name = 'bnet' })[1]
  if not client or client:is_stopped() then
    return
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      if M.language(buffer) then
        vim.b[buffer].bnet_linked = vim.b[buffer].bnet_linked or not client.attached_buffers[buffer]
        vim.lsp.buf_attach_client(buffer, client.id)
      elseif vim.b[buffer].bnet_linked and client.attached_buffers[buffer] then
        vim.b[buffer].bnet_linked = nil
        vim.lsp.buf_detach_client(buffer, client.id)
      end
    end
  end
end

--- Asks the server which files a model links, and attaches those that are open.
---@param client vim.lsp.Client
---@param model integer
function M.refresh(client, model)
  local params = { textDocument = vim.lsp.util.make_text_document_params(model) }
  ---@param err? lsp.ResponseError
  ---@param found? lsp.DocumentLink[]
  ---@param context lsp.HandlerContext
  client:request('textDocument/documentLink', params, function(err, found, context)
    -- After an edit in the meantime, another answer is on its way.
    if err or not vim.api.nvim_buf_is_loaded(model) or context.version ~= vim.lsp.util.buf_versions[model] then
      return
    end
    links[model] = {}
    for _, link in ipairs(found or {}) do
      local line = vim.fn.getbufoneline(model, link.range.start.line + 1)
      if link.target then
        links[model][resolved(vim.uri_to_fname(link.target))] = line:find('^%s*#@%s*network') and 'sif' or 'midas'
      end
    end
    M.attach_buffers()
  end, model)
end

--- A buffer that the edit would change, and whose unsaved changes the server has not been sent.
---@param edit lsp.WorkspaceEdit
---@param client_id integer
---@return integer?
function M.unsent_buffer(edit, client_id)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    if change.textDocument then
      table.insert(uris, change.textDocument.uri)
    end
  end
  for _, uri in ipairs(uris) do
    local buffer = vim.uri_to_bufnr(uri)
    if vim.bo[buffer].modified and not vim.lsp.buf_is_attached(buffer, client_id) then
      return buffer
    end
  end
  return nil
end

return M
