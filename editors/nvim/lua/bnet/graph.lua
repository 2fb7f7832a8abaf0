local M = {}

---@param message string
---@return nil
local function fail(message)
  vim.notify('bnet: ' .. message, vim.log.levels.ERROR)
end

--- Draws the buffer's network with Graphviz, and opens the picture in the system's viewer.
---@param colouring? 'probability'|'entropy'|'none'
---@return nil
function M.open(colouring)
  local client = vim.lsp.get_clients({ name = 'bnet', bufnr = 0 })[1]
  if not client then
    return fail('the server is not attached to this buffer. See :checkhealth bnet.')
  elseif vim.fn.executable('dot') == 0 then
    return fail('drawing needs Graphviz, and its `dot` program is not on the PATH.')
  end
  local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local params = vim.tbl_extend('error', cursor, { colouring = colouring, theme = vim.o.background })
  ---@param err? lsp.ResponseError
  ---@param view? { dot: string }
  ---@return nil
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request('bnet/graph', params, function(err, view)
    if not view then
      return fail(err and err.message or 'this buffer has no network.')
    end
    local picture = vim.fn.tempname() .. '.svg'
    ---@param run vim.SystemCompleted
    local function show(run)
      local problem = run.code ~= 0 and run.stderr or select(2, vim.ui.open(picture))
      if problem then
        fail(('%s (%s)'):format(problem, picture))
      end
    end
    vim.system({ 'dot', '-Tsvg', '-o', picture }, { stdin = view.dot }, vim.schedule_wrap(show))
  end)
end

return M
